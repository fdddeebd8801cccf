package kernel

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// The names and versions of the Jupyter widget protocol, as in ipywidgets 8.
const (
	widgetTarget   = "jupyter.widget"
	widgetProtocol = "2.1.0"
	widgetView     = "application/vnd.jupyter.widget-view+json"
)

// maxWidgets keeps the latest hundred sliders, each of three widgets, and so frees
// what the functions of older ones hold.
const maxWidgets = 3 * 100

// A widget is the kernel's copy of a model in the notebook. A comm joins the two.
type widget struct {
	id    string
	state object
	// For a slider, what it draws and the Output widget that shows it.
	slider display.Slider
	view   *widget
}

// A screen is an output that can also show widgets.
type screen struct {
	*output

	widgetsMu sync.Mutex
	widgets   []*widget // oldest first
}

// ShowSlider implements display.SliderScreen, with a box that holds an IntSlider and an Output.
func (s *screen) ShowSlider(slider display.Slider) {
	request, muted := s.destination()
	if muted {
		slider.Draw(slider.Start)
		return
	}
	drawing := s.captured(func() { slider.Draw(slider.Start) })

	s.widgetsMu.Lock()
	view := s.open(request, "output", "1.0.0", "Output", object{"outputs": drawing.shown()})
	control := s.open(request, "controls", "2.0.0", "IntSlider", object{
		"min": slider.Low, "max": slider.High, "value": slider.Start, "description": "n", "continuous_update": true,
	})
	control.slider, control.view = slider, view
	box := s.open(request, "controls", "2.0.0", "VBox", object{"children": []string{"IPY_MODEL_" + control.id, "IPY_MODEL_" + view.id}})
	s.widgetsMu.Unlock()

	content := drawing.asOneDisplay(slider.Heading())
	content["data"].(object)[widgetView] = object{"model_id": box.id, "version_major": 2, "version_minor": 0}
	s.send("display_data", content)
	s.pace()
}

// open makes a widget, and needs widgetsMu.
func (s *screen) open(request *wire.Message, module, version, name string, state object) *widget {
	if len(s.widgets) == maxWidgets {
		s.publish(request, "comm_close", object{"comm_id": s.widgets[0].id, "data": object{}})
		s.widgets = slices.Delete(s.widgets, 0, 1)
	}
	module = "@jupyter-widgets/" + module
	maps.Copy(state, object{
		"_model_module": module, "_model_module_version": version, "_model_name": name + "Model",
		"_view_module": module, "_view_module_version": version, "_view_name": name + "View",
	})
	w := &widget{id: rand.Text(), state: state}
	s.widgets = append(s.widgets, w)
	s.publish(request, "comm_open", wire.WithMetadata{
		Content:  object{"comm_id": w.id, "target_name": widgetTarget, "data": object{"state": state, "buffer_paths": []any{}}},
		Metadata: object{"version": widgetProtocol},
	})
	return w
}

// update changes a widget, and tells every client. The method is "update", or
// "echo_update" for a change that one of them made.
func (s *screen) update(request *wire.Message, w *widget, method string, change object) {
	maps.Copy(w.state, change)
	s.publish(request, "comm_msg", object{"comm_id": w.id, "data": object{"method": method, "state": change, "buffer_paths": []any{}}})
}

// commInfo lists the widgets, so that a page that was reloaded can ask for each one's state.
func (s *screen) commInfo(m *wire.Message) (object, error) {
	var content struct {
		Target string `json:"target_name"`
	}
	if err := decode(m, &content); err != nil {
		return nil, err
	}
	s.widgetsMu.Lock()
	defer s.widgetsMu.Unlock()
	comms := object{}
	for _, w := range s.widgets {
		if content.Target == "" || content.Target == widgetTarget {
			comms[w.id] = object{"target_name": widgetTarget}
		}
	}
	return object{"comms": comms}, nil
}

// find returns the widget with a comm's ID, or nil. If closed is set, it also forgets it.
func (s *screen) find(id string, closed bool) *widget {
	s.widgetsMu.Lock()
	defer s.widgetsMu.Unlock()
	i := slices.IndexFunc(s.widgets, func(w *widget) bool { return w.id == id })
	if i < 0 {
		return nil
	}
	w := s.widgets[i]
	if closed {
		s.widgets = slices.Delete(s.widgets, i, i+1)
	}
	return w
}

// handleComm takes comm_open, comm_msg and comm_close.
func (k *Kernel) handleComm(ctx context.Context, m *wire.Message) error {
	var content struct {
		ID   string `json:"comm_id"`
		Data struct {
			Method string
			State  struct{ Value *int }
		}
	}
	err := decode(m, &content)
	if m.Type == "comm_open" { // the kernel has no targets, so the protocol has it close the comm
		k.server.Publish(m, "comm_close", object{"comm_id": content.ID, "data": object{}})
		return nil
	}
	w := k.screen.find(content.ID, m.Type == "comm_close")
	if err != nil || w == nil {
		return err
	}
	switch value := content.Data.State.Value; {
	case content.Data.Method == "request_state":
		k.screen.update(m, w, "update", w.state)
	case content.Data.Method != "update" || w.view == nil || value == nil:
	case *value < w.slider.Low || *value > w.slider.High:
		k.screen.update(m, w, "update", object{"value": w.state["value"]})
	default:
		k.screen.update(m, w, "echo_update", object{"value": *value})
		k.redraw(ctx, m, w, *value)
	}
	return nil
}

// redraw runs a slider's function as a cell is run, and shows a failure in place of its result.
func (k *Kernel) redraw(ctx context.Context, request *wire.Message, w *widget, n int) {
	drawing := k.output.captured(func() {
		if err := k.session.Call(audible(ctx), func() { w.slider.Draw(n) }); err != nil {
			k.output.send("error", describe(err))
		}
	})
	k.screen.update(request, w.view, "update", object{"outputs": drawing.shown()})
}
