package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// builtinName returns the built-in function that e calls, if any.
func (f *function) builtinName(e *ast.CallExpr) string {
	var id *ast.Ident
	switch fn := ast.Unparen(e.Fun).(type) {
	case *ast.Ident:
		id = fn
	case *ast.SelectorExpr:
		id = fn.Sel
	}
	if builtin, ok := f.info.Uses[id].(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// isStatementBuiltin reports whether a built-in can be a statement, and so be deferred.
func isStatementBuiltin(name string) bool {
	return slices.Contains([]string{"clear", "close", "copy", "delete", "panic", "print", "println", "recover"}, name)
}

func (f *function) statementBuiltin(name string, e *ast.CallExpr) invocation {
	f.order(e.Args...)
	args := f.spread(e.Args)
	operands := slotsOf(args)
	switch name {
	case "delete":
		operands[1] = f.keyIn(args[0], f.assignable(args[1], args[0].typ.Underlying().(*types.Map).Key())).slot
	case "panic":
		operands[0] = f.assignable(args[0], anyType).slot
	case "print", "println":
		operands = []ir.Slot{f.boxAll(args)}
	}
	return invocation{operands, func(f *function, args, results []ir.Slot) {
		result := func(t types.Type) ir.Slot { return append(results, f.temp(t).slot)[0] }
		switch name {
		case "clear":
			f.b.Clear(args[0])
		case "close":
			f.b.Close(args[0])
		case "copy":
			f.b.Copy(result(intType), args[0], args[1])
		case "delete":
			f.b.MapDelete(args[0], args[1])
		case "panic":
			f.b.Panic(args[0])
		case "recover":
			f.b.Recover(result(anyType))
		default:
			f.apply(name, func(values []any) { task.Print(values, name == "println") }, ir.None, args[0])
		}
	}}
}

// builtin lowers the built-in functions that are only expressions.
func (f *function) builtin(name string, e *ast.CallExpr, hint ir.Slot) value {
	t := f.typeOfExpr(e)
	f.order(e.Args...)
	switch name {
	case "make":
		return f.make(e, t)
	case "new":
		f.b.Pos = e.Pos()
		variable := f.fresh(elemOf(t))
		if !f.info.Types[e.Args[0]].IsType() {
			f.b.Move(variable.slot, f.value(e.Args[0]).slot)
		}
		return f.address(variable)
	case "Sizeof", "Alignof", "Offsetof":
		return f.layoutBuiltin(name, e.Args[0], t)
	}
	args := f.spread(e.Args)
	f.b.Pos = e.Pos()
	switch name {
	case "len", "cap":
		return f.length(args[0], name == "cap")
	case "append":
		return f.append(args, e.Ellipsis.IsValid(), f.into(hint, t))
	case "min":
		return f.extreme(args, token.LSS, t)
	case "max":
		return f.extreme(args, token.GTR, t)
	case "complex":
		z, wide := f.temp(types.Typ[types.Complex128]), types.Typ[types.Float64]
		f.apply(name, func(x, y float64) complex128 { return complex(x, y) }, z.slot, f.convert(args[0], wide).slot, f.convert(args[1], wide).slot)
		return f.convert(z, t)
	case "real":
		return f.copyOf(value{f.b.Part(args[0].slot, 0, f.typeOf(t)), t})
	case "imag":
		return f.copyOf(value{f.b.Part(args[0].slot, f.typeOf(t).Size(), f.typeOf(t)), t})
	}
	return f.pointerBuiltin(name, args, t)
}

func (f *function) make(e *ast.CallExpr, t types.Type) value {
	sizes := []ir.Slot{f.zero(intType).slot}
	for _, arg := range e.Args[1:] {
		sizes = append(sizes, f.size(arg))
	}
	dst, last := f.temp(t), sizes[len(sizes)-1]
	f.b.Pos = e.Pos()
	switch t.Underlying().(type) {
	case *types.Slice:
		f.b.MakeSlice(dst.slot, sizes[1], last)
	case *types.Map:
		f.b.MakeMap(dst.slot, last)
	default:
		f.b.MakeChan(dst.slot, last)
	}
	return dst
}

func (f *function) length(x value, capacity bool) value {
	t := x.typ
	if isA[*types.Pointer](t) {
		t = elemOf(t)
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		return f.integer(int(array.Len()), intType)
	}
	dst := f.temp(intType)
	if capacity {
		f.b.Cap(dst.slot, x.slot)
	} else {
		f.b.Len(dst.slot, x.slot)
	}
	return dst
}

func (f *function) append(args []value, ellipsis bool, dst value) value {
	to := f.assignable(args[0], dst.typ)
	if ellipsis {
		more := args[1]
		if more.slot == ir.None {
			more = f.zero(dst.typ)
		}
		f.b.AppendAll(dst.slot, to.slot, more.slot)
		return dst
	}
	elements := args[1:]
	for i, x := range elements {
		if elements[i] = f.assignable(x, elemOf(dst.typ)); i > 0 {
			elements[i] = f.copyOf(elements[i]) // it may be an element that an earlier one replaces
		}
	}
	f.b.Append(dst.slot, to.slot, slotsOf(elements))
	return dst
}

// extreme lowers min, for which op is <, and max.
func (f *function) extreme(args []value, op token.Token, t types.Type) value {
	if is(t, types.IsFloat) { // NaN and -0 have rules of their own
		pick, wide := func(x, y float64) float64 { return min(x, y) }, types.Typ[types.Float64]
		if op == token.GTR {
			pick = func(x, y float64) float64 { return max(x, y) }
		}
		best := f.copyOf(f.convert(args[0], wide))
		for _, x := range args[1:] {
			x = f.convert(x, wide)
			f.unless(best, op, x, func() {
				next := f.copyOf(x)
				f.unless(x, op, best, func() { f.apply("extreme", pick, next.slot, best.slot, x.slot) })
				f.b.Move(best.slot, next.slot)
			})
		}
		return f.convert(best, t)
	}
	best := f.copyOf(value{args[0].slot, t})
	for _, x := range args[1:] {
		f.unless(best, op, x, func() { f.b.Move(best.slot, x.slot) })
	}
	return best
}
