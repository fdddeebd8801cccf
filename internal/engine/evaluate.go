package engine

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/internal/show/display"
)

// A Cell is one input.
type Cell struct {
	Code string
	// Name is used in positions. A session takes "" for "cell N".
	Name string
	// Line is the line of Name on which Code starts; 0 means 1.
	Line int
	// Silent leaves no trace in ans or in a session's history.
	Silent bool
	// Native asks for the code to be compiled at once, and not when it is hot.
	Native bool
}

// An Outcome is what a cell has left, whether or not it failed.
type Outcome struct {
	// Value is the last expression's, or nil. It always has plain text.
	Value *display.Data
	// Replay is cells of a script that repeat what it did, and warn of what they cannot.
	Replay string
}

// Eval runs one cell of Go. Cancelling ctx is Ctrl-C.
func (e *Engine) Eval(ctx context.Context, cell Cell) (outcome Outcome, err error) {
	mode := check.Cell
	if cell.Silent {
		mode = check.Silent
	}
	shown := make(chan display.Data, 1)
	j, err := e.compile(ctx, mode, showing(func(d display.Data) { shown <- d }), cell.source())
	if err != nil {
		return outcome, err
	}
	if err = e.execute(ctx, j); err == nil && len(shown) > 0 {
		outcome.Value = new(<-shown)
	}
	outcome.Replay = e.replayOf(j, err)
	return outcome, err
}

// RunScript runs a whole file of UTF-8, with or without a package clause.
func (e *Engine) RunScript(ctx context.Context, name string, source []byte) error {
	return e.RunProgram(ctx, []*syntax.Source{{Name: name, Text: string(source)}})
}

// Load runs a file as a script, which shows the value of every top-level expression,
// or takes the declarations of a file that has a package clause and no func main.
func (e *Engine) Load(ctx context.Context, file Cell) (Outcome, error) {
	j, err := e.compile(ctx, check.Script, showing(e.Show), asMain(onDisk(file.source())))
	if err != nil {
		return Outcome{}, err
	}
	err = e.execute(ctx, j)
	return Outcome{Replay: e.replayOf(j, err)}, err
}

// Repeat compiles a cell, and gives use a function that runs it n times.
func (e *Engine) Repeat(ctx context.Context, cell Cell, use func(run func(n int) error) error) (Outcome, error) {
	j, err := e.compile(ctx, check.Silent, nil, cell.source())
	if err != nil {
		return Outcome{}, err
	}
	j.repeated = true
	err = use(func(n int) error {
		j.times = n
		return e.execute(ctx, j)
	})
	return Outcome{Replay: e.replayOf(j, err)}, err
}

// Call runs f, which may call a cell's functions, under all the guards of a cell.
func (e *Engine) Call(ctx context.Context, f func()) error { return e.run(ctx, f) }

// Show puts a value on the screen.
func (e *Engine) Show(d display.Data) { display.ScreenOr(e.options.Screen, e.options.Stdout).Show(d) }

func (c Cell) source() *syntax.Source {
	return &syntax.Source{Name: c.Name, Text: c.Code, Line: c.Line, Native: c.Native}
}

// showing returns what a cell calls with the values of an expression.
func showing(show func(display.Data)) lower.Show {
	return func(values []any, routine bool) {
		if !routine || values[len(values)-1] != nil {
			d := display.Value(values...)
			task.ExitIfStopped()
			show(d)
		}
	}
}

// A job is a cell or a file that is ready to run.
type job struct {
	source   *syntax.Source
	before   *check.Env
	imports  []initialiser
	steps    []step
	warnings []syntax.Problem
	times    int // that each step is run

	silent, repeated bool

	// These say how far it has run.
	started   int // steps
	readInput bool
}

// A step is a part of a job.
type step struct {
	unit *check.Unit
	cell *lower.Cell
}

