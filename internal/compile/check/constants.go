package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
)

// go/types refuses untyped integers of over 512 bits, and go/constant rounds
// floats of over 4,096. Constants of type Int have neither limit, so larger ones
// are given that type.
const maxUntypedBits = 512

var (
	overflowsInt      = regexp.MustCompile(`\(untyped int constant[^)]*\) (as int value .*\(overflows\)|overflows int$)`)
	notAnInt          = regexp.MustCompile(`truncated to Int|to type Int$|as Int value`)
	overflowsConstant = regexp.MustCompile(`^constant .*overflow$|invalid shift count`)
)

func (d *draft) intConstant(e ast.Expr, value constant.Value) ast.Expr {
	text := types.ExprString(e)
	if len(text) > 20 {
		text = text[:17] + "..."
	}
	return d.inject(e.Pos(), text, func(name string) types.Object {
		return types.NewConst(token.NoPos, nil, name, d.library.Int(), value)
	})
}

// widenLiterals replaces the integer literals that go/types would refuse.
func (d *draft) widenLiterals() {
	edits := map[ast.Expr]ast.Expr{}
	for n := range ast.Preorder(d.file) {
		if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.INT && len(literal.Value) > maxUntypedBits/4 {
			if x, err := exact.Parse(literal.Value); err == nil && exact.BitLen(x) > maxUntypedBits {
				edits[literal] = d.intConstant(literal, constant.Make(x.Big()))
			}
		}
	}
	d.replace(edits)
}

// widenConstant keeps the constant expression e exact.
func (d *draft) widenConstant(edits map[ast.Expr]ast.Expr, e ast.Expr, failing map[token.Pos][]typeError) {
	wantedInt := func(failure typeError) bool { return failure.end == e.End() && notAnInt.MatchString(failure.message) }
	if d.isInt(e) || slices.ContainsFunc(failing[e.Pos()], wantedInt) {
		d.unround(edits, e)
	}
	operation, ok := e.(*ast.BinaryExpr)
	if !ok || d.info.Types[operation.X].Value == nil || edits[operation.X] != nil {
		return
	}
	if d.isInt(e) && operation.Op == token.QUO && d.equals(e, math.MinInt64) && d.equals(operation.Y, -1) {
		// go/constant divides these two as int64s, which wrap.
		edits[e] = d.intConstant(e, constant.UnaryOp(token.SUB, d.info.Types[operation.X].Value, 0))
		return
	}
	for _, failure := range append(failing[operation.OpPos], failing[operation.Y.Pos()]...) {
		if !overflowsConstant.MatchString(failure.message) {
			continue
		}
		x, count := constant.ToInt(d.info.Types[operation.X].Value), d.info.Types[operation.Y].Value
		switch {
		case x.Kind() != constant.Int || d.hasKind(operation.X, types.IsInteger):
		case failure.start == operation.OpPos:
			if !d.isInt(operation.X) {
				edits[operation.X] = d.toInt(operation.X)
			}
		case operation.Op != token.SHL && operation.Op != token.SHR || count == nil:
		default:
			if n, ok := constant.Uint64Val(constant.ToInt(count)); ok && n < exact.MaxBits/2 {
				edits[e] = d.intConstant(e, constant.Shift(x, operation.Op, uint(n)))
			} else {
				edits[operation.X] = call(d.intrinsic(e.Pos(), AtRunTime), operation.X)
			}
		}
	}
}

func (d *draft) equals(e ast.Expr, n int64) bool {
	value := d.info.Types[e].Value
	return value != nil && constant.Compare(value, token.EQL, constant.MakeInt64(n))
}

// unround finds the floats that were rounded on their way into an Int constant,
// such as 1e2000, and has them computed as integers.
func (d *draft) unround(edits map[ast.Expr]ast.Expr, e ast.Expr) (found bool) {
	value := d.info.Types[e].Value
	if value == nil {
		return false
	}
	_, rounded := constant.Val(value).(*big.Float)
	rounded = rounded || value.Kind() == constant.Int && constant.BitLen(value) >= 4096
	switch e := e.(type) {
	case *ast.ParenExpr:
		return d.unround(edits, e.X)
	case *ast.UnaryExpr:
		return d.unround(edits, e.X)
	case *ast.BasicLit:
		if rounded && e.Kind == token.FLOAT {
			if exactly := d.exactFloat(e); exactly != nil {
				edits[e] = exactly
			}
			return true
		}
	case *ast.Ident:
		if c, ok := d.info.Uses[e].(*types.Const); ok && rounded && c.Val().Kind() == constant.Float {
			d.fail(e, "constant %s is a float too large to be exact; declare it as an Int", e.Name)
		}
	case *ast.BinaryExpr:
		left, right := d.unround(edits, e.X), d.unround(edits, e.Y)
		if rounded && !left && !right && !d.isInt(e.X) && !d.isInt(e.Y) {
			edits[e.X] = d.toInt(e.X)
			return true
		}
		return left || right
	}
	return false
}

func (d *draft) exactFloat(literal *ast.BasicLit) ast.Expr {
	text := strings.ToLower(strings.ReplaceAll(literal.Value, "_", ""))
	exponent, _ := strconv.Atoi(text[strings.LastIndexAny(text, "ep")+1:])
	if exponent > maxExponent {
		d.fail(literal, "the exponent of %s is above the limit of %d; use pow", literal.Value, maxExponent)
		return nil
	}
	if r, ok := new(big.Rat).SetString(text); ok && r.IsInt() {
		return d.intConstant(literal, constant.Make(r.Num()))
	}
	d.fail(literal, "%s is not an integer", literal.Value)
	return nil
}

// maxExponent is the most that big.Rat reads.
const maxExponent = 1_000_000
