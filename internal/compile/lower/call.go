package lower

import (
	"go/ast"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
)

// An invocation is a call whose operands have been evaluated. It can be made on
// the spot, or from a closure that has captured them.
type invocation struct {
	operands []ir.Slot
	// emit makes the call in f, where the operands are args. Results may be nil.
	emit func(f *function, args, results []ir.Slot)
}

// callFirst calls the func value that is the first operand.
func callFirst(f *function, args, results []ir.Slot) { f.b.CallValue(args[0], args[1:], results) }

func (f *function) call(e *ast.CallExpr, hint ir.Slot) []value {
	if f.info.Types[e.Fun].IsType() {
		return []value{f.conversion(e.Args[0], f.typeOfExpr(e), hint)}
	}
	if name, ok := check.IntrinsicOf(e.Fun); ok {
		return []value{f.intrinsic(name, e)}
	}
	if name := f.builtinName(e); name != "" && !isStatementBuiltin(name) {
		return []value{f.builtin(name, e, hint)}
	}
	call := f.prepare(e)
	var results []value
	if t := f.typeOfExpr(e); !isA[*types.Tuple](t) {
		results = []value{f.into(hint, t)}
	} else {
		results = make([]value, 0, 2) // not nil, even if empty: see ready
		for _, t := range check.Components(t) {
			results = append(results, f.temp(t))
		}
	}
	call.emit(f, call.operands, slotsOf(results))
	return results
}

func slotsOf(values []value) []ir.Slot {
	slots := make([]ir.Slot, len(values))
	for i, x := range values {
		slots[i] = x.slot
	}
	return slots
}

// prepare evaluates the function and the arguments of a call.
func (f *function) prepare(e *ast.CallExpr) invocation {
	defer func() { f.b.Pos = check.CallPos(e) }()
	if name := f.builtinName(e); name != "" {
		return f.statementBuiltin(name, e)
	}
	if id := f.functionName(e.Fun); id != nil {
		f.b.Pos = e.Pos()
		c, sig := f.static(id)
		f.orderArguments(e, sig)
		return invocation{f.arguments(e, sig), c.emit}
	}
	sig := f.typeOfExpr(e.Fun).Underlying().(*types.Signature)
	f.order(e.Fun)
	f.orderArguments(e, sig)
	var call invocation
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && f.isMethodValue(selector) {
		receiver := f.value(selector.X)
		f.b.Pos = selector.Sel.Pos()
		call, _ = f.method(receiver, f.info.Selections[selector].Obj().(*types.Func))
	} else {
		call = invocation{[]ir.Slot{f.value(e.Fun).slot}, callFirst}
	}
	call.operands = append(call.operands, f.arguments(e, sig)...)
	return call
}

func (f *function) isMethodValue(e *ast.SelectorExpr) bool {
	selection := f.info.Selections[e]
	return selection != nil && selection.Kind() == types.MethodVal
}

// parameterType returns the type that argument i of a call must have.
func parameterType(e *ast.CallExpr, sig *types.Signature, i int) types.Type {
	if last := sig.Params().Len() - 1; sig.Variadic() && i >= last && !e.Ellipsis.IsValid() {
		return elemOf(sig.Params().At(last).Type())
	}
	return sig.Params().At(i).Type()
}

func (f *function) orderArguments(e *ast.CallExpr, sig *types.Signature) {
	for i, arg := range e.Args {
		if i == len(e.Args)-1 {
			f.order(arg)
		} else {
			f.orderArgument(arg, parameterType(e, sig, i))
		}
	}
}

// spread returns the values of a list, which may be one expression of several.
func (f *function) spread(list []ast.Expr) []value {
	var values []value
	for _, e := range list {
		values = append(values, f.values(e, ir.None)...)
	}
	return values
}

// arguments returns one slot for each parameter.
func (f *function) arguments(e *ast.CallExpr, sig *types.Signature) []ir.Slot {
	values := f.spread(e.Args)
	if last := sig.Params().Len() - 1; sig.Variadic() && !e.Ellipsis.IsValid() {
		rest := f.zero(sig.Params().At(last).Type())
		if len(values) > last {
			rest = f.pack(rest.typ, values[last:])
		}
		values = append(values[:last], rest)
	}
	for i, x := range values {
		values[i] = f.assignable(x, sig.Params().At(i).Type())
	}
	return slotsOf(values)
}

// bind returns a func value of type sig that makes the call, with copies of its
// operands and then its own parameters.
func (f *function) bind(call invocation, sig *types.Signature, role ir.Role) value {
	g := f.inner(f.name, role)
	inner := invocation{emit: call.emit}
	for _, operand := range call.operands {
		kept := f.b.Alias(f.b.Type(operand))
		f.b.Fresh(kept)
		f.b.Move(kept, operand)
		inner.operands = append(inner.operands, g.capture(kept))
	}
	g.forward(inner, sig)
	return f.closure(g, sig)
}

// thunk returns a func() that makes a call of a go or defer statement.
func (f *function) thunk(e *ast.CallExpr) ir.Slot {
	if literal, ok := ast.Unparen(e.Fun).(*ast.FuncLit); ok && types.Identical(f.typeOfExpr(literal), thunkType) {
		return f.value(literal).slot
	}
	role := ir.Wrapper
	// An interrupt skips deferred calls, but must not leave a variable's mutex locked.
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && f.isMethodValue(selector) {
		if method := f.info.Uses[selector.Sel]; method.Pkg() != nil && method.Pkg().Path() == "sync" && (method.Name() == "Unlock" || method.Name() == "RUnlock") {
			role = ir.Cleanup
		}
	}
	return f.bind(f.prepare(e), thunkType, role).slot
}

func (f *function) intrinsic(name check.Intrinsic, e *ast.CallExpr) value {
	x, t := f.evaluate(e.Args[0], ir.None), f.typeOfExpr(e)
	f.b.Pos = e.Pos()
	dst := f.temp(t)
	switch name {
	case check.FromBig:
		f.apply("Int of a big.Int", exact.FromBig, dst.slot, x.slot)
	case check.FromWholeFloat:
		f.apply("Int of a whole float", exact.FromWholeFloat, dst.slot, x.slot)
	default:
		f.b.Move(dst.slot, f.assignable(x, t).slot)
	}
	return dst
}
