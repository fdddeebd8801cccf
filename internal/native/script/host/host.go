// Package host is the run-time support of a compiled script. Generated code
// calls it, and it talks to the process that started the script.
//
// It is built from embedded source with the user's Go, so it imports only the
// standard library and other embedded packages.
package host

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/progress"
)

// Unit counts the parts of the script that have finished. A function with
// several definitions goes by it.
var Unit int

// Run runs the parts of a script in turn.
func Run(units ...func()) {
	debug.SetTraceback("single")
	parent, settings := connect()
	ctx := context.Background()
	if settings.Progress {
		ctx = progress.With(ctx, parent.report)
	}
	task.SetProcess(task.New(ctx, task.Env{
		Stdin: task.NewInput(os.Stdin), Stdout: stdout, Stderr: os.Stderr,
		Screen: screen{}, Charts: parent, MemoryLimit: settings.MemoryLimit,
	}))
	watchMemory(parent, settings.MemoryLimit)
	defer func() {
		if v := recover(); v != nil {
			_, isFailure := v.(*task.Failure)
			parent.crash(Crash{Message: display.Format(v), Panic: !isFailure, Stack: string(debug.Stack())})
		}
	}()
	for i, unit := range units {
		Unit = i
		unit()
	}
}

// watchMemory looks at the heap after each collection. A timer would keep the
// runtime from seeing a deadlock.
func watchMemory(parent *link, limit int64) {
	runtime.SetFinalizer(new(*int), func(**int) {
		if task.LiveBytes() > limit {
			parent.crash(Crash{Message: fmt.Sprintf("out of memory: the heap has grown past the limit of %s; raise BEZOUT_MEMORY", task.FormatBytes(float64(limit)))})
		}
		watchMemory(parent, limit)
	})
}

// Clear sets a variable to its zero value, with no copy of it on the stack.
func Clear[T any](variable *T) { clear(unsafe.Slice(variable, 1)) }

// ZeroLike is the zero value of a variable's type.
func ZeroLike[T any](*T) (zero T) { return zero }
