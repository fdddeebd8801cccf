package check

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
)

// go/types infers no type argument from an int and an Int, or takes 1e9 for a
// float64. So widen finds the type arguments that are meant, and converts the
// arguments until go/types finds the same.

// A reading is one way to take the numbers among the arguments of a generic function.
type reading int

const (
	asInGo     reading = iota
	wholeAsInt         // a whole constant is an int
	allAsExact         // it is an Int, and so is any Go integer
)

// infer returns sig with the type arguments from the first reading that meets its
// constraints, or nil. If sig is not generic, it returns sig.
func (w *widener) infer(sig *types.Signature, args []argument, ellipsis bool, readings ...reading) *types.Signature {
	if sig.TypeParams() == nil {
		return sig
	}
	for _, r := range readings {
		bound := bindings{}
		for i, param := range parameters(sig, len(args), ellipsis) {
			t := args[i].typ
			if _, form := w.bestValue(args[i].expr, withAnyResults(param, t)); form != nil {
				t = form
			}
			bound.bind(param, w.read(args[i], t, r))
		}
		var targs []types.Type
		for param := range sig.TypeParams().TypeParams() {
			if bound[param] != nil {
				bound.bind(core(param), bound[param]) // as in S ~[]E
			}
		}
		for param := range sig.TypeParams().TypeParams() {
			if bound[param] == nil || bound[param] == unknown {
				return nil
			}
			targs = append(targs, types.Default(bound[param]))
		}
		if instance, err := types.Instantiate(nil, sig, targs, true); err == nil {
			return instance.(*types.Signature)
		}
	}
	return nil
}

// withAnyResults returns a func type with the parameters of param, and results that any func like arg has.
func withAnyResults(param, arg types.Type) types.Type {
	wanted, ok := param.(*types.Signature)
	given, isGiven := arg.(*types.Signature)
	if !ok || !isGiven || !canName(wanted.Params()) {
		return unknown
	}
	results := slices.Repeat([]types.Type{types.Universe.Lookup("any").Type()}, given.Results().Len())
	return types.NewSignatureType(nil, nil, nil, wanted.Params(), tupleOf(results), wanted.Variadic())
}

// read returns the type that an argument of type t counts as.
func (w *widener) read(arg argument, t types.Type, r reading) types.Type {
	if r == allAsExact && isGoInteger(t) {
		return w.library.Int()
	}
	if !isUntyped(t) || !is(t, types.IsNumeric) {
		return t
	}
	switch value := cmp.Or(w.valueOf(arg.expr), constant.MakeInt64(0)); {
	case !isWhole(value) || !is(t, types.IsInteger) && (r == asInGo || r == wholeAsInt && hasDecimalPoint(arg.expr)):
		return t
	case r == allAsExact || !fitsInt(value):
		return w.library.Int()
	case is(t, types.IsInteger):
		return t
	}
	return types.Typ[types.UntypedInt]
}

type bindings map[*types.TypeParam]types.Type

// bind gives each type parameter in param the widest of the types that stand in its place.
func (b bindings) bind(param, arg types.Type) {
	switch param := types.Unalias(param).(type) {
	case *types.TypeParam:
		if arg != types.Typ[types.UntypedNil] {
			b[param] = wider(b[param], arg)
		}
		return
	case *types.Signature:
		if sig, ok := core(arg).(*types.Signature); ok {
			b.bind(param.Params(), sig.Params())
			b.bind(param.Results(), sig.Results())
		}
		return
	case *types.Named:
	case *types.Interface:
		return
	default:
		arg = core(arg)
	}
	if params, args := Components(param), Components(arg); len(params) == len(args) {
		for i := range params {
			b.bind(params[i], args[i])
		}
	}
}

// fixTypeArguments gives constants the types that infer has taken them for.
//
//	abs(-1e18)      abs(-1e18 << 0)
//	lcm(1e30, 6)    lcm(Int(1e30), Int(6))
func (w *widener) fixTypeArguments(c *ast.CallExpr, generic, instance *types.Signature) {
	declared, params := parameters(generic, len(c.Args), c.Ellipsis.IsValid()), parameters(instance, len(c.Args), c.Ellipsis.IsValid())
	for i, param := range declared {
		if e := c.Args[i]; !isA[*types.TypeParam](param) || generic == instance || !isUntyped(w.typeOf(e)) {
			continue
		} else if isGoInteger(params[i]) {
			w.asInteger(e)
		} else if IsInt(params[i]) {
			w.unround(e)
			w.convert(e, conversion{steps: []string{w.alias(params[i])}}, params[i], true)
		}
	}
}
