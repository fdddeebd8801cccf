package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
)

// go/types refuses untyped integers of over 512 bits, and go/constant rounds
// floats of over 4,096. Constants of type Int have neither limit, so larger ones
// are given that type.
const (
	maxUntypedBits = 512
	maxExactBits   = 4096
	// maxExponent is the most that big.Rat reads.
	maxExponent = 1_000_000
)

// intConstant returns a name for a constant of type Int, which messages show as e.
func (n *namespace) intConstant(e ast.Expr, value constant.Value) *ast.Ident {
	text := types.ExprString(e)
	if len(text) > 20 {
		text = text[:17] + "..."
	}
	return &ast.Ident{NamePos: e.Pos(), Name: n.inject(types.NewConst(token.NoPos, nil, n.hiddenName(text), n.library.Int(), value))}
}

// replaceLongLiterals replaces the integer literals that go/types would refuse by constants of type Int.
func replaceLongLiterals(d *draft) {
	edits := map[ast.Expr]ast.Expr{}
	for n := range ast.Preorder(d.file) {
		if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.INT && len(literal.Value) > maxUntypedBits/4 {
			if x, err := exact.Parse(literal.Value); err == nil && exact.BitLen(x) > maxUntypedBits {
				edits[literal] = d.intConstant(literal, constant.Make(x.Big()))
			}
		}
	}
	replace(d.file, edits)
}

// fold replaces e by its value, as an Int.
func (w *widener) fold(e ast.Expr, value constant.Value) {
	id := w.intConstant(e, value)
	w.edits[e], w.predicted[e], w.folded[id.Name] = id, w.library.Int(), w.uses(e)
}

// valueOf returns the value of a constant before any rounding to a float type, or nil.
func (w *widener) valueOf(e ast.Expr) constant.Value {
	tv := w.info.Types[e]
	if tv.Value != nil && (!is(tv.Type, types.IsFloat) || isUntyped(tv.Type)) {
		return tv.Value
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.ParenExpr:
		return w.valueOf(e.X)
	case *ast.UnaryExpr:
		if x := w.valueOf(e.X); tv.Value != nil && x != nil && e.Op != token.XOR {
			return constant.UnaryOp(e.Op, x, 0)
		}
	case *ast.BinaryExpr:
		x, y := w.info.Types[e.X].Value, w.info.Types[e.Y].Value
		if tv.Value != nil && x != nil && y != nil && !isShift(e.Op) && (e.Op != token.QUO || x.Kind() != constant.Int) {
			return constant.BinaryOp(x, e.Op, y)
		}
	case *ast.CallExpr:
		if beats := map[string]token.Token{"min": token.LSS, "max": token.GTR}[types.ExprString(e.Fun)]; tv.Value != nil && beats != 0 {
			best := w.valueOf(e.Args[0])
			for _, arg := range e.Args[1:] {
				if value := w.valueOf(arg); constant.Compare(value, beats, best) {
					best = value
				}
			}
			return best
		}
	}
	if c, ok := w.info.Uses[nameOf(e)].(*types.Const); ok && c.Name() != "iota" {
		return c.Val()
	}
	return tv.Value
}

// wholeValue returns v as an integer; it is of kind Unknown if v is nil, no whole number, or too large to tell.
func wholeValue(v constant.Value) constant.Value {
	return constant.ToInt(cmp.Or(v, constant.MakeUnknown()))
}

func isWhole(v constant.Value) bool {
	huge, ok := constant.Val(v).(*big.Float)
	return ok && huge.IsInt() || wholeValue(v).Kind() == constant.Int
}

func fitsInt(v constant.Value) bool {
	_, fits := constant.Int64Val(wholeValue(v))
	return fits
}

// overflows reports whether e is an untyped whole constant, too large for int, that go/types has refused.
//
//	k * 1e19    Int(k) * 1e19
func (w *widener) overflows(e ast.Expr) bool {
	refused := w.failures[failure{notRepresentable, e.End()}] || w.failures[failure{notRepresentable, ast.Unparen(e).End()}]
	return refused && isUntyped(w.typeOf(e)) && !fitsInt(w.valueOf(e)) && (w.valueOf(e) == nil || isWhole(w.valueOf(e)))
}

