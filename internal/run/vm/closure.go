package vm

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Closure is a cell's func value, which any Go code can call. The addresses of
// the variables that it has captured follow it in memory.
type Closure struct {
	// entry is the code address: machine code, or while the function is interpreted, stack.Forwarder.
	entry atomic.Uintptr
	// interpreted is the func value that Forwarder goes on to.
	interpreted unsafe.Pointer
	code        atomic.Pointer[Code]
}

// ClosureCode is the offset of a Closure's *Code, and ClosureBytes that of its first captured address.
const ClosureCode, ClosureBytes = unsafe.Offsetof(Closure{}.code), unsafe.Sizeof(Closure{})

func (c *Closure) captured(code *Code) []unsafe.Pointer {
	return unsafe.Slice((*unsafe.Pointer)(unsafe.Pointer(c)), int(ClosureBytes/8)+len(code.Captures))[ClosureBytes/8:]
}

// Interpret makes c a func value of the type whose descriptor is given, and returns it.
func (c *Closure) Interpret(descriptor unsafe.Pointer) *Closure {
	t := rtype.FromDescriptor(descriptor)
	c.interpreted = rtype.FuncPointer(reflect.MakeFunc(t, func(args []reflect.Value) []reflect.Value { return c.call(t, args) }))
	c.entry.Store(stack.Forwarder())
	return c
}

// Complete is Interpret for a closure that compiled code has made. That counts as a call,
// since its calls may all be inlined, and it is far cheaper to make once it is compiled.
func (c *Closure) Complete(descriptor unsafe.Pointer) {
	if code := c.code.Load(); code.warm() && code.Compiled() != nil {
		c.entry.Store(code.Compiled().Entry)
	} else {
		c.Interpret(descriptor)
	}
}

// entries is held while the entry of a closure that is in use changes.
var entries sync.Mutex

// adopt makes calls of c go straight to code's compiled form, unless code has been replaced.
func (c *Closure) adopt(code *Code) {
	entry := code.Compiled().Entry
	if c.entry.Load() == entry {
		return
	}
	entries.Lock()
	defer entries.Unlock()
	if c.code.Load() == code {
		c.entry.Store(entry)
	}
}

// call is how Go code, compiled or generated, enters the interpreter.
func (c *Closure) call(typ reflect.Type, args []reflect.Value) []reflect.Value {
	t, code := currentThread(), c.code.Load()
	if t.runsCompiled(code) {
		c.adopt(code)
		return callWith(rtype.At(typ, unsafe.Pointer(new(c))).Value(), args)
	}
	results := make([]reflect.Value, typ.NumOut())
	t.guard(func() {
		f := t.push(c, code)
		for i, arg := range args {
			rtype.At(arg.Type(), f.addr(code.Params[i])).Value().Set(arg)
		}
		f.run()
		for i, s := range code.Results {
			result := rtype.At(typ.Out(i), nil)
			result.Addr = result.New()
			code.results[i](result.Addr, f.addr(s))
			results[i] = result.Value()
		}
		f.pop()
	})
	return results
}

func codeAddress(fn unsafe.Pointer) uintptr { return atomic.LoadUintptr((*uintptr)(fn)) }

// closureOf returns nil if a func value is nil or a library's.
func closureOf(fn unsafe.Pointer) *Closure {
	if fn == nil {
		return nil
	} else if entry := codeAddress(fn); entry != stack.Forwarder() && !stack.IsEntry(entry) {
		return nil
	}
	return (*Closure)(fn)
}

// VisitCaptured visits the variables that a func value has captured, if it is a cell's.
func VisitCaptured(fn unsafe.Pointer, visit func(t reflect.Type, addr unsafe.Pointer)) {
	if c := closureOf(fn); c != nil {
		code := c.code.Load()
		for i, variable := range c.captured(code) {
			visit(code.Type(code.Captures[i]), variable)
		}
	}
}

func (c *Code) makeClosure(op *ir.Op) func(*Frame) {
	dst, fn, t := op.Out[0], op.Callee.(*Function), c.Type(op.Out[0])
	if len(op.In) == 0 {
		value := fn.Closure(t)
		return func(f *Frame) { *at[*Closure](f, dst) = value }
	}
	code := fn.Code()
	return func(f *Frame) {
		closure := (*Closure)(unsafe.Pointer(&make([]unsafe.Pointer, int(ClosureBytes/8)+len(op.In))[0]))
		closure.code.Store(code)
		for i, s := range op.In {
			closure.captured(code)[i] = f.addr(s)
		}
		*at[*Closure](f, dst) = closure.Interpret(rtype.Descriptor(t))
	}
}

// Perform interprets a closure whose code is one operation, from ir.Code.Isolate.
func Perform(c *Closure) {
	compilations.Load()
	t := currentThread()
	t.guard(func() {
		f := t.push(c, c.code.Load())
		f.interpret()
		f.pop()
	})
}
