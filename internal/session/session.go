// Package session is what the prompt, scripts and the kernel talk to: an engine
// with magics, a history and a journal. It knows nothing of terminals or sockets.
package session

import (
	"cmp"
	"context"
	"io"
	"math"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/progress"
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
	// Tier says when code is compiled. If it is "", $BEZOUT_JIT says.
	Tier engine.Tier
}

// These are the engine's, so that a front end needs only this package.
type (
	Cell       = engine.Cell
	Error      = engine.Error
	ExitError  = engine.ExitError
	Completion = engine.Completion
)

// ErrInterrupted is the error of a cell whose context was cancelled.
var ErrInterrupted = engine.ErrInterrupted

// A Result is what a cell has to show at its end.
type Result struct {
	// Value is the last expression's, or nil. It always has plain text.
	Value *display.Data
	// Page is help, for a pager.
	Page string
}

// A Session evaluates cells, one call at a time.
type Session struct {
	*engine.Engine
	options Options
	inputs  []string // every cell, for %history
	// script is the cells that repeat what has been done since the last %reset.
	script      []string
	saved       map[string]string // what %save last wrote to each absolute path
	previousDir string
	journal     journal
}

// New returns a Session with nothing declared.
func New(options Options) *Session {
	if options.Stdin == nil {
		options.Stdin = task.NewInput(strings.NewReader(""))
	}
	options.Stdout, options.Stderr = cmp.Or(options.Stdout, io.Discard), cmp.Or(options.Stderr, io.Discard)
	options.Tips = cmp.Or(options.Tips, options.Stderr)
	return &Session{options: options, Engine: engine.New(engine.Options{
		Env:  task.Env{Stdin: options.Stdin, Stdout: options.Stdout, Stderr: options.Stderr, Screen: options.Screen, MemoryLimit: options.MemoryLimit},
		Tips: options.Tips, Progress: options.Progress, Args: options.Args, Modules: modulesDir(),
		Attended: options.Attended, Tier: options.Tier,
	})}
}

// Close finishes the journal, and stops the goroutines that cells have left running.
func (s *Session) Close() {
	s.journalClose()
	s.Engine.Close()
}

// ProgramFiles is [engine.Engine.ProgramFiles], for use before there is a session.
func ProgramFiles(ctx context.Context, line []string) (files []*syntax.Source, args []string, err error) {
	s := New(Options{MemoryLimit: math.MaxInt64})
	defer s.Close()
	return s.ProgramFiles(ctx, line)
}