// keepValue is for a constant that takes its default type, which may not hold it.
//
//	y := 1 << 70     y := Int(1 << 70)
//	1e18 + 3         Int(1e18 + 3), to be shown
//	y := 1e18 + 3    stays a float64, as in Go, with a warning
func (w *widener) keepValue(e ast.Expr) {
	t := w.typeOf(e)
	if !isUntyped(t) || !is(t, types.IsInteger|types.IsFloat) {
		return
	}
	value := wholeValue(w.valueOf(e))
	if is(t, types.IsInteger) && (value.Kind() == constant.Int && !fitsInt(value) || w.overflows(e)) {
		w.cast(e, w.library.Int())
	}
	if is(t, types.IsInteger) || value.Kind() != constant.Int {
		return
	}
	nearest, isSame := constant.Float64Val(value)
	printed := fmt.Sprint(nearest)
	if math.IsInf(nearest, 0) || constant.Compare(constant.MakeFromLiteral(printed, token.FLOAT, 0), token.EQL, value) || mentionsPackage(e) {
		return // 1e30 is no float64 either, but it is printed as it was written
	}
	if w.shown[e] {
		w.cast(e, w.library.Int())
	} else if !isSame && !w.plan.part.Program {
		w.warn(e.Pos(), "%s is rounded to the float64 %s; for the exact number write Int(%[1]s)", types.ExprString(e), printed)
	}
}

// mentionsPackage reports whether a constant has a part such as math.Pi.
func mentionsPackage(e ast.Expr) bool {
	return contains(e, func(*ast.SelectorExpr) bool { return true })
}

// hasDecimalPoint reports whether a constant has a part such as 2.0, unlike 2.5e3.
func hasDecimalPoint(e ast.Expr) bool {
	return contains(e, func(l *ast.BasicLit) bool { return l.Kind == token.FLOAT && !strings.ContainsAny(l.Value, "eEpP") })
}

// zeroName is the count of the shifts that asInteger inserts.
const zeroName = "0" + marker

// asInteger makes an untyped float constant an integer, if it is whole, and reports whether it did.
// A shift by 0 does that, and keeps the names in the constant.
func (w *widener) asInteger(e ast.Expr) bool {
	if w.typeOf(e) != types.Typ[types.UntypedFloat] || !isWhole(w.valueOf(e)) {
		return false
	}
	if value := wholeValue(w.valueOf(e)); value.Kind() != constant.Int || constant.BitLen(value) > maxUntypedBits {
		w.unround(e)
		w.cast(e, w.library.Int())
		return true
	}
	w.inject(types.NewConst(token.NoPos, nil, zeroName, types.Typ[types.UntypedInt], constant.MakeInt64(0)))
	zero := &ast.Ident{NamePos: e.End() - token.Pos(len(zeroName)), Name: zeroName}
	w.edits[e], w.predicted[e] = &ast.BinaryExpr{X: w.current(e), OpPos: e.Pos(), Op: token.SHL, Y: zero}, types.Typ[types.UntypedInt]
	return true
}

// useIntegers lets whole floats be operands where Go takes only integers, and reports whether there were any.
//
//	1e18 % 7      (1e18 << 0) % 7
//	1<<n + 1e9    1<<n + (1e9 << 0)
//	1e3 << n      (1e3 << 0) << n
func (w *widener) useIntegers(e *ast.BinaryExpr) bool {
	if isShift(e.Op) {
		return w.info.Types[e.Y].Value == nil && w.asInteger(e.X)
	}
	if !isUntyped(w.typeOf(e.X)) || !isUntyped(w.typeOf(e.Y)) {
		return false
	}
	onlyIntegers := slices.Contains([]token.Token{token.REM, token.AND, token.OR, token.XOR, token.AND_NOT}, e.Op)
	if !onlyIntegers && w.valueOf(e.X) != nil && w.valueOf(e.Y) != nil {
		return false
	}
	left, right := w.asInteger(e.X), w.asInteger(e.Y)
	return left || right
}

