// Package engine evaluates Go, and completes and explains its names.
//
// It passes a cell through check, lower and vm, runs it as a task that can be
// interrupted, and keeps what the cell declared. It knows nothing of magics,
// terminals, sockets or files of history.
package engine

import (
	"fmt"
	"io"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/internal/show/chart"
	"github.com/bezout-lab/bezout/solver/progress"
	"github.com/bezout-lab/bezout/stdlib"
)

// Options connect an Engine to the outside. The streams must not be nil.
type Options struct {
	// Env is what cells see; warnings go to its Stderr. A MemoryLimit of 0 means
	// $BEZOUT_MEMORY, or else half of what the process may have.
	task.Env
	// Tips takes remarks that are no warning.
	Tips     io.Writer
	Progress progress.Reporter
	// Args is os.Args as cells see it.
	Args []string
	// Modules is a folder with a go.mod, whose requirements any code may import.
	Modules string
	// Attended is set if a person is there, who decides when a deadlock ends.
	Attended bool
	// Tier says when code is compiled. If it is "", $BEZOUT_JIT says.
	Tier Tier
}

// An Engine evaluates cells, one call at a time.
type Engine struct {
	options Options
	library *stdlib.Library
	checker *check.Checker
	env     *check.Env
	program *lower.Program
	runtime *vm.Runtime
	disk    diskPackages
	// effects has those of each function, and of each type's methods together.
	effects  map[string]effects
	input    *countedInput
	watchdog watchdog
	// earlier holds the tasks of cells that have ended, whose goroutines may go on.
	earlier []*task.Task
	// lastJob is set by MakeNextLast.
	lastJob bool
}

// New returns an Engine with nothing declared.
func New(options Options) *Engine {
	input := &countedInput{Input: options.Stdin}
	options.Stdin, options.Charts = input, chart.Renderer{}
	if options.MemoryLimit == 0 {
		options.MemoryLimit = defaultMemoryLimit(options.Stderr)
	}
	if options.Tier == "" {
		options.Tier = setting(options.Stderr, "BEZOUT_JIT", WhenHot, Never, AtOnce, AfterOneTurn)
	}
	e := &Engine{options: options, library: stdlib.New(options.Args), input: input}
	e.library.Add(func(universe *provider.Universe) provider.Provider {
		e.disk = diskPackages{universe, map[string]*diskPackage{}, map[string]*diskPackage{}, map[string]*diskPackage{}}
		return &e.disk
	})
	e.options.Locate = e.locate
	e.checker = check.New(e.library)
	e.start()
	return e
}

func (e *Engine) start() {
	e.runtime = e.newRuntime()
	e.env, e.program, e.effects = new(check.Env), lower.New(e.library, e.runtime, e.options.MemoryLimit), map[string]effects{}
}

// Close stops the goroutines that cells have left running.
func (e *Engine) Close() {
	e.stopEarlier()
	e.program.Close()
}

// Reset forgets all that has been declared.
func (e *Engine) Reset() {
	e.Close()
	for _, p := range e.disk.versions {
		p.initialised = false
	}
	e.start()
}

func (e *Engine) scopeAt(code string, cursor int) check.View {
	return e.checker.ViewAt(e.env, code, cursor)
}

func (e *Engine) warnf(format string, args ...any) { fprintf(e.options.Stderr, format, args...) }

func (e *Engine) tipf(format string, args ...any) { fprintf(e.options.Tips, format, args...) }

func fprintf(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintf(w, format, args...) // like a cell's own fmt.Print
}
