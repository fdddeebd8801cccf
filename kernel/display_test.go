package kernel_test

import (
	"encoding/base64"
	"fmt"
	"image/png"
	"strings"
	"testing"
)

func TestDisplaysKeepTheirOrder(t *testing.T) {
	c, _ := start(t)
	o := c.want(`fmt.Print("a"); Display(display.HTML("<b>")); fmt.Fprint(os.Stderr, "b"); fmt.Print("c")
h := display.Show(1); h.Update(2); display.Clear(); 3`,
		"stdout: a", "display_data: <b>", "stderr: b", "stdout: c", "display_data: 1", "update_display_data: 2", "clear_output", "execute_result: 3")
	later := c.want("h.Update(4)", "update_display_data: 4")
	if t.Failed() {
		return
	}
	place := o.outputs[4].Content["transient"]
	contains(t, place, "display_id")
	equal(t, "places", []any{o.outputs[5].Content["transient"], later.outputs[0].Content["transient"]}, []any{place, place})
	c.want(`Display("alone")`, "display_data: alone")
}

func TestFormsAreEncodedByType(t *testing.T) {
	c, _ := start(t)
	c.want(`type Bold string
func (b Bold) HTML() string { return "<b>" + string(b) + "</b>" }`)
	for _, want := range []struct {
		code, mime string
		content    any
	}{
		{`Bold("a")`, "text/html", "<b>a</b>"},
		{`display.Any("text/html", []byte("<i>"))`, "text/html", "<i>"},
		{`display.PNG([]byte("abc"))`, "image/png", "YWJj"},
		{`display.JSON(map[string]any{"a": []int{1}})`, "application/json", object{"a": []any{1.0}}},
		{
			`display.JSON(map[string]any{"a": []any{H(1e9), -H(1e12), 1 << 53, 1<<53 + 1, 1e30, true, "\" 12345678901234567890"}})`, "application/json",
			object{"a": []any{"202642367520564145", "-202642367284809138396117", float64(1 << 53), "9007199254740993", 1e30, true, `" 12345678901234567890`}},
		},
		{`display.Any("application/json", "[1]")`, "application/json", []any{1.0}},
		{`display.Any("application/geo+json", "[1]")`, "application/geo+json", []any{1.0}},
		{`display.Any("application/x-ndjson", "[1]")`, "application/x-ndjson", "[1]"},
		{`display.Any("text/json", []byte("[1]"))`, "text/json", "[1]"},
	} {
		o := c.run(want.code)
		equal(t, want.code, forms(o.outputs[len(o.outputs)-1])[want.mime], want.content) // a progress bar may come first
	}
	for code, want := range map[string]string{
		`display.JSON(map[string]any{"a": math.NaN()})`:      "unsupported value",
		`display.MakeData("no type", "x")`:                   "not a MIME type",
		`display.MakeData("text/json", []int{3})`:            "must be a string",
		`display.MakeData("text/html", 3)`:                   "must be a string",
		`display.PNG(make([]byte, 25<<20))`:                  "the limit is 32 MiB",
		`display.MIME(nil, display.MIMEMap{"f": func() {}})`: "metadata",
	} {
		o := c.run(code)
		contains(t, o.summary(), want)
		equal(t, code, o.outputs[len(o.outputs)-1].Type, "execute_result")
	}
}

func TestTablesAreHTML(t *testing.T) {
	c, _ := start(t)
	for code, want := range map[string]string{
		"euclid(34, 12)":                  "Stan wins",
		"wythoff.Table(5)":                "<table",
		`[][]string{{"<script>"}, {"b"}}`: "&lt;script&gt;",
	} {
		contains(t, forms(c.run(code).outputs[0])["text/html"], want)
	}
}

func TestPlotsAreImages(t *testing.T) {
	c, _ := start(t)
	for _, code := range []string{`plot([]Int{1, H(100)}).Title("Counts")`, `Display(plot(wythoff.Table(20)).Title("Counts"))`} {
		data := forms(c.run(code).outputs[0])
		contains(t, data["text/plain"], "Counts")
		encoded, _ := data["image/png"].(string)
		if _, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))); err != nil {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func TestProgressBarComesAndGoes(t *testing.T) {
	c, _ := start(t)
	for code, after := range map[string][]string{
		"H(1e16)":                    {"clear_output", "error: interrupted"},
		`fmt.Print("keep"); H(1e16)`: {"update_display_data: computed", "error: interrupted"},
	} {
		id := c.send(code)
		bar := c.until(id, "display_data")
		contains(t, forms(bar)["text/html"], "<progress")
		equal(t, "place", c.until(id, "update_display_data").Content["transient"], bar.Content["transient"])
		c.control.Call("interrupt_request", object{})
		got := c.finish(id).summary()
		for i, want := range after {
			contains(t, got[len(got)-len(after)+i], want)
		}
	}
}

func TestFloodsLoseNothingThatShows(t *testing.T) {
	c, _ := start(t)
	got := c.run("h := display.Show(0); for i := range 3001 { h.Update(i) }").summary()
	if got[len(got)-1] != "update_display_data: 3000" {
		t.Errorf("%d messages, the last %q", len(got), got[len(got)-1])
	}
	var want []string
	for i := range 250 {
		want = append(want, fmt.Sprint("stdout: ", i), fmt.Sprint("stderr: ", i), fmt.Sprint("display_data: ", i))
	}
	c.want("for i := range 250 { fmt.Print(i); fmt.Fprint(os.Stderr, i); Display(i) }", want...)
}
