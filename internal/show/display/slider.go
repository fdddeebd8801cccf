package display

import "fmt"

// A Slider is a number that a reader can drag, with the output that depends on it.
type Slider struct {
	Low, High, Start int
	// Draw prints and displays the output for n. It must be called in a task.
	Draw func(n int)
}

// Heading names the value that is shown where there is no slider to drag.
func (s Slider) Heading() string { return fmt.Sprintf("n = %d\n", s.Start) }

// A SliderScreen is a Screen that can show sliders.
type SliderScreen interface {
	// ShowSlider adds s to the cell's output, drawn for s.Start.
	ShowSlider(s Slider)
}
