package vm

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A closure is a function with the variables that it captured.
type closure struct {
	function *Function
	captured []unsafe.Pointer
}

// Value returns fn as a real func of type t, which native code can call.
func (fn *Function) Value(t reflect.Type) reflect.Value {
	return reflect.MakeFunc(t, (&closure{function: fn}).enter(t))
}

// Closure returns the word of a func value of type t, for fn with the given captured variables.
func (fn *Function) Closure(t reflect.Type, captured []unsafe.Pointer) unsafe.Pointer {
	return rtype.FuncPointer(reflect.MakeFunc(t, (&closure{fn, captured}).enter(t)))
}

// A gate is how native code enters a closure.
type gate struct {
	*closure
	typ reflect.Type
}

func (c *closure) enter(t reflect.Type) func([]reflect.Value) []reflect.Value {
	return (&gate{c, t}).call
}

func (g *gate) call(args []reflect.Value) []reflect.Value {
	t := currentThread()
	results := make([]reflect.Value, g.typ.NumOut())
	p := t.attempt(func() {
		f := t.push(g.closure)
		for i, arg := range args {
			rtype.At(arg.Type(), f.addr(f.code.params[i].slot)).Value().Set(arg)
		}
		f.run()
		for i, r := range f.code.results {
			result := rtype.At(g.typ.Out(i), nil)
			result.Addr = result.New()
			r.move(result.Addr, f.addr(r.slot))
			results[i] = result.Value()
		}
		f.pop()
	})
	if p != nil {
		t.resume(p)
	}
	return results
}

// gateShape tells our func values from others: reflect.MakeFunc's all have the
// same code, and keep their Go function at a fixed offset.
type gateShape struct {
	stub, method uintptr
	offset       uintptr
}

var gates gateShape

func init() {
	t := reflect.TypeFor[func()]()
	method := new(closure).enter(t)
	target := *(*unsafe.Pointer)(unsafe.Pointer(&method))
	made := rtype.FuncPointer(reflect.MakeFunc(t, method))
	gates = gateShape{stub: *(*uintptr)(made), method: *(*uintptr)(target)}
	for *(*uintptr)(unsafe.Add(made, gates.offset)) != uintptr(target) {
		gates.offset += unsafe.Sizeof(gates.offset)
	}
}

// closureOf returns the closure behind a func value, or nil if it is nil or native.
func closureOf(fn unsafe.Pointer) *closure {
	if fn == nil || *(*uintptr)(fn) != gates.stub {
		return nil
	}
	target := *(*unsafe.Pointer)(unsafe.Add(fn, gates.offset))
	if *(*uintptr)(target) != gates.method {
		return nil
	}
	methodValue := (*struct {
		_    uintptr
		gate *gate
	})(target)
	return methodValue.gate.closure
}

// VisitCaptured visits the variables that a func value has captured, if it is an interpreted closure.
func VisitCaptured(fn unsafe.Pointer, visit func(t reflect.Type, addr unsafe.Pointer)) {
	if c := closureOf(fn); c != nil {
		for i, code := 0, c.function.Code(); i < len(c.captured); i++ {
			visit(code.slots[code.captures[i]].typ, c.captured[i])
		}
	}
}

func (f *Frame) call(c *closure, args, results []Slot) {
	callee := f.start(c, args)
	callee.run()
	f.finish(callee, results)
}

func (f *Frame) start(c *closure, args []Slot) *Frame {
	callee := f.thread.push(c)
	for i, p := range callee.code.params {
		p.move(callee.addr(p.slot), f.addr(args[i]))
	}
	return callee
}

func (f *Frame) finish(callee *Frame, results []Slot) {
	for i, dst := range results {
		r := callee.code.results[i]
		r.move(f.addr(dst), callee.addr(r.slot))
	}
	callee.pop()
}

// A callSite is an instruction that may call an interpreted function.
type callSite struct {
	// static is the function; if it is nil, that is the func value in fn.
	static        *closure
	fn            Slot
	args, results []Slot
	next          step
}

// step returns the step of the call, which interpret goes on with if it can. The
// call of a nil or native func value is left to otherwise.
func (site callSite) step(otherwise func(*Frame), next step) step {
	site.next = next
	return func(f *Frame) step {
		c := site.static
		if c == nil {
			if c = closureOf(*at[unsafe.Pointer](f, site.fn)); c == nil {
				otherwise(f)
				return next
			}
		}
		callee := f.start(c, site.args)
		if callee.code.defers == None && callee.code.compiled.Load() == nil {
			callee.site, f.thread.calling = &site, true
			return nil
		}
		callee.run()
		f.finish(callee, site.results)
		return next
	}
}

// A nativeCall passes slots to compiled code of one signature.
type nativeCall struct {
	fn              rtype.Ref
	variadic        bool
	params, results []rtype.Ref
}

