package ssa

import (
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

func (b *Builder) simplify() {
	f := b.f
	f.prune()
	if b.speculative {
		b.dissolveObjects()
	}
	for _, block := range f.Blocks {
		block.skipIfEmpty()
	}
	for _, block := range f.Blocks {
		block.threadConstants()
	}
	for _, block := range slices.Backward(f.Blocks) {
		b.convertBranch(block)
	}
	f.removeUnreachable()
	f.removeTrivialPhis()
	for _, block := range f.Blocks {
		if block.Exit == Branch {
			block.Cond, block.Operands[0], block.Operands[1] = comparison(block.Cond, block.Operands[0], block.Operands[1])
		}
	}
	f.removeDeadValues()
	b.keepPrivateObjects()
	f.spreadCold()
}

func (f *Func) prune() {
	f.removeUnreachable()
	f.removeTrivialPhis()
	f.removeDeadValues()
}

func (b *Block) removePred(pred *Block) {
	i := b.PredIndex(pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// bypass leads the edge from pred to b on to b's successor to, if that makes no double edge.
func (b *Block) bypass(pred, to *Block) {
	if slices.Contains(pred.Succs, to) {
		return
	}
	for _, phi := range to.Phis {
		phi.Args = append(phi.Args, phi.Args[to.PredIndex(b)])
	}
	to.Preds, pred.Succs[slices.Index(pred.Succs, b)] = append(to.Preds, pred), to
	b.removePred(pred)
}

func (f *Func) removeUnreachable() {
	reached := make([]bool, len(f.Blocks))
	reached[0] = true
	for queue := f.Blocks[:1:1]; len(queue) > 0; queue = queue[1:] {
		for _, succ := range queue[0].Succs {
			if !reached[succ.Index] {
				reached[succ.Index], queue = true, append(queue, succ)
			}
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool {
		if !reached[b.Index] {
			for _, succ := range b.Succs {
				succ.removePred(b)
			}
		}
		return !reached[b.Index]
	})
	for i, b := range f.Blocks {
		b.Index = i
	}
}

func resolve(args []*Value) {
	for i := range args {
		for args[i].replacement != nil {
			args[i] = args[i].replacement
		}
	}
}

// removeTrivialPhis replaces each phi that has only one argument other than itself.
func (f *Func) removeTrivialPhis() {
	for again := true; again; {
		again = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				resolve(phi.Args)
				var only *Value
				for _, x := range phi.Args {
					if x != phi && x != only && only != nil {
						return false
					} else if x != phi {
						only = x
					}
				}
				phi.replacement, again = only, true
				return true
			})
		}
	}
	f.applyReplacements()
}

func (f *Func) applyReplacements() {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			resolve(v.Args)
		}
		resolve(b.Operands)
	}
}

// removeDeadValues also counts the uses of the rest.
func (f *Func) removeDeadValues() {
	for _, b := range f.Blocks {
		for _, v := range b.Phis {
			v.uses = 0
		}
		for _, v := range b.Values {
			v.uses = 0
		}
	}
	var pending []*Value
	use := func(args []*Value) {
		for _, x := range args {
			if x.uses++; x.uses == 1 && x.Op < Checked {
				pending = append(pending, x)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op >= Checked {
				use(v.Args)
			}
		}
		for use(b.Operands); len(pending) > 0; {
			v := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			use(v.Args)
		}
	}
	dead := func(v *Value) bool { return v.uses == 0 && v.Op < Checked }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, dead), slices.DeleteFunc(b.Values, dead)
	}
}

// skipIfEmpty leads the edges to a block that only jumps to where it jumps.
func (b *Block) skipIfEmpty() {
	if b.Exit != Jump || len(b.Values)+len(b.Phis) > 0 || b.Succs[0] == b || b.Index == 0 {
		return
	}
	for _, pred := range append(make([]*Block, 0, 8), b.Preds...) { // a copy, as they change
		b.bypass(pred, b.Succs[0])
	}
	if len(b.Preds) == 0 {
		b.Succs[0].removePred(b)
		b.Exit, b.Succs = Unreachable, nil
	}
}

