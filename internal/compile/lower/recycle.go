package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// A loop on large Ints reuses their storage, if no Int can outlive an iteration
// but in the variables that the loop assigns:
//
//	for … {             var r *exact.Recycler
//	    a, b = b, a+b   for … {
//	}                       if r == nil && a or b is large { r = new(exact.Recycler) }
//	                        if r != nil { r.Keep(a); r.Keep(b); r.Reclaim() }
//	                        a, b = b, r.Add(a, b), or the usual a+b while r is nil
//	                    }
type recycling struct {
	recycler value        // an unsafe.Pointer
	live     []*types.Var // between iterations
}

// recycleIn prepares for a for or range statement. Its result must be called at the statement's end.
func (f *function) recycleIn(loop ast.Stmt) (end func()) {
	if live := f.liveInts(loop); len(live) > 0 {
		f.recycling = &recycling{f.copyOf(f.zero(pointerType)), live}
	}
	return func() { f.recycling = nil }
}

// liveInts returns the variables through which an Int can pass from one iteration
// to the next. It returns nil if there may be another way, or nothing to gain.
func (f *function) liveInts(loop ast.Stmt) (live []*types.Var) {
	var repeated []ast.Node
	var iteration ast.Node // what is declared in it dies with the iteration
	switch loop := loop.(type) {
	case *ast.ForStmt:
		repeated, iteration = []ast.Node{loop.Cond, loop.Post, loop.Body}, loop.Body
	case *ast.RangeStmt:
		if t := f.typeOfExpr(loop.X); loop.Tok == token.ASSIGN || isA[*types.Chan](t) || isA[*types.Signature](t) {
			return nil
		}
		repeated, iteration = []ast.Node{loop.Body}, loop
	}

	local, escapes, gains := map[types.Object]bool{}, false, false
	for n := range ast.Preorder(iteration) {
		if id, ok := n.(*ast.Ident); ok && f.info.Defs[id] != nil {
			local[f.info.Defs[id]] = true
		} else if clause, ok := n.(*ast.CaseClause); ok {
			local[f.info.Implicits[clause]] = true
		}
	}
	assigned := func(e ast.Expr) {
		id, _ := ast.Unparen(e).(*ast.Ident)
		if isBlank(e) || id != nil && (f.info.ObjectOf(id) == nil || local[f.info.ObjectOf(id)]) { // a type switch's name has no object
			return
		}
		switch t := f.typeOfExpr(e); {
		case id == nil || !check.IsInt(t):
			escapes = escapes || !isPlain(t) || f.hasOtherKey(e)
		case !slices.Contains(live, f.info.Uses[id].(*types.Var)):
			live = append(live, f.info.Uses[id].(*types.Var))
		}
	}
	for _, root := range slices.DeleteFunc(repeated, func(n ast.Node) bool { return n == nil }) {
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			switch n := n.(type) {
			case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit, *ast.GoStmt, *ast.DeferStmt, *ast.SendStmt, *ast.SelectStmt:
				escapes = true
			case *ast.UnaryExpr:
				escapes = escapes || n.Op == token.ARROW
			case *ast.CallExpr:
				escapes = escapes || !f.info.Types[n.Fun].IsType() && !slices.Contains([]string{"len", "min", "max"}, f.builtinName(n))
			case *ast.IncDecStmt:
				assigned(n.X)
			case *ast.AssignStmt:
				for _, e := range n.Lhs {
					assigned(e)
				}
				gains = gains || n.Tok >= token.ADD_ASSIGN && n.Tok <= token.MUL_ASSIGN && check.IsInt(f.typeOfExpr(n.Lhs[0]))
			case *ast.BinaryExpr:
				gains = gains || recycled[n.Op] != nil && check.IsInt(f.typeOfExpr(n)) && !slices.ContainsFunc(stack, isRemainder)
			}
			return !escapes
		})
	}
	if escapes || !gains {
		return nil
	}
	return live
}

