package vm

import (
	"reflect"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Function is a name for code. Callers hold the Function, so that they reach
// whichever definition is the latest.
type Function struct {
	// Redefinable is set for the user's declared functions. Any other is defined once.
	Redefinable bool

	runtime *Runtime
	name    string
	closure Closure // which captures nothing
	made    sync.Once
}

// NewFunction returns a function that must be defined before it is called.
func (r *Runtime) NewFunction(name string) *Function { return &Function{runtime: r, name: name} }

// Name implements ir.Callee.
func (fn *Function) Name() string { return fn.name }

// Code returns the function's present definition.
func (fn *Function) Code() *Code { return fn.closure.code.Load() }

// retirement is how long replaced machine code is kept for a goroutine that
// has read its address and not yet jumped there. Code that has started keeps itself.
const retirement = 10 * time.Second

// Define makes source the function's code, for the calls of running goroutines too.
func (fn *Function) Define(source *ir.Code) {
	entries.Lock()
	defer entries.Unlock()
	old := fn.closure.code.Swap(fn.runtime.NewCode(source))
	if old == nil {
		return
	}
	old.Replaced.Store(1)
	if stack.IsEntry(fn.closure.entry.Load()) {
		fn.closure.entry.Store(stack.Forwarder())
		time.AfterFunc(retirement, func() { runtime.KeepAlive(old) })
	}
}

// Closure returns the function's func value, whose type has the layout of t.
func (fn *Function) Closure(t reflect.Type) *Closure {
	fn.made.Do(func() { fn.closure.Interpret(rtype.Descriptor(t)) })
	return &fn.closure
}

// Value returns the function as a real func of type t.
func (fn *Function) Value(t reflect.Type) reflect.Value {
	return rtype.At(t, unsafe.Pointer(new(fn.Closure(t)))).Value()
}

// Run calls a function of no parameters and no results.
func (fn *Function) Run() {
	t, value := currentThread(), fn.Closure(reflect.TypeFor[func()]())
	t.guard(*(*func())(unsafe.Pointer(&value)))
}