// threadConstants leads an edge past a block that only tests a phi, if the edge gives that a constant.
// That is what an inlined predicate leaves.
func (b *Block) threadConstants() {
	if b.Exit != Branch || b.loop || len(b.Values) > 0 || len(b.Phis) != 1 || b.Cond.IsFloat() {
		return
	}
	phi, y := b.Phis[0], b.Operands[1]
	if b.Operands[0] != phi || phi.uses != 1 || y.Op != Const {
		return
	}
	for i := len(b.Preds) - 1; i >= 0; i-- {
		if x := phi.Args[i]; x.Op == Const && b.Cond.Holds(x.N, y.N) {
			b.bypass(b.Preds[i], b.Succs[0])
		} else if x.Op == Const {
			b.bypass(b.Preds[i], b.Succs[1])
		}
	}
}

// mostSpeculated bounds the values that run although their branch is not taken, and the selects that replace a branch.
const mostSpeculated = 2

// convertBranch replaces a branch between two short arms by selects, which cannot be mispredicted.
//
//	if x > best { best = x }   →   best = select(x > best, x, best)
//	if p { count++ }           →   count += select(p, 1, 0)
func (b *Builder) convertBranch(head *Block) {
	if head.Exit != Branch || head.Cond.IsFloat() || len(head.Preds) == 0 && head.Index > 0 {
		return
	}
	// Each side's edge into the join comes from its arm, or from head if it has none.
	var from, joins [2]*Block
	for i, succ := range head.Succs {
		if from[i], joins[i] = head, succ; len(succ.Preds) == 1 && succ.Exit == Jump && !succ.Cold && len(succ.Phis) == 0 {
			from[i], joins[i] = succ, succ.Succs[0]
		}
	}
	join := joins[0]
	if join != joins[1] {
		return
	}
	sides := [2]int{join.PredIndex(from[0]), join.PredIndex(from[1])}
	differing := slices.DeleteFunc(slices.Clone(join.Phis), func(phi *Value) bool { return phi.Args[sides[0]] == phi.Args[sides[1]] })
	if len(differing) > mostSpeculated || slices.ContainsFunc(differing, func(phi *Value) bool { return phi.Class == Float }) {
		return
	}
	var speculated []*Value
	var counter *Value // a checked sum, which can add 0 instead
	for i, arm := range from {
		if arm == head {
			continue
		}
		for _, v := range arm.Values {
			switch {
			case v.Op == Extend || v.Op == Binary && v.Machine <= machine.ShiftRightSigned || v.Op == Select && v.Class == Scalar:
				speculated = append(speculated, v)
			case v.Op == Checked && v.Machine != machine.Mul && counter == nil && v.uses == 1 && slices.ContainsFunc(differing, func(phi *Value) bool {
				return phi.Args[sides[i]] == v && phi.Args[sides[1-i]] == v.Args[0]
			}):
				counter = v
			default:
				return
			}
		}
	}
	if len(speculated) > mostSpeculated {
		return
	}
	b.Block = head
	b.speculate(speculated...)
	choose := func(ifTrue, ifFalse *Value) *Value {
		return b.Select(head.Cond, head.Operands[0], head.Operands[1], ifTrue, ifFalse)
	}
	for _, phi := range differing {
		chosen := counter
		switch counter {
		case phi.Args[sides[0]]:
			counter.Args[1] = choose(counter.Args[1], b.Int(0))
		case phi.Args[sides[1]]:
			counter.Args[1] = choose(b.Int(0), counter.Args[1])
		default:
			chosen = choose(phi.Args[sides[0]], phi.Args[sides[1]])
		}
		if phi.Args[sides[0]] = chosen; chosen == counter {
			b.speculate(counter)
		}
	}
	join.Preds[sides[0]] = nil
	join.removePred(from[1])
	join.Preds[join.PredIndex(nil)] = head
	for _, arm := range from {
		if arm != head {
			arm.Preds, arm.Succs, arm.Values, arm.Exit = nil, nil, nil, Unreachable
		}
	}
	head.Exit, head.Succs, head.Operands = Jump, []*Block{join}, nil
}

// speculate moves values to the end of the present block.
func (b *Builder) speculate(values ...*Value) {
	for _, v := range values {
		v.Block, b.Block.Values = b.Block, append(b.Block.Values, v)
	}
}

// spreadCold marks the blocks that only cold ones lead to.
func (f *Func) spreadCold() {
	f.Blocks[0].Cold = false
	for _, b := range f.Blocks[1:] {
		b.Cold = b.Cold || !slices.ContainsFunc(b.Preds, func(pred *Block) bool { return !pred.Cold })
	}
}