// isPlain reports whether t is one of Go's numbers, a string or a bool.
func isPlain(t types.Type) bool { return is(t, types.IsConstType) }

// hasOtherKey reports whether e is an entry of a map whose keys may hold an Int.
func (f *function) hasOtherKey(e ast.Expr) bool {
	index, ok := ast.Unparen(e).(*ast.IndexExpr)
	if !ok {
		return false
	}
	table, ok := f.typeOfExpr(index.X).Underlying().(*types.Map)
	return ok && !isPlain(table.Key())
}

func isRemainder(n ast.Node) bool {
	e, ok := n.(*ast.BinaryExpr)
	return ok && e.Op == token.REM
}

var recycled = map[token.Token]func(r unsafe.Pointer, x, y exact.Int) exact.Int{
	token.ADD: func(r unsafe.Pointer, x, y exact.Int) exact.Int { return (*exact.Recycler)(r).Add(x, y) },
	token.SUB: func(r unsafe.Pointer, x, y exact.Int) exact.Int { return (*exact.Recycler)(r).Sub(x, y) },
	token.MUL: func(r unsafe.Pointer, x, y exact.Int) exact.Int { return (*exact.Recycler)(r).Mul(x, y) },
}

// recyclerFor returns nil if allocating numbers like x is quicker than recycling them.
func recyclerFor(x exact.Int) unsafe.Pointer {
	if exact.BitLen(x) <= 256 {
		return nil
	}
	return unsafe.Pointer(new(exact.Recycler))
}

func keepInt(r unsafe.Pointer, x exact.Int) { (*exact.Recycler)(r).Keep(x) }

func reclaimInts(r unsafe.Pointer) {
	if steady.Shared() { // another goroutine may have peeked at a variable
		*(*exact.Recycler)(r) = exact.Recycler{}
	}
	(*exact.Recycler)(r).Reclaim()
}

// reclaim lowers the work at the head of the loop.
func (f *function) reclaim() {
	r := f.recycling
	if r == nil {
		return
	}
	idle, active, done := f.b.NewLabel(), f.b.NewLabel(), f.b.NewLabel()
	f.compare(r.recycler, token.EQL, f.zero(pointerType), idle, active)
	f.b.Mark(idle)
	for _, v := range r.live { // most are within int64, which takes no call to tell
		x, notAbove, beyond, next := f.variableOf(v), f.b.NewLabel(), f.b.NewLabel(), f.b.NewLabel()
		f.compare(x, token.GTR, f.constant(constant.MakeInt64(math.MaxInt64), x.typ), beyond, notAbove)
		f.b.Mark(notAbove)
		f.compare(x, token.LSS, f.constant(constant.MakeInt64(math.MinInt64), x.typ), beyond, next)
		f.b.Mark(beyond)
		f.apply("recycler", recyclerFor, r.recycler.slot, x.slot)
		f.compare(r.recycler, token.EQL, f.zero(pointerType), next, active)
		f.b.Mark(next)
	}
	f.b.Jump(done)
	f.b.Mark(active)
	for _, v := range r.live {
		f.apply("keep", keepInt, ir.None, r.recycler.slot, f.variableOf(v).slot)
	}
	f.apply("reclaim", reclaimInts, ir.None, r.recycler.slot)
	f.b.Mark(done)
}

// recycledOperation sets dst to x op y.
func (f *function) recycledOperation(dst, x value, op token.Token, y value) {
	if f.recycling == nil || recycled[op] == nil || !check.IsInt(x.typ) {
		f.exactOperation(dst, op, x, y)
		return
	}
	idle, active, done := f.b.NewLabel(), f.b.NewLabel(), f.b.NewLabel()
	f.compare(f.recycling.recycler, token.EQL, f.zero(pointerType), idle, active)
	f.b.Mark(active)
	f.apply("recycled "+op.String(), recycled[op], dst.slot, f.recycling.recycler.slot, x.slot, y.slot)
	f.b.Jump(done)
	f.b.Mark(idle)
	f.exactOperation(dst, op, x, y)
	f.b.Mark(done)
}
