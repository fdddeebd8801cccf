package check

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
)

// call fits the arguments of a call to its parameters, and predicts its result.
func (w *widener) call(c *ast.CallExpr) {
	callee := Callee(w.info, c)
	if insertion, ok := w.inserted[c]; ok {
		if from := w.typeOf(c.Args[0]); from != unknown && Shape(from) != insertion.from {
			w.edits[c], w.predicted[c] = w.current(c.Args[0]), from
		} else if w.recorded(c) == unknown {
			w.predicted[c] = insertion.to
		}
	} else if w.info.Types[c.Fun].IsType() {
		w.typeCall(c, w.recorded(c.Fun))
	} else if isA[*types.Builtin](callee) {
		w.goBuiltinCall(c, callee.Name())
	} else if forms := w.formsOf(c.Fun); forms != nil {
		w.builtInCall(c, forms)
	} else if sig, ok := core(w.typeOf(c.Fun)).(*types.Signature); ok {
		w.plainCall(c, sig)
	}
}

// typeCall is for a conversion, or a constructor.
//
//	Int(z)       Int(Int·fromBig(z)), for a *big.Int
//	Rat(1, 2)    the overload of Rat that takes two integers
func (w *widener) typeCall(c *ast.CallExpr, to types.Type) {
	w.predicted[c] = to
	row, from := exact.Of(to), w.typesOf(c.Args)
	switch {
	case row == nil:
	case len(from) == 1 && isUntyped(from[0]) && is(from[0], types.IsNumeric):
		if !IsInt(to) && w.valueOf(c.Args[0]) == nil {
			w.cast(c.Args[0], w.library.Int())
		}
		w.unround(c.Args[0])
	case len(from) == 1 && isBig(from[0]):
		w.convert(c.Args[0], w.conversion(from[0], w.library.Int()), w.library.Int(), false)
	case len(from) != 1 || !types.ConvertibleTo(from[0], to):
		if forms := w.library.Overloads(w.library.Prelude(row.Name)); forms != nil {
			w.builtInCall(c, forms)
		}
	}
}

func (w *widener) goBuiltinCall(c *ast.CallExpr, name string) {
	if len(c.Args) == 0 {
		return
	}
	first := w.typeOf(c.Args[0])
	switch name {
	case "min", "max":
		if w.predicted[c] = w.mix(c.Args...); isUntyped(w.predicted[c]) && w.recorded(c) == unknown {
			w.predicted[c] = unknown
		}
	case "append", "delete":
		if parts := Components(core(first)); len(parts) > 0 && !c.Ellipsis.IsValid() {
			w.assign(c.Args[1:], slices.Repeat(parts[:1], len(c.Args)-1))
		}
		if name == "append" {
			w.predicted[c] = first
		}
	case "print", "println", "panic", "new":
		w.assign(c.Args, make([]types.Type, len(c.Args)))
	}
}

// plainCall only widens, also where that lets Go infer a type argument.
//
//	slices.Contains(ints, k)    slices.Contains(ints, Int(k))
func (w *widener) plainCall(c *ast.CallExpr, sig *types.Signature) {
	if fn, ok := Callee(w.info, c).(*types.Func); ok && fn.Signature().TypeParams() != nil && w.hasError(c) {
		sig = fn.Signature() // go/types may have recorded an instance that does not do
	}
	args := w.arguments(c)
	if instance := w.infer(sig, args, c.Ellipsis.IsValid(), asInGo, wholeAsInt, allAsExact); instance != nil {
		w.fixTypeArguments(c, sig, instance)
		sig, w.predicted[c] = instance, resultOf(instance)
	}
	w.assign(c.Args, parameters(sig, len(args), c.Ellipsis.IsValid()))
}

func resultOf(sig *types.Signature) types.Type {
	if sig.Results().Len() == 1 {
		return sig.Results().At(0).Type()
	}
	return sig.Results()
}

// An argument is a value that is passed, as the user wrote it.
type argument struct {
	expr ast.Expr // nil for one of several results
	typ  types.Type
}

func (w *widener) arguments(c *ast.CallExpr) (args []argument) {
	for _, e := range c.Args {
		e = w.asWritten(e)
		args = append(args, argument{e, w.typeOf(e)})
	}
	if len(args) == 1 && isA[*types.Tuple](args[0].typ) {
		results := Components(args[0].typ)
		args = make([]argument, len(results))
		for i, t := range results {
			args[i].typ = t
		}
	}
	return args
}

