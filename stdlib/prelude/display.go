package prelude

import (
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
)

// Display shows a value at once, as if it were a cell's result.
//
// A notebook shows its richest form and a terminal its text. Package display
// makes HTML, mathematics and images to pass here, and can update or clear
// them. The error is always nil; it is there for notebooks from gophernotes.
//
//	> for n := range 2 { Display(display.Math(fmt.Sprint("x^", n))) }
//	x^0
//	x^1
//
//help:group display
func Display(value any) error {
	t := task.Current()
	display.ScreenOr(t.Screen, t.Stdout).Show(display.Value(value))
	return nil
}
