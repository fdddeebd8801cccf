package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// The body of a range over a function becomes the yield function. It shares a
// state variable with the function around it, which says whether it may be
// called, and after the loop, where it was trying to go.
const (
	loopReady = iota
	loopInBody
	loopExhausted
	loopBroken
	loopExits // and on, one for each of funcLoop.exits
)

type funcLoop struct {
	body   *ast.BlockStmt
	state  value
	result value
	// exits lower, in the function around, the jumps that leave the body.
	exits []func()
}

// leaveLoop ends the loop whose body is f; the function around it then does then.
func (f *function) leaveLoop(then func()) {
	f.finishIteration(loopExits + len(f.loop.exits))
	f.loop.exits = append(f.loop.exits, then)
}

func (f *function) finishIteration(state int) {
	f.b.Move(f.loop.state.slot, f.integer(state, intType).slot)
	f.b.Move(f.loop.result.slot, f.boolean(state == loopReady, f.loop.result.typ).slot)
	f.b.Jump(f.exit)
}

// faultIn lowers "if state == n { panic }".
func (f *function) faultIn(state value, n int, text string) {
	f.unless(state, token.NEQ, f.integer(n, intType), func() { f.b.Fault("runtime error: range function " + text) })
}

func (f *function) rangeOverFunc(s *ast.RangeStmt, label types.Object) {
	iterator := f.evaluate(s.X, ir.None)
	yield := iterator.typ.Underlying().(*types.Signature).Params().At(0).Type().Underlying().(*types.Signature)
	state := f.fresh(intType)
	f.b.Pos = s.Range
	g := f.inner(f.name, f.role)
	defer locate(&g.b.Pos)
	g.loop = &funcLoop{body: s.Body, state: value{g.capture(state.slot), intType}}
	g.loopBody(s, label, yield)

	f.b.CallValue(iterator.slot, []ir.Slot{f.closure(g, yield).slot}, nil)
	f.faultIn(state, loopInBody, "recovered a loop body panic and did not resume panicking")
	final := f.copyOf(state)
	f.b.Move(state.slot, f.integer(loopExhausted, intType).slot)
	for i, exit := range g.loop.exits {
		f.unless(final, token.NEQ, f.integer(loopExits+i, intType), exit)
	}
}

func (f *function) loopBody(s *ast.RangeStmt, label types.Object, yield *types.Signature) {
	params := make([]value, 2)
	for i := range yield.Params().Len() {
		t := yield.Params().At(i).Type()
		params[i] = value{f.b.Param(f.typeOf(t)), t}
	}
	result := yield.Results().At(0).Type()
	f.loop.result = value{f.b.Local(f.typeOf(result)), result}
	f.b.Result(f.loop.result.slot)

	state := f.loop.state
	f.unless(state, token.EQL, f.zero(intType), func() {
		f.faultIn(state, loopInBody, "continued iteration after loop body panic")
		f.faultIn(state, loopExhausted, "continued iteration after whole loop exit")
		f.b.Fault("runtime error: range function continued iteration after function for loop body returned false")
	})
	f.b.Move(state.slot, f.integer(loopInBody, intType).slot)
	f.setLoopVariables(s, given(params[0]), given(params[1]))
	loop := target{label: label, isLoop: true, end: f.b.NewLabel(), next: f.b.NewLabel()}
	f.within(loop, func() { f.statement(s.Body) })
	f.b.Mark(loop.next)
	f.finishIteration(loopReady)
	f.b.Mark(loop.end)
	f.finishIteration(loopBroken)
	f.b.Mark(f.exit)
}
