package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// value lowers an expression whose early parts have been evaluated. For an
// addressable expression, the result is the variable itself.
func (f *function) value(e ast.Expr) value { return f.values(e, ir.None)[0] }

// valueAs is value, converted as by an assignment to type t.
func (f *function) valueAs(e ast.Expr, t types.Type) value { return f.assignable(f.value(e), t) }

// values lowers e. If it has one value, its last operation may write that to hint.
func (f *function) values(e ast.Expr, hint ir.Slot) []value {
	f.checkInterrupt()
	if ready, ok := f.ready[e]; ok {
		delete(f.ready, e)
		return ready
	}
	if tv := f.info.Types[e]; tv.Value != nil {
		return []value{f.constant(tv.Value, f.typeOfExpr(e))}
	}
	_, twoValued := f.info.TypeOf(e).(*types.Tuple)
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.values(e.X, hint)
	case *ast.CallExpr:
		return f.call(e, hint)
	case *ast.TypeAssertExpr:
		f.order(e.X)
		x := f.value(e.X)
		f.b.Pos = e.Lparen
		return f.assert(x, f.typeOfExpr(e.Type), twoValued)
	case *ast.IndexExpr:
		if twoValued {
			m, key := f.mapEntry(e)
			elem, ok := f.temp(elemOf(m.typ)), f.temp(boolType)
			f.b.MapIndex(elem.slot, ok.slot, m.slot, key.slot)
			return []value{elem, ok}
		}
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			f.order(e.X)
			channel := f.value(e.X)
			f.b.Pos = e.Pos()
			received := f.receive(channel)
			if twoValued {
				return received
			}
			return received[:1]
		}
	}
	return []value{f.single(e, hint)}
}

func (f *function) single(e ast.Expr, hint ir.Slot) value {
	switch e := e.(type) {
	case *ast.Ident:
		return f.named(e, e)
	case *ast.FuncLit:
		return f.funcLiteral(e)
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.IndexExpr:
		if id := f.functionName(e); id != nil {
			return f.named(id, e)
		}
		return f.index(e, hint)
	case *ast.IndexListExpr:
		return f.named(f.functionName(e), e)
	case *ast.SliceExpr:
		return f.slice(e, hint)
	case *ast.StarExpr:
		pointer := f.value(e.X)
		f.b.Pos = e.Pos()
		return f.deref(pointer)
	case *ast.UnaryExpr:
		return f.unary(e, hint)
	case *ast.BinaryExpr:
		return f.binary(e, hint)
	}
	panic(fmt.Sprintf("unexpected expression %T", e))
}

// named lowers e, which is the name id, perhaps with a package and type arguments.
func (f *function) named(id *ast.Ident, e ast.Expr) value {
	switch obj := f.info.ObjectOf(id).(type) {
	case *types.Nil:
		return value{ir.None, types.Typ[types.UntypedNil]}
	case *types.Var:
		f.b.Pos = e.Pos()
		return f.variableOf(obj)
	}
	f.b.Pos = e.Pos()
	c, sig := f.static(id)
	if c.lowered == nil {
		return value{f.b.Constant(c.compiled), sig}
	}
	return f.funcValue(c.lowered, sig)
}

func (f *function) funcValue(fn *vm.Function, t types.Type) value {
	dst := f.temp(t)
	f.b.Closure(dst.slot, fn, nil)
	return dst
}

// functionName returns the name of the declared function that e is, if it is one.
func (f *function) functionName(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if _, ok := f.info.Uses[e].(*types.Func); ok {
			return e
		}
	case *ast.SelectorExpr:
		if f.info.Selections[e] == nil {
			return f.functionName(e.Sel)
		}
	case *ast.IndexExpr:
		return f.functionName(e.X)
	case *ast.IndexListExpr:
		return f.functionName(e.X)
	}
	return nil
}

// static returns the function that id names, instantiated if it is generic.
func (f *function) static(id *ast.Ident) (callee, *types.Signature) {
	fn := f.info.Uses[id].(*types.Func)
	instance, ok := f.info.Instances[id]
	if !ok {
		return f.callee(fn, nil, nil), fn.Signature()
	}
	args := f.subst.all(slices.Collect(instance.TypeArgs.Types()))
	return f.callee(fn, nil, args), f.subst.apply(instance.Type).(*types.Signature)
}