// asWritten looks through the conversions that were made for a parameter.
func (w *widener) asWritten(e ast.Expr) ast.Expr {
	if c, ok := e.(*ast.CallExpr); ok && w.inserted[c].forParameter {
		return w.asWritten(c.Args[0])
	}
	return e
}

// formsOf returns the overloads of the built-in function or method that e names, or else nil.
// One with no overloads is its own only form.
func (w *widener) formsOf(e ast.Expr) []*types.Func {
	id := nameOf(e)
	obj := w.info.Uses[id]
	method := func(string) types.Object { return nil }
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && w.typeOf(selector.X) != unknown {
		method = func(name string) types.Object {
			obj, _, _ := types.LookupFieldOrMethod(w.typeOf(selector.X), true, w.pkg, name)
			return obj
		}
		obj = method(cmp.Or(w.methodNames[id], id.Name))
	} else if w.originals[obj] != nil {
		obj = w.library.Prelude(Plain(id.Name))
	} else if ok && w.info.Selections[selector] != nil { // a method expression
		return nil
	}
	forms := slices.Clone(w.library.Overloads(obj))
	if forms == nil && isBuiltIn(obj) {
		return []*types.Func{obj.(*types.Func)}
	} else if isA[*types.TypeName](obj) && !isA[*types.Func](w.info.Uses[id]) {
		return nil
	}
	for i, form := range forms {
		if instance, ok := method(form.Name()).(*types.Func); ok { // the receiver may be generic
			forms[i] = instance
		}
	}
	return forms
}

// useForm makes e name one of its forms.
func (w *widener) useForm(e ast.Expr, form *types.Func) {
	id := nameOf(e)
	switch {
	case form.Signature().Recv() != nil:
		if id.Name != form.Name() {
			w.methodNames[id] = cmp.Or(w.methodNames[id], id.Name)
			id.Name, w.renamed = form.Name(), true
		}
	case w.info.Types[e].IsType():
		w.edits[e] = &ast.Ident{NamePos: e.Pos(), Name: w.inject(w.standIn(w.hiddenName(exact.Of(w.recorded(e)).Name), form))}
	case cmp.Or(w.originals[w.info.Uses[id]], types.Object(form)) != form:
		id.Name, w.renamed = w.inject(w.standIn(w.hiddenName(Plain(id.Name)), form)), true
	}
}

// builtInCall takes the form whose parameters the arguments reach most cheaply,
// or the first of several, and converts them. See conversion for how.
//
//	gcd(k, 4)         GcdInt(k, 4)
//	gcd(k, x)         Gcd(Int(k), x)
//	seq(1, x, f)      seq(1, int(x), f)
//	H(n)              H(Int·fromWholeFloat(n)), for a float64
func (w *widener) builtInCall(c *ast.CallExpr, forms []*types.Func) {
	args, ellipsis := w.arguments(c), c.Ellipsis.IsValid()
	if slices.ContainsFunc(args, func(arg argument) bool { return arg.typ == unknown }) {
		if len(forms) > 1 {
			w.predicted[c] = unknown
		}
		return
	}
	var best *types.Func
	var sig *types.Signature
	least := math.MaxInt
	for _, form := range forms {
		instance := cmp.Or(w.infer(form.Signature(), args, ellipsis, wholeAsInt, allAsExact, asInGo), form.Signature())
		params, cost := parameters(instance, len(args), ellipsis), 0
		if len(params) != len(args) || len(args) == 0 && instance.Params().Len() > 0 && !instance.Variadic() {
			cost = math.MaxInt - 1
		}
		for i, param := range params {
			cost += 2 * min(w.passing(args[i], param).cost, impossible)
		}
		if cost%2 == 0 && slices.ContainsFunc(params, types.IsInterface) {
			cost++ // only to break a tie: a form that names the type is the better fit
		}
		if cost < least {
			best, sig, least = form, instance, cost
		}
	}
	w.useForm(c.Fun, best)
	w.fixTypeArguments(c, best.Signature(), sig)
	w.pass(c, args, parameters(sig, len(args), ellipsis))
	if sig.TypeParams() == nil {
		w.predicted[c] = resultOf(sig)
	}
	if kept, ok := w.resultTypes[c]; ok {
		delete(w.resultTypes, c)
		w.convert(c, w.conversion(w.typeOf(c), kept), kept, false)
	}
}

