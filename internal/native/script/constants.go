package script

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"strconv"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/exact"
)

// constant writes c as a value of type t.
func (e *emitter) constant(c constant.Value, t types.Type) string {
	basic, isBasic := t.Underlying().(*types.Basic)
	switch {
	case check.IsInt(t):
		return e.intConstant(c)
	case e.generics.isRelaxed(t):
		return e.host("Convert") + "[" + e.spell(t) + "](" + e.intConstant(c) + ")"
	case isBasic && basic.Kind() == types.UntypedRune:
		return `('\x00' + ` + literal(c) + ")"
	case isBasic && basic.Kind() == types.UntypedFloat:
		return literal(constant.ToFloat(c))
	case isBasic && basic.Info()&types.IsUntyped != 0, !isBasic && !isTypeParam(t):
		return literal(c)
	}
	return e.spell(t) + "(" + literal(c) + ")"
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// literal writes c exactly, as an untyped constant.
func literal(c constant.Value) string {
	switch c.Kind() {
	case constant.String:
		return strconv.QuoteToASCII(constant.StringVal(c))
	case constant.Float:
		if numerator := constant.Num(c); numerator.Kind() == constant.Int {
			return fmt.Sprintf("(%s.0/%s.0)", numerator.ExactString(), constant.Denom(c).ExactString())
		}
	case constant.Complex:
		return "complex(" + literal(constant.Real(c)) + ", " + literal(constant.Imag(c)) + ")"
	}
	return c.ExactString()
}

func (e *emitter) intConstant(c constant.Value) string {
	c = constant.ToInt(c)
	if n, small := constant.Int64Val(c); small {
		return fmt.Sprintf("%s(%d)", e.exact("FromInt64"), n)
	}
	if constant.BitLen(c) > exact.MaxBits {
		panic(check.Problems{{Position: e.checker.Position(e.pos), Message: fmt.Sprintf("this constant has more than %d bits, the limit of an Int", exact.MaxBits)}})
	}
	digits := fmt.Sprintf("%#x", constant.Val(c))
	if e.big[digits] == "" {
		e.big[digits] = e.fresh("constant")
	}
	return e.big[digits]
}

// constantOf returns the value of x, or nil.
func (e *emitter) constantOf(x ast.Expr) constant.Value { return e.info.Types[x].Value }
