package lower

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// methodTable returns the methods through which interfaces and reflection reach t.
func (p *Program) methodTable(t types.Type, ofPointer *types.MethodSet) []rtype.Method {
	var table []rtype.Method
	ofValue := types.NewMethodSet(t)
	for selection := range ofPointer.Methods() {
		fn := selection.Obj().(*types.Func)
		entry := func(receiver types.Type) rtype.Entry {
			wrapper := p.methodFunc(receiver, fn)
			entry, err := rtype.NewEntry(wrapper.Value(p.funcOf(receiver, fn.Signature())))
			if err != nil {
				refuse("%v", err)
			}
			p.entries = append(p.entries, entry)
			return entry
		}
		m := rtype.Method{Name: fn.Name(), PkgPath: unexportedPath(fn), Type: p.funcOf(nil, fn.Signature()), OnPointer: entry(types.NewPointer(t))}
		if ofValue.Lookup(fn.Pkg(), fn.Name()) != nil {
			m.OnValue = entry(t)
		}
		table = append(table, m)
	}
	return table
}

// methodFunc returns the method expression receiver.method.
func (p *Program) methodFunc(receiver types.Type, method *types.Func) *vm.Function {
	wrapper := p.runtime.NewFunction(method.Name())
	p.queue = append(p.queue, func() {
		f := p.newFunction(method.Name(), ir.Wrapper)
		bound, sig := f.method(value{f.b.Param(p.typeOf(receiver)), receiver}, method)
		f.forward(bound, sig)
		wrapper.Define(f.b.Finish())
	})
	return wrapper
}

// forward makes the body of a wrapper: it takes the parameters of sig, passes
// them on, and returns what comes back.
func (f *function) forward(to invocation, sig *types.Signature) {
	for v := range sig.Params().Variables() {
		to.operands = append(to.operands, f.b.Param(f.typeOf(v.Type())))
	}
	var results []ir.Slot
	for v := range sig.Results().Variables() {
		results = append(results, f.b.Local(f.typeOf(v.Type())))
		f.b.Result(results[len(results)-1])
	}
	to.emit(f, to.operands, results)
}

// lookUpMethod finds in t the method with the name of like. That may be of a
// type parameter's constraint, and so not the one that is called.
func lookUpMethod(t types.Type, like *types.Func) (path []int, method *types.Func) {
	obj, index, _ := types.LookupFieldOrMethod(t, true, like.Pkg(), like.Name())
	return index[:len(index)-1], obj.(*types.Func)
}

// method evaluates the receiver of a call of x.like.
func (f *function) method(x value, like *types.Func) (invocation, *types.Signature) {
	path, method := lookUpMethod(x.typ, like)
	for _, i := range path {
		x = f.field(x, i)
	}
	sig := method.Signature()
	if replacement, ok := f.library.Method(method); ok && types.IsInterface(x.typ) {
		return invocation{[]ir.Slot{f.assignable(x, sig.Recv().Type()).slot}, callee{compiled: replacement, name: method.FullName()}.emit}, sig
	}
	if types.IsInterface(x.typ) {
		fn, receiver := f.b.Local(f.funcOf(pointerType, sig)), f.temp(pointerType)
		f.b.Method(fn, receiver.slot, x.slot, methodIndex(f.b.Type(x.slot), method))
		return invocation{[]ir.Slot{fn, receiver.slot}, callFirst}, sig
	}
	switch wants, has := isA[*types.Pointer](sig.Recv().Type()), isA[*types.Pointer](x.typ); {
	case wants && !has:
		x = f.address(x)
	case has && !wants:
		x = f.deref(x)
	}
	base := types.Unalias(x.typ)
	if pointer, ok := base.(*types.Pointer); ok {
		base = pointer.Elem()
	}
	return invocation{[]ir.Slot{x.slot}, f.callee(method, x.typ, check.Components(base)).emit}, sig
}

func methodIndex(t reflect.Type, method *types.Func) int {
	for m := range t.Methods() {
		if m.Name == method.Name() && (method.Exported() || m.PkgPath == method.Pkg().Path()) {
			return m.Index
		}
	}
	panic("no method " + method.Name() + " in " + t.String())
}

// A callee is a function that is known before the program runs.
type callee struct {
	lowered *vm.Function
	// Otherwise it is a library's, with this value and full name.
	compiled reflect.Value
	name     string
}

func (c callee) emit(f *function, args, results []ir.Slot) {
	switch {
	case c.lowered != nil:
		f.b.Call(c.lowered, args, results)
	case slices.Contains(locks, c.name):
		f.b.Apply(c.name, c.compiled, ir.None, args...)
	default:
		f.b.CallLibrary(c.name, c.compiled, args, results)
	}
}

// locks heed an interrupt themselves. None may come between one of them and the defer that unlocks it.
var locks = []string{"(*sync.Mutex).Lock", "(*sync.RWMutex).Lock", "(*sync.RWMutex).RLock", "(sync.Locker).Lock"}

// isSearch reports whether fn is sort.Search, which is lowered from source: it is called too briefly to be worth a closure.
func isSearch(fn *types.Func) bool { return fn.Name() == "Search" && fn.FullName() == "sort.Search" }

// callee finds the code of a function, or of a method of receiver.
func (p *Program) callee(fn *types.Func, receiver types.Type, typeArgs []types.Type) callee {
	switch {
	case isGeneric(fn), isSearch(fn), p.fromDisk[fn.Pkg()] != nil && !check.IsUsers(fn):
		return callee{lowered: p.instance(fn, typeArgs)}
	case check.IsUsers(fn):
		return callee{lowered: p.declared(fn)}
	case receiver == nil:
		if compiled, ok := p.library.Value(fn); ok {
			return callee{compiled: compiled, name: fn.FullName()}
		}
		return callee{lowered: p.instance(fn, nil)}
	}
	if replacement, ok := p.library.Method(fn); ok {
		return callee{compiled: replacement, name: fn.FullName()}
	}
	if m, ok := p.typeOf(receiver).MethodByName(fn.Name()); ok {
		return callee{compiled: m.Func, name: fn.FullName()}
	}
	if _, _, ok := p.library.Generic(fn); ok || fn.Exported() {
		return callee{lowered: p.instance(fn, nil)}
	}
	// Only the method's own package could call it, through a type that embeds its receiver.
	return callee{name: fn.FullName(), compiled: reflect.MakeFunc(p.funcOf(receiver, fn.Signature()), func([]reflect.Value) []reflect.Value {
		panic("the unexported method " + fn.FullName() + " cannot be called through an embedded field in a cell")
	})}
}
