package engine

import (
	"cmp"
	"context"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// Vet returns the errors or else the warnings of a script, without running it,
// each as one line "file:line:column: message".
func (e *Engine) Vet(ctx context.Context, file Cell) (lines []string) {
	source := file.source()
	j, err := e.prepare(ctx, source, check.Script, showing(e.Show))
	var problems []syntax.Problem
	if err != nil {
		problems = e.problemsOf(err)
	} else {
		problems = j.warnings
	}
	for _, p := range problems {
		text := cmp.Or(p.Position, syntax.Position{Source: source}).String() + ": " + p.Message
		if p.Hint != "" {
			text += "; " + p.Hint
		}
		lines = append(lines, strings.NewReplacer("\n\t", " ", "\n", " ").Replace(text))
	}
	return lines
}
