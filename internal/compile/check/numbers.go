package check

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
)

// To go/types, each row of package exact's table is a named number type with no
// bounds. Like any named type it mixes with no other, so widen inserts conversions.
// This file says which there are.

// unknown is the type of an expression that has an error, or depends on one.
var unknown types.Type = types.Typ[types.Invalid]

func isExact(t types.Type) bool { return exact.Of(t) != nil }

// IsInt reports whether t is Int.
func IsInt(t types.Type) bool { return exact.Of(t) == exact.Types()[0] }

// is reports whether t is one of Go's own types, or an untyped one, of the given kind.
func is(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0 && !isExact(t)
}

func isUntyped(t types.Type) bool { return is(t, types.IsUntyped) }

func isGoInteger(t types.Type) bool {
	if param, ok := t.(*types.TypeParam); ok {
		return types.ConvertibleTo(param, types.Typ[types.String]) && types.ConvertibleTo(param, types.Typ[types.Int])
	}
	return is(t, types.IsInteger) && !isUntyped(t)
}

func isBig(t types.Type) bool {
	return isA[*types.Pointer](types.Unalias(t)) && types.Unalias(t).String() == "*math/big.Int"
}

func isFunc(t types.Type) bool { return isA[*types.Signature](t.Underlying()) }

// core returns the underlying type of t; for a parameter such as S ~[]E, that of its one term.
func core(t types.Type) types.Type {
	if constraint, ok := t.Underlying().(*types.Interface); ok && isA[*types.TypeParam](t) && constraint.NumEmbeddeds() == 1 {
		if union, ok := constraint.EmbeddedType(0).(*types.Union); ok && union.Len() == 1 {
			return union.Term(0).Type().Underlying()
		}
	}
	return t.Underlying()
}

// widens reports whether values of one type are converted to another wherever
// that is wanted: Go's integers to any exact type, and Int to the others.
func widens(from, to types.Type) bool {
	if source, target := exact.Of(from), exact.Of(to); source != nil && target != nil {
		return source.WidensTo(target)
	}
	return isExact(to) && isGoInteger(from)
}

// wider returns the type in which two operands meet. The first may be nil.
func wider(a, b types.Type) types.Type {
	switch {
	case a == nil, widens(a, b), isUntyped(a) && !isUntyped(b):
		return b
	case isUntyped(a) && a.(*types.Basic).Kind() < b.(*types.Basic).Kind(): // int, rune, float, complex
		return b
	}
	return a
}

// The costs by which overloads are compared. A conversion that cannot fail costs 1 or 2.
const (
	mayFail    = 100
	impossible = 1 << 20
)

// A conversion is what a built-in does to an argument of another type than its parameter's.
type conversion struct {
	cost int
	// steps are the functions to apply in turn, as source. Where there are two, the first gives an Int.
	steps []string
}

func (c conversion) apply(operand string) string {
	for _, step := range c.steps {
		operand = step + "(" + operand + ")"
	}
	return operand
}

// conversion converts any integer to any other, with a check that it fits; and
// slices, several results and funcs by converting the integers in them.
func (n *namespace) conversion(from, to types.Type) conversion {
	integer := n.library.Int()
	switch {
	case isA[*types.Tuple](from) && isA[*types.Tuple](to):
		return n.resultsConversion(Components(from), Components(to))
	case types.AssignableTo(from, to):
		return conversion{}
	case !canName(to):
	case widens(from, to) && (IsInt(from) || IsInt(to)):
		return conversion{1, []string{n.alias(to)}}
	case widens(from, to):
		return conversion{2, []string{n.alias(to)}}
	case isBig(from) && IsInt(to):
		return conversion{1, []string{n.intrinsic(FromBig)}}
	case IsInt(from) && isGoInteger(to):
		return conversion{mayFail, []string{n.alias(to)}}
	case (isGoInteger(from) || isBig(from)) && (isGoInteger(to) || isExact(to)):
		return n.conversion(from, integer).then(n.conversion(integer, to))
	case !canName(from.Underlying()):
	case isA[*types.Slice](from.Underlying()) && isA[*types.Slice](to.Underlying()):
		each := n.conversion(Components(from.Underlying())[0], Components(to.Underlying())[0])
		if each.steps != nil {
			return adapter(each.cost, "func(s %s) (r %s) { for _, x := range s { r = append(r, %s) }; return }",
				n.alias(from.Underlying()), n.alias(to), each.apply("x"))
		}
	case isFunc(from) && isFunc(to):
		return n.funcConversion(from.Underlying().(*types.Signature), to.Underlying().(*types.Signature))
	}
	return conversion{cost: impossible}
}

