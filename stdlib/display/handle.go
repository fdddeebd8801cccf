package display

import (
	"crypto/rand"

	"github.com/bezout-lab/bezout/internal/run/task"
	bundle "github.com/bezout-lab/bezout/internal/show/display"
)

// A Handle is a place in a notebook whose content can be replaced.
type Handle struct{ id string }

// Show shows v as Display does, and returns its place.
//
//	> h := display.Show("working"); h.Update("done")
//	working
//	done
func Show(v any) *Handle {
	h := &Handle{id: rand.Text()}
	screen().Show(h.data(v))
	return h
}

// Update shows v in place of what was there, even from a later cell. Where
// there is no notebook, it prints v's text on a new line.
func (h *Handle) Update(v any) { screen().Update(h.data(v)) }

func (h *Handle) data(v any) Data {
	d := bundle.Value(v)
	d.Transient = MIMEMap{"display_id": h.id}
	return d
}

// String keeps the random identity out of a cell's result.
func (h *Handle) String() string { return "<display handle>" }

// Clear empties the output of the running cell. Where there is no notebook, it
// does nothing.
func Clear() { screen().Clear() }

func screen() bundle.Screen {
	t := task.Current()
	return bundle.ScreenOr(t.Screen, t.Stdout)
}
