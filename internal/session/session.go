// Package session is the one evaluator, under the prompt, scripts and the kernel.
//
// It passes a cell through check, lower and vm, runs it as a task that can be
// interrupted, and keeps what the cell declared. It knows nothing of terminals
// or sockets.
package session

import (
	"go/types"
	"io"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/progress"
	"github.com/bezout-lab/bezout/stdlib"
)

// Options connect a Session to a front end. The zero value reads and writes nothing.
type Options struct {
	Stdin task.Input
	// Stdout and Stderr are written as cells print, from any goroutine.
	// Warnings go to Stderr.
	Stdout, Stderr io.Writer
	// Tips takes remarks that are no warning. The default is Stderr.
	Tips io.Writer
	// Screen shows what cells display. If it is nil, their text goes to Stdout.
	Screen   display.Screen
	Progress progress.Reporter
	// Args is os.Args as cells see it.
	Args []string
	// MemoryLimit is the most heap, in bytes. The default is $BEZOUT_MEMORY, or
	// else half of what the process may have.
	MemoryLimit int64
	// StateDir is where the journal of inputs is kept; "" keeps none.
	StateDir string
	// Attended is set if a person is there, who decides when a deadlock ends.
	Attended bool
	// OnTerminal gives shell commands the process's own terminal.
	OnTerminal bool
	// SuggestNative says once, on Stderr, that a slow cell could be compiled.
	SuggestNative bool
}

// A Cell is one input.
type Cell struct {
	Code string
	// Name is used in positions; "" gives "cell N".
	Name string
	// Line is the line of Name on which Code starts; 0 means 1.
	Line int
	// Silent leaves no trace in ans, %history or %save.
	Silent bool

	native bool
}

// A Result is what a cell has to show at its end.
type Result struct {
	// Value is the last expression's, or nil. It always has plain text.
	Value *display.Data
	// Page is help, for a pager.
	Page string
}

// A Session evaluates cells, one call at a time.
type Session struct {
	shell
	options Options
	library *stdlib.Library
	checker *check.Checker
	env     *check.Env
	program *lower.Program
	native  nativeState
	input   *countedInput
	// effects has those of each function, and of each type's methods together.
	effects  map[string]effects
	watchdog watchdog
	// earlier holds the tasks of cells that have ended, whose goroutines may go on.
	earlier []*task.Task
}

// New returns a Session with nothing declared.
func New(options Options) *Session {
	if options.Stdin == nil {
		options.Stdin = task.NewInput(strings.NewReader(""))
	}
	if options.Stdout == nil {
		options.Stdout = io.Discard
	}
	if options.Stderr == nil {
		options.Stderr = io.Discard
	}
	if options.Tips == nil {
		options.Tips = options.Stderr
	}
	if options.MemoryLimit == 0 {
		options.MemoryLimit = defaultMemoryLimit(options.Stderr)
	}
	s := &Session{options: options, library: stdlib.New(options.Args), input: &countedInput{Input: options.Stdin}}
	s.checker = check.New(s.library)
	s.start()
	return s
}

func (s *Session) start() {
	s.env, s.program = new(check.Env), lower.New(s.library, s.options.MemoryLimit)
	s.effects = map[string]effects{}
}

// Close stops the goroutines that cells have left running, and finishes the journal.
func (s *Session) Close() {
	s.journalClose()
	s.stopEarlier()
	s.native.functions.Close()
	s.program.Close()
}

// A Status says whether code is ready to be evaluated.
type Status int

const (
	// Complete code parses.
	Complete Status = iota
	// Incomplete code wants more lines.
	Incomplete
	// Invalid code has a syntax error that no more lines would mend.
	Invalid
)

func statusOfGo(code string) Status { return Status(syntax.StatusOf(code)) }

func (s *Session) names() []types.Object { return s.env.Objects() }

func (s *Session) sourceOf(name string) (string, bool) { return s.env.Source(name) }

func (s *Session) scopeAt(code string, cursor int) check.View {
	return s.checker.ViewAt(s.env, code, cursor)
}
