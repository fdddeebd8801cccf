package kernel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/kernel/internal/wiretest"
)

// A slider is what a cell that calls interact has published.
type slider struct {
	*client
	ids, states map[string]any // by the name of the model
	fallback    object
}

func (c *client) interact(code string) slider {
	c.t.Helper()
	s := slider{client: c, ids: map[string]any{}, states: map[string]any{}}
	for _, m := range c.run(code).outputs {
		switch m.Type {
		case "comm_open":
			state := forms(m)["state"].(object)
			name := state["_model_name"].(string)
			s.ids[name], s.states[name] = m.Content["comm_id"], state
			equal(c.t, "metadata", m.Metadata, object{"version": "2.1.0"})
		case "display_data":
			s.fallback = forms(m)
		case "comm_close":
		default:
			c.t.Fatalf("%s published %v", code, m)
		}
	}
	return s
}

func (s slider) startDrag(value any) (id string) {
	return s.shell.Send("comm_msg", object{"comm_id": s.ids["IntSliderModel"], "data": object{"method": "update", "state": object{"value": value}}})
}

// drawing returns the summary of what a drag puts in the Output widget.
func (s slider) drawing(id string) []string {
	s.t.Helper()
	for {
		if m := s.until(id, "comm_msg"); m.Content["comm_id"] == s.ids["OutputModel"] {
			return summaryOf(forms(m)["state"])
		}
	}
}

func summaryOf(state any) []string {
	var o outcome
	for _, output := range state.(object)["outputs"].([]any) {
		o.outputs = append(o.outputs, wiretest.Message{Type: output.(object)["output_type"].(string), Content: output.(object)})
	}
	return o.summary()
}

func TestASliderRedraws(t *testing.T) {
	c, _ := start(t)
	c.want("func square(n int) int { return n * n }")
	s := c.interact(`interact(0, 10, func(n int) any { fmt.Println("at", n); return 100 / square(n) })`)
	equal(t, "first", summaryOf(s.states["OutputModel"]), []string{"stdout: at 5\n", "display_data: 4"})
	equal(t, "without widgets", s.fallback["text/plain"], "n = 5\nat 5\n4")
	equal(t, "view", s.fallback["application/vnd.jupyter.widget-view+json"].(object)["model_id"], s.ids["VBoxModel"])

	equal(t, "dragged", s.drawing(s.startDrag(2)), []string{"stdout: at 2\n", "display_data: 25"})
	equal(t, "failed", s.drawing(s.startDrag(0)), []string{"stdout: at 0\n", "error: panic"})
	c.want("func square(n int) int { return n }")
	equal(t, "declared again", s.drawing(s.startDrag(2)), []string{"stdout: at 2\n", "display_data: 50"})
	equal(t, "out of range", forms(c.until(s.startDrag(11), "comm_msg"))["state"], object{"value": 2.0})
	s.startDrag("text")

	// A page that is reloaded gets the present state.
	equal(t, "comms", len(c.shell.Call("comm_info_request", object{"target_name": "jupyter.widget"})["comms"].(object)), 3)
	id := c.shell.Send("comm_msg", object{"comm_id": s.ids["OutputModel"], "data": object{"method": "request_state"}})
	equal(t, "restored", s.drawing(id), []string{"stdout: at 2\n", "display_data: 50"})

	c.run("%reset")
	equal(t, "after a reset", s.drawing(s.startDrag(4)), []string{"stdout: at 4\n", "display_data: 25"})
	c.want(`fmt.Print("cell")`, "stdout: cell")
}

func TestASliderShowsPicturesWithoutWidgets(t *testing.T) {
	c, _ := start(t)
	s := c.interact("interact(1, 9, func(n int) any { return plot([]int{1, n}) })")
	contains(t, s.fallback["image/png"], "iVBOR")
}

func TestASliderCanFailAndBeInterrupted(t *testing.T) {
	c, _ := start(t)
	c.want(`interact(1, 3, func(n int) any { fmt.Print("before"); panic("oh") })`, "stdout: before", "error: panic")
	s := c.interact(`interact(1, 3, func(n int) any { for n == 1 {}; h := display.Show(0); h.Update(n); return nil })`)
	id := s.startDrag(1)
	c.until(id, "comm_msg")
	c.control.Call("interrupt_request", object{})
	equal(t, "interrupted", s.drawing(id), []string{"error: interrupted"})
	equal(t, "afterwards", s.drawing(s.startDrag(3)), []string{"display_data: 3"})
}

func TestSlidersAreBounded(t *testing.T) {
	c, _ := start(t)
	s := c.interact(`interact(1, 1, func(n int) any { for i := range 2000 { Display(i) }; return nil })`)
	got := summaryOf(s.states["OutputModel"])
	equal(t, "outputs", fmt.Sprint(len(got), strings.HasPrefix(got[len(got)-1], "stderr: [the rest")), "1001 true")
	c.interact("for range 101 { interact(1, 2, func(n int) any { return n }) }")
	equal(t, "comms", len(c.shell.Call("comm_info_request", object{})["comms"].(object)), 300)
}