func (c conversion) then(next conversion) conversion {
	if c.cost+next.cost >= impossible {
		return conversion{cost: impossible}
	}
	return conversion{c.cost + next.cost, slices.Concat(c.steps, next.steps)}
}

// adapter returns a conversion by a func literal, which makes others of the given cost.
func adapter(cost int, format string, args ...any) conversion {
	return conversion{cost: cost}.then(conversion{1, []string{fmt.Sprintf(format, args...)}})
}

// each converts values named x0, x1 and so on. It gives their declarations and the converted values.
func (n *namespace) each(from, to []types.Type) (declared, converted []string, cost int) {
	if len(from) != len(to) {
		return nil, nil, impossible
	}
	for i := range from {
		name, c := fmt.Sprint("x", i), n.conversion(from[i], to[i])
		declared, converted, cost = append(declared, name+" "+n.alias(from[i])), append(converted, c.apply(name)), cost+c.cost
	}
	return declared, converted, cost
}

func (n *namespace) list(ts []types.Type) string {
	var names []string
	for _, t := range ts {
		names = append(names, n.alias(t))
	}
	return strings.Join(names, ", ")
}

// resultsConversion passes the results of a call through a func literal.
//
//	w, err = strconv.Atoi(s)    w, err = func(x0 int, x1 error) (Int, error) { return Int(x0), x1 }(strconv.Atoi(s))
func (n *namespace) resultsConversion(from, to []types.Type) conversion {
	declared, converted, cost := n.each(from, to)
	if cost == 0 {
		return conversion{}
	} else if !canName(from...) || !canName(to...) {
		return conversion{cost: impossible}
	}
	return adapter(cost, "func(%s) (%s) { return %s }", strings.Join(declared, ", "), n.list(to), strings.Join(converted, ", "))
}

// funcConversion wraps a func value.
//
//	seq(1, 9, H)    seq(1, 9, func(f func(Int) Int) func(int) Int { return func(x0 int) Int { return f(Int(x0)) } }(H))
func (n *namespace) funcConversion(from, to *types.Signature) conversion {
	given, taken := Components(to.Params()), Components(from.Params())
	if from.Variadic() && !to.Variadic() && len(given) >= len(taken)-1 {
		taken = parameters(from, len(given), false)
	}
	declared, converted, cost := n.each(given, taken)
	results := n.resultsConversion(Components(from.Results()), Components(to.Results()))
	if from.Results().Len() == 1 && to.Results().Len() == 1 {
		results = n.conversion(from.Results().At(0).Type(), to.Results().At(0).Type())
	}
	if cost >= impossible || to.Variadic() && !from.Variadic() {
		return conversion{cost: impossible}
	}
	if last := len(given) - 1; to.Variadic() {
		declared[last], converted[last] = fmt.Sprint("x", last, " ...", n.list(Components(given[last]))), converted[last]+"..."
	}
	body := results.apply("f(" + strings.Join(converted, ", ") + ")")
	if to.Results().Len() > 0 {
		body = "return " + body
	}
	return adapter(cost+results.cost, "func(f %s) %s { return func(%s) (%s) { %s } }",
		n.alias(from), n.alias(to), strings.Join(declared, ", "), n.list(Components(to.Results())), body)
}

// parameters returns the type that each of so many arguments must have, or nil if their number is wrong.
func parameters(sig *types.Signature, count int, ellipsis bool) []types.Type {
	params := Components(sig.Params())
	if last := len(params) - 1; sig.Variadic() && !ellipsis && count >= last && isA[*types.Slice](params[last]) {
		return append(params[:last], slices.Repeat(Components(params[last]), count-last)...)
	}
	if len(params) != count || ellipsis && !sig.Variadic() {
		return nil
	}
	return params
}

// canName reports whether types can be written at package level.
func canName(ts ...types.Type) bool {
	return !slices.ContainsFunc(ts, func(t types.Type) bool {
		named, ok := types.Unalias(t).(*types.Named)
		return t == unknown || isA[*types.TypeParam](t) || ok && isLocal(named.Obj()) || !canName(Components(t)...)
	})
}

func isLocal(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Parent() != nil && !IsTopLevel(obj)
}
