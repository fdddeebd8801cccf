package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// Signed arithmetic in the user's code reports when it wraps, but for the idioms
// that wrap on purpose. An expression is marked before its operands are lowered.
//
//	(seed*a + c) & mask     only the low bits are used: unchecked
//	uint32(h*31 + c)        so too under an unsigned or narrowing conversion
//	x ^= x << 13            a pattern of bits: only the count is checked
//	a * b % m               checked: this is the commonest real mistake

// overflowOf returns the check for an operation on type t. E is its expression, or what a statement updates.
func (f *function) overflowOf(e ast.Expr, op token.Token, t types.Type) ir.Overflow {
	canWrap := op == token.ADD || op == token.SUB || op == token.MUL || op == token.QUO || op == token.SHL
	if !canWrap || f.role != ir.User || f.foreign || !is(t, types.IsInteger) || is(t, types.IsUnsigned) {
		return ir.Unchecked
	}
	if lesser, ok := f.wrapping[e]; ok {
		return lesser
	}
	return ir.Checked
}

// markOperands notes what the operator op means for the arithmetic in its operands.
func (f *function) markOperands(op token.Token, operands ...ast.Expr) {
	for _, e := range operands {
		shift, isShift := ast.Unparen(e).(*ast.BinaryExpr)
		isShift = isShift && shift.Op == token.SHL
		switch {
		case isShift && (op == token.AND || op == token.OR || op == token.XOR || op == token.AND_NOT):
			if _, marked := f.wrapping[shift]; !marked {
				f.wrapping[shift] = ir.CountChecked
			}
		case op == token.AND:
			f.markLowBits(e)
		}
	}
}

// markLowBits notes that only the low bits of e are used, which wrapping leaves right.
func (f *function) markLowBits(e ast.Expr) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.SUB || e.Op == token.XOR {
			f.wrapping[e] = ir.Unchecked
			f.markLowBits(e.X)
		}
	case *ast.BinaryExpr:
		switch e.Op {
		case token.ADD, token.SUB, token.MUL, token.XOR, token.OR:
			f.wrapping[e] = ir.Unchecked
			f.markLowBits(e.X)
			f.markLowBits(e.Y)
		case token.SHL:
			f.wrapping[e] = ir.Unchecked
			f.markLowBits(e.X)
		}
	}
}

// markConverted notes that e is converted to t.
func (f *function) markConverted(e ast.Expr, t types.Type) {
	from := f.typeOfExpr(e)
	if is(from, types.IsInteger) && is(t, types.IsInteger) && (is(t, types.IsUnsigned) || f.typeOf(t).Size() < f.typeOf(from).Size()) {
		f.markLowBits(e)
	}
}

// markMasked notes that s sets a variable which the next statement masks, as in "h = h*31 + c; h &= mask".
func (f *function) markMasked(s, next ast.Stmt) {
	assignment, ok := s.(*ast.AssignStmt)
	mask, isMask := next.(*ast.AssignStmt)
	if !ok || !isMask || mask.Tok != token.AND_ASSIGN || len(assignment.Lhs) != 1 {
		return
	}
	set, _ := assignment.Lhs[0].(*ast.Ident)
	masked, _ := mask.Lhs[0].(*ast.Ident)
	if set == nil || masked == nil || f.info.ObjectOf(set) != f.info.ObjectOf(masked) {
		return
	}
	switch assignment.Tok {
	case token.ASSIGN, token.DEFINE, token.ADD_ASSIGN, token.SUB_ASSIGN, token.MUL_ASSIGN:
		f.wrapping[set] = ir.Unchecked
		f.markLowBits(assignment.Rhs[0])
	}
}