// keepExact gives an operation on constants the type Int if go/types has found it
// too large, and reports whether it did.
//
//	1<<500 * 1<<500    Int(1<<500) * 1<<500
//	1 << 5000          a constant of type Int with that value
//	1 << 1e12          Int·atRunTime(1) << 1e12, which fails when it is run
func (w *widener) keepExact(e *ast.BinaryExpr) bool {
	x, y := wholeValue(w.info.Types[e.X].Value), wholeValue(w.info.Types[e.Y].Value)
	equals := func(v constant.Value, n int64) bool {
		return v != nil && constant.Compare(v, token.EQL, constant.MakeInt64(n))
	}
	switch t := w.typeOf(e.X); {
	case x.Kind() != constant.Int || y.Kind() != constant.Int || w.edits[e.X] != nil || !isUntyped(t) && !IsInt(t):
		return false
	case IsInt(w.recorded(e)) && e.Op == token.QUO && equals(w.info.Types[e].Value, math.MinInt64) && equals(y, -1):
		w.fold(e, constant.UnaryOp(token.SUB, x, 0)) // go/constant divides these two as int64s, which wrap
	case w.failures[failure{constantOverflow, e.OpPos}] && !IsInt(t):
		w.cast(e.X, w.library.Int())
	case !isShift(e.Op) || constant.Sign(y) < 0 || !w.failures[failure{badShiftCount, e.Y.End()}]:
		return false
	case constant.Compare(y, token.LSS, constant.MakeInt64(exact.MaxBits/2)):
		count, _ := constant.Uint64Val(y)
		w.fold(e, constant.Shift(x, e.Op, uint(count)))
	default:
		w.edits[e.X] = call(&ast.Ident{NamePos: e.Pos(), Name: w.intrinsic(AtRunTime)}, e.X)
	}
	return true
}

// unround finds the floats that were rounded on their way into an exact
// constant, has them computed as integers, and reports whether there were any.
//
//	Int(1e2000 + 1)        Int(c + 1), where c is an Int constant of 2,001 digits
//	Int(1e1000*1e1000)     Int(Int(1e1000)*1e1000)
func (w *widener) unround(e ast.Expr) (found bool) {
	value := w.valueOf(e)
	if value == nil || w.edits[e] != nil {
		return false
	}
	rounded := isA[*big.Float](constant.Val(value)) || value.Kind() == constant.Int && constant.BitLen(value) >= maxExactBits
	switch e := e.(type) {
	case *ast.ParenExpr:
		return w.unround(e.X)
	case *ast.UnaryExpr:
		return w.unround(e.X)
	case *ast.BasicLit:
		if rounded && e.Kind == token.FLOAT {
			w.foldFloat(e)
			return true
		}
	case *ast.Ident:
		if c, ok := w.info.Uses[e].(*types.Const); ok && rounded && c.Val().Kind() == constant.Float {
			w.fail(e, "constant %s is a float too large to be exact; declare it as an Int", e.Name)
		}
	case *ast.BinaryExpr:
		left, right := w.unround(e.X), w.unround(e.Y)
		if rounded && !left && !right && isUntyped(w.typeOf(e.X)) && isUntyped(w.typeOf(e.Y)) {
			w.cast(e.X, w.library.Int())
			return true
		}
		return left || right
	}
	return false
}

func (w *widener) foldFloat(literal *ast.BasicLit) {
	text := strings.ToLower(strings.ReplaceAll(literal.Value, "_", ""))
	if exponent, _ := strconv.Atoi(text[strings.LastIndexAny(text, "ep")+1:]); exponent > maxExponent {
		w.fail(literal, "the exponent of %s is above the limit of %d; use pow", literal.Value, maxExponent)
	} else if r, ok := new(big.Rat).SetString(text); ok && r.IsInt() {
		w.fold(literal, constant.Make(r.Num()))
	} else {
		w.fail(literal, "%s is not an integer", literal.Value)
	}
}
