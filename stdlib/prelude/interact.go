package prelude

import (
	"io"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
)

// Interact shows a slider from lo to hi, and below it f(n), drawn again at each drag.
//
// What f prints is drawn again too, so f need have no result. The slider starts
// in the middle. It needs a notebook with Jupyter's widgets; elsewhere only that
// one value is shown. lo and hi must be within ±2^53.
//
//	> interact(1, 5, func(n int) any { return wythoff.Losing(n) })
//	n = 3
//	[[0 0] [1 2] [2 1]]
//	> interact(0, 200, func(n int) { fmt.Println(H(n), "wins") })
//	n = 100
//	2043 wins
//	> interact(5, 1, func(n int) any { return n })
//	error: interact: lo must not be above hi, got 5 and 1
//
//help:group display
//prelude:overloads Interact InteractPrinting
func Interact(lo, hi int, f func(n int) any) {
	const mostExact = 1 << 53 // in a browser
	switch {
	case f == nil:
		task.Failf("interact: the function is nil")
	case lo > hi:
		task.Failf("interact: lo must not be above hi, got %d and %d", lo, hi)
	case lo < -mostExact || hi > mostExact:
		task.Failf("interact: lo and hi must be within ±2^53, got %d and %d", lo, hi)
	}
	slider := display.Slider{Low: lo, High: hi, Start: lo + (hi-lo)/2, Draw: func(n int) {
		if value := f(n); value != nil {
			task.Check(Display(value))
		}
	}}
	t := task.Current()
	if screen, ok := t.Screen.(display.SliderScreen); ok {
		screen.ShowSlider(slider)
		return
	}
	_, _ = io.WriteString(t.Stdout, slider.Heading()) // as fmt.Print in a cell
	slider.Draw(slider.Start)
}

// InteractPrinting is the form of interact for a function with no result.
func InteractPrinting(lo, hi int, f func(n int)) {
	var withResult func(int) any
	if f != nil {
		withResult = func(n int) any { f(n); return nil }
	}
	Interact(lo, hi, withResult)
}
