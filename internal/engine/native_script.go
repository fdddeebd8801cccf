package engine

import (
	"context"
	"errors"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/native/script"
	"github.com/bezout-lab/bezout/internal/native/toolchain"
	"github.com/bezout-lab/bezout/internal/show/chart"
	"github.com/bezout-lab/bezout/solver/progress"
)

// CompileScript is RunScript for a script that is compiled, and runs as another
// process with the given files. Where nothing can be compiled, it says why and
// calls RunScript.
func (e *Engine) CompileScript(ctx context.Context, name string, text []byte, files script.Files) error {
	source := &syntax.Source{Name: name, Text: string(text)}
	units, err := e.checker.Check(context.Background(), new(check.Env), source, check.Script)
	var program *script.Program
	var executable string
	if err == nil {
		program, err = script.Translate(e.library, e.checker, source, units)
	}
	if err == nil {
		executable, err = program.Build(progress.With(ctx, e.options.Progress))
	}
	switch why, unavailable := errors.AsType[toolchain.Unavailable](err); {
	case ctx.Err() != nil:
		return ErrInterrupted
	case unavailable:
		e.warnf("warning: the script runs interpreted, because %v\n", why)
		return e.RunScript(ctx, name, text)
	case err != nil:
		return e.compileError(source, err)
	}
	for _, unit := range units {
		e.warn(unit.Warnings)
	}
	err = program.Run(ctx, executable, script.Options{
		Files: files, Args: e.options.Args, MemoryLimit: e.options.MemoryLimit, Charts: chart.Renderer{}, Progress: e.options.Progress,
	})
	if errors.Is(err, context.Canceled) {
		return ErrInterrupted
	} else if err != nil {
		return e.runError(err)
	}
	return nil
}
