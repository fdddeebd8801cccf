package vm

import (
	"fmt"
	"go/token"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Runtime is what the functions of one session share.
type Runtime struct {
	Versions rtype.Versions
	// Compiler is the second tier, or nil.
	Compiler Compiler
	// Overflow, unless it is nil, is told that arithmetic has wrapped. Once it has
	// returned, it is not told of that position again.
	Overflow func(pos token.Pos, message string)
	// Foreground is the rtype.GoroutineID of the goroutine that is in RunInForeground, or 0.
	Foreground atomic.Uintptr
	// Final is set once no function will ever be declared again.
	Final atomic.Bool

	thresholds atomic.Pointer[Thresholds]
	overflowed sync.Map // of token.Pos
}

// RunInForeground calls f. The caller promises to declare no function again until f has ended, or its task has been stopped.
func (r *Runtime) RunInForeground(f func()) {
	r.Foreground.Store(rtype.GoroutineID())
	defer r.Foreground.CompareAndSwap(rtype.GoroutineID(), 0)
	f()
}

// InForeground reports whether the calling goroutine is the one in RunInForeground.
func (r *Runtime) InForeground() bool { return r.Foreground.Load() == rtype.GoroutineID() }

// Thresholds say when code is hot. A function's heat is the number of its calls and turns of its loops.
type Thresholds struct {
	// Call is the heat above which a call runs compiled, and Loop that above which a running loop moves over.
	Call, Loop int64
}

// SetThresholds must be called before a Runtime with a Compiler runs anything.
func (r *Runtime) SetThresholds(t Thresholds) { r.thresholds.Store(&t) }

// A Compiler makes machine code. Its methods return nil for code that must stay interpreted.
type Compiler interface {
	Function(c *Code) *Compiled
	// Loop compiles the rest of a call of c that has reached head. The result takes first the
	// frame's array of rtype.Ref, one for each slot, and leaves c's results there.
	Loop(c *Code, head ir.Label) Body
}

// Compiled is the machine code of a function, in Go's own calling convention.
type Compiled struct {
	// Entry is the code address for a func value.
	Entry uintptr
	// Owner keeps the code in memory.
	Owner unsafe.Pointer
}

// An InternalError is a fault of ours, not of the user's program.
type InternalError struct{ Cause any }

func (e InternalError) Error() string {
	return fmt.Sprintf("internal error, please report it: %v", e.Cause)
}
