package task

import (
	"io"
	"strings"

	"github.com/bezout-lab/bezout/internal/show/display"
)

// Print is the built-in print, or println if line is set.
func Print(values []any, line bool) {
	words := make([]string, len(values))
	for i, x := range values {
		words[i] = display.Builtin(x)
	}
	text := strings.Join(words, "")
	if line {
		text = strings.Join(words, " ") + "\n"
	}
	ExitIfStopped()
	_, _ = io.WriteString(Current().Stderr, text) // the built-ins report no errors
}
