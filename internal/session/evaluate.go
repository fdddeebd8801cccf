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
	_, err := s.evalFile(ctx, &check.Source{Name: name, Text: string(source)})
	return err
}

func (s *Session) evalFile(ctx context.Context, source *check.Source) (replay string, err error) {
	screen := display.ScreenOr(s.options.Screen, s.options.Stdout)
	j, err := s.compile(ctx, source, check.Script, s.showing(screen.Show))
	if err != nil {
		return "", err
	}
	err = s.execute(ctx, j)
	return s.replayOf(j, err), err
}

// evalGo runs one cell of Go and returns its value.
func (s *Session) evalGo(ctx context.Context, cell Cell) (value *display.Data, replay string, err error) {
	mode := check.Cell
	if cell.Silent {
		mode = check.Silent
	}
	shown := make(chan display.Data, 1)
	j, err := s.compile(ctx, cell.source(), mode, s.showing(func(d display.Data) { shown <- d }))
	if err != nil {
		return nil, "", err
	}
	if err = s.execute(ctx, j); err == nil && len(shown) > 0 {
		value = new(<-shown)
	}
	return value, s.replayOf(j, err), err
}

// repeat compiles a cell, and gives use a function that runs it n times.
func (s *Session) repeat(ctx context.Context, cell Cell, use func(run func(n int) error) error) (replay string, err error) {
	j, err := s.compile(ctx, cell.source(), check.Silent, nil)
	if err != nil {
		return "", err
	}
	j.repeated = true
	err = use(func(n int) error {
		j.times = n
		return s.execute(ctx, j)
	})
	return s.replayOf(j, err), err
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

// A job is a cell or a file that is ready to run.
type job struct {
	source *check.Source
	before *check.Env
	steps  []step
	times  int // that each step is run

	silent, repeated bool
	// hints allows a word about %%native if a step is slow.
	hints bool

	// These say how far it has run.
	started   int // steps
	readInput bool
}

// A step is a part of a job.
type step struct {
	unit *check.Unit
	cell *lower.Cell
}

// compile prepares all of a cell, so that a cell that fails to compile changes nothing.
func (s *Session) compile(ctx context.Context, source *check.Source, mode check.Mode, show lower.Show) (j *job, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = vm.InternalError{Cause: v}
		}
		if err != nil {
			s.program.Sweep(s.env)
			if j, err = nil, s.compileError(source, err); ctx.Err() != nil {
				err = ErrInterrupted
			}
		}
	}()
	if err := rtype.Supported(); err != nil {
		return nil, err
	}
	units, err := s.checker.Check(ctx, s.env, source, mode)
	if err != nil {
		return nil, err
	}
	j = &job{source: source, before: s.env, times: 1, silent: mode == check.Silent, hints: s.options.SuggestNative && mode == check.Cell}
	for _, unit := range units {
		cell, err := s.program.Lower(unit, show)
		if err != nil {
			return nil, err
		}
		j.steps = append(j.steps, step{unit, cell})
	}
	for _, unit := range units {
		s.warn(unit.Warnings)
	}
	if !j.silent {
		s.advise(source, units)
	}
	return j, nil
}

func (s *Session) warn(warnings []check.Problem) {
	for _, warning := range warnings {
		warning.Message = "warning: " + warning.Message
		s.warnf("%s\n", formatProblem(warning))
	}
}

func (s *Session) execute(ctx context.Context, j *job) error {
	reads := s.input.reads.Load()
	defer func() {
		j.readInput = s.input.reads.Load() != reads
		s.program.Sweep(s.env)
	}()
	for i, step := range j.steps {
		if ctx.Err() != nil {
			return ErrInterrupted
		}
		j.started = max(j.started, i+1)
		s.commit(j.source, step)
		err := s.updateNative(ctx)
		if err == nil {
			err = s.run(ctx, j.hints, func() {
				for range j.times {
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
func (s *Session) commit(source *check.Source, next step) {
	if next.cell.Commit() {
		s.native.functions.Rebind()
	}
	s.env = next.unit.Env
	s.noteEffects(next.unit)
	s.noteNative(source, next.cell)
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
	s.commit(nil, step{unit, cell})
	return nil
}