func newNativeCall(t reflect.Type) *nativeCall {
	c := &nativeCall{fn: rtype.At(t, nil), variadic: t.IsVariadic()}
	for p := range t.Ins() {
		c.params = append(c.params, rtype.At(p, nil))
	}
	for r := range t.Outs() {
		c.results = append(c.results, rtype.At(r, nil))
	}
	return c
}

// reflectedMethod is the code of every method value that reflect makes. It is a
// wrapper, which recover looks through.
var reflectedMethod = reflect.ValueOf(runtimeError("")).Method(0).Pointer()

// run calls the func value that is stored at fn.
func (c *nativeCall) run(f *Frame, fn unsafe.Pointer, args, results []Slot) {
	in := make([]reflect.Value, 0, 6)
	for i, p := range c.params {
		in = append(in, p.Moved(f.addr(args[i])).Value())
	}
	var out []reflect.Value
	f.inNative = **(**uintptr)(fn) != reflectedMethod
	if callee := c.fn.Moved(fn).Value(); c.variadic {
		out = callee.CallSlice(in)
	} else {
		out = callee.Call(in)
	}
	f.thread.top, f.inNative = f, false // the callee may have recovered from a panic in calls of its own
	f.exitIfStopped()
	for i, dst := range results {
		c.results[i].Moved(f.addr(dst)).Value().Set(out[i])
	}
}

// Call calls fn. Results may be nil if none is wanted; variadic arguments come as one slice.
func (b *Builder) Call(fn *Function, args, results []Slot) {
	c := &closure{function: fn}
	in := b.supply(Op{Kind: OpCall, Out: results, In: args, Detail: fn}, func(f *Frame) { f.call(c, args, results) })
	in.call = &callSite{static: c, args: args, results: results}
}

// CallValue calls the func value in fn.
func (b *Builder) CallValue(fn Slot, args, results []Slot) {
	native := newNativeCall(b.Type(fn))
	in := b.supply(Op{Kind: OpCallValue, Out: results, In: append(slots(fn), args...)}, func(f *Frame) {
		value := *at[unsafe.Pointer](f, fn)
		if value == nil {
			panic(errNilPointer)
		}
		if c := closureOf(value); c != nil {
			f.call(c, args, results)
		} else {
			native.run(f, f.addr(fn), args, results)
		}
	})
	in.call = &callSite{fn: fn, args: args, results: results}
}

// Closure sets dst to a func value for code that shares the given variables.
// They must have been made by Fresh.
func (b *Builder) Closure(dst Slot, code *Code, captured []Slot) {
	t, fn := b.Type(dst), new(Function)
	fn.Define(code)
	if len(captured) == 0 {
		b.FuncValue(dst, fn)
		return
	}
	b.supply(op(OpClosure, dst, captured...).with(fn), func(f *Frame) {
		variables := make([]unsafe.Pointer, len(captured))
		for i, s := range captured {
			variables[i] = f.addr(s)
		}
		*at[unsafe.Pointer](f, dst) = fn.Closure(t, variables)
	})
}

// FuncValue sets dst to the func value of fn: the compiled one, if there is one.
func (b *Builder) FuncValue(dst Slot, fn *Function) {
	interpreted := fn.Closure(b.Type(dst), nil)
	b.supply(op(OpClosure, dst).with(fn), func(f *Frame) {
		value := interpreted
		if compiled := fn.Code().compiled.Load(); compiled != nil {
			value = compiled.Value
		}
		*at[unsafe.Pointer](f, dst) = value
	})
}

// Go runs the func() in thunk on a new goroutine of the task.
func (b *Builder) Go(thunk Slot) {
	b.supply(op(OpOther, None, thunk), func(f *Frame) { f.thread.task.Go(*at[func()](f, thunk)) })
}

// Apply sets dst to fn(x), without the cost of reflection.
func Apply[X, R any](b *Builder, dst Slot, fn func(X) R, x Slot) {
	b.supply(op(OpApply, dst, x).with(fn), func(f *Frame) { *at[R](f, dst) = fn(*at[X](f, x)) })
}

// Apply2 sets dst to fn(x, y), without the cost of reflection.
func Apply2[X, Y, R any](b *Builder, dst Slot, fn func(X, Y) R, x, y Slot) {
	b.supply(op(OpApply, dst, x, y).with(fn), func(f *Frame) { *at[R](f, dst) = fn(*at[X](f, x), *at[Y](f, y)) })
}

// Notify calls fn.
func (b *Builder) Notify(fn func()) { b.supply(op(OpApply, None).with(fn), func(*Frame) { fn() }) }

// Do calls fn(x), without the cost of reflection.
func Do[X any](b *Builder, fn func(X), x Slot) {
	b.supply(op(OpApply, None, x).with(fn), func(f *Frame) { fn(*at[X](f, x)) })
}
