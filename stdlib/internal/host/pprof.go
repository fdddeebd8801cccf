package host

import (
	"context"
	"io"
	"runtime/pprof"
)

// pprofTable lets a program that profiles itself run.
func (p *Process) pprofTable() table {
	return table{
		"StartCPUProfile": func(io.Writer) error {
			_, err := io.WriteString(open(p.stderr), "pprof: no CPU profile is written, since it would show the evaluator and not your functions\n")
			return err
		},
		"StopCPUProfile": func() {},

		// A goroutine's label is how it knows its task.
		"SetGoroutineLabels": func(context.Context) {},
		"Do": func(ctx context.Context, labels pprof.LabelSet, f func(context.Context)) {
			f(pprof.WithLabels(ctx, labels))
		},
	}
}