// pass converts the arguments of a built-in, in the place of any conversions for another form.
func (w *widener) pass(c *ast.CallExpr, args []argument, params []types.Type) {
	for i, e := range c.Args[:min(len(c.Args), len(params))] {
		written, to := w.asWritten(e), params[i]
		if args[i].expr == nil {
			to = tupleOf(params)
		}
		if written != e && w.edits[e] == nil && Shape(w.typeOf(e)) == Shape(to) {
			continue
		}
		conversion := w.passing(argument{written, w.typeOf(written)}, to)
		if conversion.steps == nil {
			w.fit(written, to)
		} else if isFunc(to) {
			w.chooseValue(written, to)
		}
		if written != e {
			w.edits[e], w.predicted[e] = w.current(written), w.typeOf(written)
		}
		w.convert(e, conversion, to, true)
	}
}

// passing returns the conversion of a built-in's argument.
func (w *widener) passing(arg argument, to types.Type) conversion {
	if _, sig := w.bestValue(arg.expr, to); sig != nil {
		return w.conversion(sig, to)
	}
	if arg.typ == types.Typ[types.Float64] && (IsInt(to) || isGoInteger(to)) {
		return conversion{2 * mayFail, []string{w.intrinsic(FromWholeFloat)}}.then(w.conversion(w.library.Int(), to))
	}
	if !isUntyped(arg.typ) || !is(arg.typ, types.IsNumeric) {
		return w.conversion(arg.typ, to)
	}
	return conversion{cost: w.constantCost(arg, to)} // Go itself converts a constant
}

// constantCost prefers an integer type for a constant such as 1e9, and a float type for one such as 2.0.
func (w *widener) constantCost(arg argument, to types.Type) int {
	value, row := cmp.Or(w.valueOf(arg.expr), constant.MakeInt64(0)), exact.Of(to)
	_, isUint64 := constant.Uint64Val(wholeValue(value))
	fits := isWhole(value)
	switch {
	case is(to, types.IsUnsigned):
		fits = isUint64
	case isGoInteger(to):
		fits = fitsInt(value)
	case row == nil:
		fits = types.AssignableTo(arg.typ, to)
	case !fits:
		_, err := row.Constant(value)
		fits = err == nil
	}
	switch asFloat := !isWhole(value) || hasDecimalPoint(arg.expr); {
	case !fits:
		return impossible
	case row != nil && !row.Integer:
		return 2
	case asFloat && (row != nil || isGoInteger(to)), !asFloat && is(to, types.IsFloat|types.IsComplex):
		return 1
	}
	return 0
}

// bestValue returns the form and type of a built-in or generic function that is
// passed as a func value of the given type. For any other e they are nil.
func (w *widener) bestValue(e ast.Expr, to types.Type) (best *types.Func, sig *types.Signature) {
	wanted, ok := to.Underlying().(*types.Signature)
	if !ok || nameOf(e) == nil {
		return nil, nil
	}
	var args []argument
	for _, t := range Components(wanted.Params()) {
		args = append(args, argument{typ: t})
	}
	forms, least := w.formsOf(e), math.MaxInt
	if fn, ok := w.info.Uses[nameOf(e)].(*types.Func); ok && forms == nil && fn.Signature().TypeParams() != nil {
		forms = []*types.Func{fn}
	}
	for _, form := range forms {
		if instance := w.infer(form.Signature(), args, wanted.Variadic(), asInGo, allAsExact); instance != nil {
			if cost := w.conversion(instance, to).cost; cost < least {
				best, sig, least = form, instance, cost
			}
		}
	}
	return best, sig
}

// chooseValue makes an overloaded name mean the form that is nearest to a func type.
//
//	var f func(a, b Int) Int = gcd    var f func(a, b Int) Int = Gcd
func (w *widener) chooseValue(e ast.Expr, to types.Type) {
	if form, sig := w.bestValue(e, to); form != nil {
		w.useForm(e, form)
		w.predicted[e] = sig
	}
}
