package codegen

import (
	"cmp"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

func (g *generator) exit(b, next *ssa.Block) {
	switch b.Exit {
	case ssa.Unreachable:
		g.a.Trap()
	case ssa.Return:
		g.pass(b.Operands, g.f.Results, g.frame.incoming())
		g.a.Leave(g.frame.size())
		g.a.Return()
	case ssa.Jump:
		g.follow(b, b.Succs[0], next)
	case ssa.Branch:
		c, taken, other := b.Cond, b.Succs[0], b.Succs[1]
		if taken == next || other.Cold && !taken.Cold {
			c, taken, other = c.Not(), other, taken
		}
		x, y := g.inRegister(b.Operands[0]), g.operand(b.Operands[1])
		target := g.labels[taken.Index]
		if moves := g.edge(b, taken); len(moves) > 0 || g.entries[taken.Index].ready && !g.ready {
			target = g.stub(func() { g.follow(b, taken, nil) })
		}
		g.a.JumpIf(c, x, y, target)
		g.follow(b, other, next)
	}
}

// follow goes along an edge. Next is the block whose code comes next, if any.
func (g *generator) follow(from, to, next *ssa.Block) {
	moves := g.edge(from, to)
	if g.entries[to.Index].ready {
		g.makeReady()
	}
	g.moveAll(moves)
	if to != next {
		g.a.Jump(g.labels[to.Index])
	}
}

// edge returns the moves that give to its state. The first edge to a block chooses that state.
// They are good until the next call.
func (g *generator) edge(from, to *ssa.Block) (moves []move) {
	if g.entries[to.Index] == nil {
		g.entries[to.Index] = g.entryState(from, to)
	}
	target, moves := g.entries[to.Index], g.moves[:0]
	for r := range regs(target.used) {
		if v := g.held(target, r); v.Block != to && g.holder[r] != target.holder[r] {
			moves = append(moves, move{inReg(r), g.sourceOf(v)})
		}
	}
	for r := range regs(g.dirty) {
		v := g.held(&g.state, r)
		if there := target.find(v); (there == machine.NoReg || !target.isDirty(there)) && g.isLiveIn(v, to) {
			moves = append(moves, move{inHome(v), inReg(r)})
		}
	}
	for _, phi := range to.Phis {
		place, x := inHome(phi), phi.Args[to.PredIndex(from)]
		if r := target.find(phi); r != machine.NoReg {
			place = inReg(r)
		}
		if from := g.sourceOf(x); from != place {
			moves = append(moves, move{place, from})
		}
	}
	g.moves = moves
	return moves
}

// entryState chooses the state in which b starts: as near as may be to the present one, at the end of pred.
func (g *generator) entryState(pred, b *ssa.Block) *state {
	s, l := &g.states[b.Index], g.loops[b.Index]
	if g.final { // both passes go the same way
		return s
	}
	*s = g.state
	var keep []*ssa.Value // in registers, if b is a loop's head
	isHead := l != nil && l.head == b
	if isHead {
		keep = g.hottest(l)
	}
	for r := range regs(s.used) {
		switch v := g.held(s, r); {
		case isHead && !slices.Contains(keep, v), !v.IsFloating() && !g.isLiveIn(v, b):
			s.free(r)
		case v.IsFloating() && !isHead && len(b.Preds) > 1 && !g.isKeptByLoop(v, l):
			s.free(r)
		case isHead && (l.calls || !l.innermost): // spill it once, and not on each turn
			s.dirty &^= 1 << r
		}
	}
	phis := b.Phis
	if isHead {
		phis = slices.DeleteFunc(slices.Clone(phis), func(phi *ssa.Value) bool { return !slices.Contains(keep, phi) })
	}
	// A phi takes its argument's register if it can, and then any.
	var rest []*ssa.Value
	for _, phi := range phis {
		r := machine.NoReg
		if pred != nil {
			r = g.find(phi.Args[b.PredIndex(pred)])
		}
		if wanted := g.wanted(phi); !isHead && wanted != machine.NoReg && s.isFree(wanted) {
			r = wanted
		}
		if r != machine.NoReg && s.isFree(r) {
			s.put(r, phi, true)
		} else {
			rest = append(rest, phi)
		}
	}
	for _, v := range slices.Concat(rest, keep) {
		if r := g.freeRegister(s, v, 0); r != machine.NoReg && s.find(v) == machine.NoReg {
			s.put(r, v, v.Block == b)
		}
	}
	inHome := func(v *ssa.Value) bool {
		r := s.find(v)
		return v.Class == ssa.Pointer && (r == machine.NoReg || !s.isDirty(r))
	}
	s.ready = s.ready || isHead && l.calls || slices.ContainsFunc(b.Phis, inHome) ||
		slices.ContainsFunc(g.liveIn.of(b.Index), func(id int32) bool { return inHome(g.values[id]) })
	return s
}

func (g *generator) isKeptByLoop(v *ssa.Value, l *loop) bool {
	return l != nil && g.entries[l.head.Index] != nil && g.entries[l.head.Index].find(v) != machine.NoReg
}

// spareRegisters are left free at a loop's head, for its temporaries.
const spareRegisters = 3

// hottest returns the values that should be in registers at the head of l.
func (g *generator) hottest(l *loop) (values []*ssa.Value) {
	weights := map[*ssa.Value]int{}
	count := func(weight int, args ...*ssa.Value) {
		for _, x := range args {
			switch {
			case x.Block == l.head && x.Op == ssa.Phi:
			case l.alwaysCalls: // it would only be lost there
				continue
			case x.Op == ssa.Const && !isImmediate(x) && l.innermost:
			case x.IsFloating() || !g.isLiveIn(x, l.head):
				continue
			}
			if weights[x] == 0 {
				values = append(values, x)
			}
			if weights[x] += weight; x.Op != ssa.Const { // which is cheap to make again
				weights[x] += weight
			}
		}
	}
	count(1, l.head.Phis...)
	for _, b := range g.f.Blocks[l.head.Index : l.last+1] {
		if b.Cold || g.loops[b.Index] != l { // an inner loop makes its own choice
			continue
		}
		for _, v := range b.Values {
			count(1, registerArgs(v)...)
		}
		count(1, b.Operands...)
	}
	for _, phi := range l.head.Phis {
		weights[phi] *= 2 // it is written too
	}
	slices.SortStableFunc(values, func(x, y *ssa.Value) int { return cmp.Compare(weights[y], weights[x]) })
	general, floating := len(g.arch.General)-spareRegisters, len(g.arch.Floating)-spareRegisters
	return slices.DeleteFunc(values, func(v *ssa.Value) bool {
		left := &general
		if v.Class == ssa.Float {
			left = &floating
		}
		*left--
		return *left < 0
	})
}

// registerArgs returns the arguments that v needs in registers.
func registerArgs(v *ssa.Value) []*ssa.Value {
	switch v.Op {
	case ssa.Trap, ssa.Report:
		return v.Args[:2]
	case ssa.Call, ssa.KeepAlive:
		return nil
	}
	return v.Args
}
