package session

import (
	"cmp"
	"context"
	"fmt"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/internal/show/display"
)

// RunScript runs a whole file of UTF-8, with or without a package clause.
func (s *Session) RunScript(ctx context.Context, name string, source []byte) error {
	return s.evalFile(ctx, &check.Source{Name: name, Text: string(source)})
}

func (s *Session) evalFile(ctx context.Context, source *check.Source) error {
	screen := display.ScreenOr(s.options.Screen, s.options.Stdout)
	steps, err := s.compile(source, check.Script, s.showing(screen.Show))
	if err != nil {
		return err
	}
	return s.execute(ctx, steps)
}

// evalGo runs one cell of Go and returns its value.
func (s *Session) evalGo(ctx context.Context, cell Cell) (*display.Data, error) {
	mode := check.Cell
	if cell.Silent {
		mode = check.Silent
	}
	shown := make(chan display.Data, 1)
	steps, err := s.compile(cell.source(), mode, s.showing(func(d display.Data) { shown <- d }))
	if err == nil {
		err = s.execute(ctx, steps)
	}
	if err != nil || len(shown) == 0 {
		return nil, err
	}
	value := <-shown
	return &value, nil
}

// prepareRepeat compiles a cell, and returns a function that runs it n times.
func (s *Session) prepareRepeat(_ context.Context, cell Cell) (func(ctx context.Context, n int) error, error) {
	steps, err := s.compile(cell.source(), check.Silent, nil)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, n int) error {
		for i := range steps {
			steps[i].repeats = n - 1
		}
		return s.execute(ctx, steps)
	}, nil
}

func (c Cell) source() *check.Source {
	return &check.Source{Name: c.Name, Text: c.Code, Line: c.Line, Native: c.native}
}

// showing returns what a cell calls with the values of an expression.
func (s *Session) showing(show func(display.Data)) lower.Show {
	return func(values []any, routine bool) {
		if !routine || values[len(values)-1] != nil {
			d := display.Value(task.Steady(values)...)
			task.ExitIfStopped()
			show(d)
		}
	}
}

// A step is a part of a cell, ready to run.
type step struct {
	source  *check.Source
	unit    *check.Unit
	cell    *lower.Cell
	repeats int
	// hints allows a word about %%native if the step is slow.
	hints bool
}

// compile prepares all of a cell, so that a cell that fails to compile changes nothing.
func (s *Session) compile(source *check.Source, mode check.Mode, show lower.Show) (steps []step, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = vm.InternalError{Cause: v}
		}
		if err != nil {
			s.program.Sweep(s.env)
			steps, err = nil, s.compileError(source, err)
		}
	}()
	if err := rtype.Supported(); err != nil {
		return nil, err
	}
	units, err := s.checker.Check(s.env, source, mode)
	if err != nil {
		return nil, err
	}
	for _, unit := range units {
		cell, err := s.program.Lower(unit, show)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step{source: source, unit: unit, cell: cell, hints: s.options.SuggestNative && mode == check.Cell})
	}
	for _, unit := range units {
		s.warn(unit)
	}
	return steps, nil
}

func (s *Session) warn(unit *check.Unit) {
	for _, warning := range unit.Warnings {
		warning.Message = "warning: " + warning.Message
		s.warnf("%s\n", formatProblem(warning))
	}
}

func (s *Session) execute(ctx context.Context, steps []step) error {
	defer func() { s.program.Sweep(s.env) }()
	for _, step := range steps {
		if ctx.Err() != nil {
			return ErrInterrupted
		}
		s.commit(step)
		err := s.updateNative(ctx)
		if err == nil {
			err = s.run(ctx, step.hints, func() {
				for range 1 + step.repeats {
					step.cell.Run()
				}
			})
		}
		if err = cmp.Or(s.retract(step), err); err != nil {
			return err
		}
	}
	return nil
}

// commit declares what a step does, before it runs.
func (s *Session) commit(next step) {
	if next.cell.Commit() {
		s.native.functions.Rebind()
	}
	s.env = next.unit.Env
	s.noteNative(next.source, next.cell)
}

// retract takes back the variables whose definitions a step did not reach.
func (s *Session) retract(done step) error {
	unit := s.checker.Retract(done.unit, done.cell.Defined)
	if unit == nil {
		return nil
	}
	cell, err := s.program.Lower(unit, nil)
	if err != nil {
		return fmt.Errorf("restoring earlier variables: %w", err)
	}
	s.commit(step{unit: unit, cell: cell})
	return nil
}