// compile prepares a cell, and shows its warnings.
func (e *Engine) compile(ctx context.Context, mode check.Mode, show lower.Show, files ...*syntax.Source) (*job, error) {
	j, err := e.prepare(ctx, mode, show, files...)
	if ctx.Err() != nil {
		return nil, ErrInterrupted
	} else if err != nil {
		return nil, e.compileError(files[0], err)
	}
	e.warn(j.warnings)
	if !j.silent && e.declaresIdleMain(j) {
		e.tipf("main is declared, but has not run. Enter main() to run it, or start its cell with package main.\n")
	}
	return j, nil
}

// prepare checks and lowers all of a cell, or of the files of a program, so that
// one that fails to compile changes nothing.
func (e *Engine) prepare(ctx context.Context, mode check.Mode, show lower.Show, files ...*syntax.Source) (j *job, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = vm.InternalError{Cause: v}
		}
		if err != nil {
			e.program.Sweep(e.env)
		}
	}()
	if err := rtype.Supported(); err != nil {
		return nil, err
	}
	imports, err := e.loadImports(ctx, files)
	if err != nil {
		return nil, err
	}
	units, err := e.check(ctx, mode, files)
	if err != nil {
		return nil, err
	}
	j = &job{source: files[0], before: e.env, times: 1, silent: mode == check.Silent}
	for _, p := range uninitialised(imports) {
		j.warnings = append(j.warnings, p.unit.Warnings...)
	}
	if err := e.embed(files, units...); err != nil {
		return nil, err
	}
	if j.imports, err = e.lowerInitialisers(ctx, imports); err != nil {
		return nil, err
	}
	for _, unit := range units {
		cell, err := e.program.Lower(ctx, unit, show)
		if err != nil {
			return nil, err
		}
		j.steps = append(j.steps, step{unit, cell})
		j.warnings = append(j.warnings, unit.Warnings...)
		if !j.silent {
			j.warnings = append(j.warnings, e.droppedPictures(files, unit)...)
		}
	}
	return j, nil
}

func (e *Engine) check(ctx context.Context, mode check.Mode, files []*syntax.Source) ([]*check.Unit, error) {
	if len(files) == 1 {
		return e.checker.Check(ctx, e.env, files[0], mode)
	}
	unit, err := e.checker.CheckPackage(ctx, types.NewPackage("main", "main"), files)
	return []*check.Unit{unit}, err
}

func (e *Engine) warn(warnings []syntax.Problem) {
	for _, warning := range warnings {
		warning.Message = "warning: " + warning.Message
		e.warnf("%s\n", formatProblem(warning))
	}
}

func (e *Engine) execute(ctx context.Context, j *job) error {
	reads := e.input.reads.Load()
	defer func() {
		j.readInput = e.input.reads.Load() != reads
		e.program.Sweep(e.env)
	}()
	defer e.chooseTier(j.source)()
	if err := e.initialise(ctx, j.imports); err != nil {
		return err
	}
	for i, step := range j.steps {
		if ctx.Err() != nil {
			return ErrInterrupted
		}
		j.started = max(j.started, i+1)
		e.commit(step)
		e.runtime.Final.Store(e.lastJob && i == len(j.steps)-1)
		err := e.run(ctx, func() {
			for range j.times {
				step.cell.Run()
			}
		})
		if err = cmp.Or(e.retract(step), err); err != nil {
			return err
		}
	}
	return nil
}

// commit declares what a step does, before it runs.
func (e *Engine) commit(next step) {
	if next.cell.Commit() && slices.ContainsFunc(e.earlier, func(t *task.Task) bool { return t.Live() > 0 }) {
		e.warnf("warning: a type has gained a method while goroutines are running. " +
			"Its values that they hold in interfaces will not equal new ones; start them again.\n")
	}
	e.env = next.unit.Env
	e.noteEffects(next.unit)
}

// retract takes back the variables whose definitions a step did not reach.
func (e *Engine) retract(done step) error {
	unit := e.checker.Retract(done.unit, done.cell.Defined)
	if unit == nil {
		return nil
	}
	cell, err := e.program.Lower(context.Background(), unit, nil)
	if err != nil {
		return fmt.Errorf("restoring earlier variables: %w", err)
	}
	e.commit(step{unit, cell})
	return nil
}