func (f *function) selector(e *ast.SelectorExpr) value {
	selection := f.info.Selections[e]
	if selection == nil {
		return f.named(e.Sel, e)
	}
	if selection.Kind() == types.MethodExpr {
		return f.funcValue(f.methodFunc(f.typeOfExpr(e.X), selection.Obj().(*types.Func)), f.typeOfExpr(e))
	}
	x := f.value(e.X)
	f.b.Pos = e.Sel.Pos()
	if selection.Kind() == types.MethodVal {
		bound, sig := f.method(x, selection.Obj().(*types.Func))
		return f.bind(bound, sig, ir.Wrapper)
	}
	for _, i := range selection.Index() {
		x = f.field(x, i)
	}
	return x
}

// field returns field i of a struct, or of the struct that x points to.
func (f *function) field(x value, i int) value {
	part, of := f.b.Part, x.typ
	if isA[*types.Pointer](of) {
		part, of = f.b.Deref, elemOf(of)
	}
	t := of.Underlying().(*types.Struct).Field(i).Type()
	return value{part(x.slot, f.fieldOffset(of, i), f.typeOf(t)), t}
}

func (f *function) deref(pointer value) value {
	t := elemOf(pointer.typ)
	return value{f.b.Deref(pointer.slot, 0, f.typeOf(t)), t}
}

func (f *function) address(x value) value {
	dst := f.temp(types.NewPointer(x.typ))
	f.b.Address(dst.slot, x.slot)
	return dst
}

func (f *function) mapEntry(e *ast.IndexExpr) (m, key value) {
	m = f.value(e.X)
	key = f.valueAs(e.Index, m.typ.Underlying().(*types.Map).Key())
	f.b.Pos = e.Lbrack
	return m, f.keyIn(m, key)
}

func (f *function) index(e *ast.IndexExpr, hint ir.Slot) value {
	if isA[*types.Map](f.typeOfExpr(e.X)) {
		m, key := f.mapEntry(e)
		dst := f.into(hint, elemOf(m.typ))
		f.b.MapIndex(dst.slot, ir.None, m.slot, key.slot)
		return dst
	}
	x, i := f.value(e.X), f.value(e.Index)
	f.b.Pos = e.Lbrack
	return f.element(x, i)
}

// element returns x[i], for a string, a slice, an array or a pointer to one.
func (f *function) element(x, i value) value {
	if isA[*types.Pointer](x.typ) {
		x = f.deref(x)
	}
	if check.IsInt(i.typ) {
		i = f.convert(i, intType)
	}
	var t types.Type = types.Typ[types.Uint8]
	if !is(x.typ, types.IsString) {
		t = elemOf(x.typ)
	}
	return value{f.b.Index(x.slot, i.slot), t}
}

func (f *function) slice(e *ast.SliceExpr, hint ir.Slot) value {
	f.order(e.X, e.Low, e.High, e.Max)
	x := f.value(e.X)
	low, high, limit := f.bound(e.Low), f.bound(e.High), f.bound(e.Max)
	f.b.Pos = e.Lbrack
	if isA[*types.Pointer](x.typ) {
		x = f.deref(x)
	}
	dst := f.into(hint, f.typeOfExpr(e))
	f.b.Slice(dst.slot, x.slot, low, high, limit)
	return dst
}

// bound returns a slice bound, which may be absent. Only its panic tells an unsigned one.
func (f *function) bound(e ast.Expr) ir.Slot {
	switch {
	case e == nil:
		return ir.None
	case is(f.typeOfExpr(e), types.IsUnsigned):
		return f.convert(f.value(e), types.Typ[types.Uint]).slot
	}
	return f.size(e)
}

// size returns e, of any integer type, as an int.
func (f *function) size(e ast.Expr) ir.Slot {
	if c := f.info.Types[e].Value; c != nil && !check.IsInt(f.typeOfExpr(e)) {
		return f.constant(c, intType).slot
	}
	return f.convert(f.value(e), intType).slot
}
