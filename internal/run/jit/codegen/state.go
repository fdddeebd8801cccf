package codegen

import (
	"math"
	"math/bits"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// A state says where the values are. A live value that is in no register is in its home, or else is floating.
type state struct {
	// holder has one more than the ID of the value in each register, or 0.
	holder [machine.Regs]int32
	// used has a bit for each register that holds a value, and dirty for each whose value is not in its home.
	used, dirty uint64
	// ready is set once makeReady has run. Until then no pointer is in its home.
	ready bool
}

// regs returns the registers in a set of bits.
func regs(set uint64) func(func(machine.Reg) bool) {
	return func(yield func(machine.Reg) bool) {
		for ; set != 0 && yield(machine.Reg(bits.TrailingZeros64(set))); set &= set - 1 {
		}
	}
}

// find returns the register that holds v, or NoReg.
func (s *state) find(v *ssa.Value) machine.Reg {
	for r := range regs(s.used) {
		if s.holder[r] == v.ID+1 {
			return r
		}
	}
	return machine.NoReg
}

func (s *state) isFree(r machine.Reg) bool  { return s.used&(1<<r) == 0 }
func (s *state) isDirty(r machine.Reg) bool { return s.dirty&(1<<r) != 0 }

func (s *state) put(r machine.Reg, v *ssa.Value, dirty bool) {
	s.free(r)
	if s.holder[r], s.used = v.ID+1, s.used|1<<r; dirty {
		s.dirty |= 1 << r
	}
}

func (s *state) free(r machine.Reg) {
	s.holder[r], s.used, s.dirty = 0, s.used&^(1<<r), s.dirty&^(1<<r)
}

// find, put and resume keep track of the latest register of each value, so that the present state needs no search.

func (g *generator) find(v *ssa.Value) machine.Reg {
	if r := g.latest[v.ID]; g.holder[r] == v.ID+1 {
		return r
	}
	return machine.NoReg
}

func (g *generator) put(r machine.Reg, v *ssa.Value, dirty bool) {
	g.latest[v.ID] = r
	g.state.put(r, v, dirty)
}

func (g *generator) resume(s *state) {
	g.state = *s
	for r := range regs(s.used) {
		g.latest[s.holder[r]-1] = r
	}
}

func (g *generator) held(s *state, r machine.Reg) *ssa.Value { return g.values[s.holder[r]-1] }

func (g *generator) registersFor(v *ssa.Value) []machine.Reg {
	if v.Class == ssa.Float {
		return g.arch.Floating
	}
	return g.arch.General
}

// freeRegister returns one that s has free for v, or NoReg.
func (g *generator) freeRegister(s *state, v *ssa.Value, avoid uint64) machine.Reg {
	for _, r := range g.registersFor(v) {
		if (s.used|avoid)&(1<<r) == 0 {
			return r
		}
	}
	return machine.NoReg
}

func (g *generator) findLastUses(b *ssa.Block) {
	position := g.starts[b.Index]
	for r := range regs(g.used) {
		g.lastUse[g.holder[r]-1] = position
	}
	for _, v := range b.Values {
		position++
		g.lastUse[v.ID] = position
		for _, x := range v.Args {
			g.lastUse[x.ID] = position
		}
	}
	for _, x := range b.Operands {
		g.lastUse[x.ID] = position + 1
	}
	for _, succ := range b.Succs {
		for _, id := range g.liveIn.of(succ.Index) {
			g.lastUse[id] = math.MaxInt32
		}
		for _, phi := range succ.Phis {
			g.lastUse[phi.Args[succ.PredIndex(b)].ID] = math.MaxInt32
		}
	}
}

// dies reports whether the present value is the last that needs x in a register.
func (g *generator) dies(x *ssa.Value) bool {
	if x.IsFloating() {
		return g.distance(x, g.block, g.position+1) >= math.MaxInt32-1
	}
	return g.lastUse[x.ID] <= g.position
}

// release frees the registers of those values that die here. They stay pinned.
func (g *generator) release(values ...*ssa.Value) {
	for _, x := range values {
		if r := g.find(x); r != machine.NoReg && g.dies(x) {
			g.free(r)
		}
	}
}

// spill puts the value of a register in its home, if it is not there.
func (g *generator) spill(r machine.Reg) {
	if !g.isDirty(r) {
		return
	}
	v := g.held(&g.state, r)
	if v.Class == ssa.Pointer {
		g.makeReady()
	}
	g.a.Store(machine.Word, g.home(v), machine.In(r))
	g.dirty &^= 1 << r
}

// allocate returns a register for v that is not pinned, and pins it. If none is
// free, it evicts the value that is needed last.
func (g *generator) allocate(v *ssa.Value) machine.Reg {
	r := g.wanted(v)
	if r == machine.NoReg || (g.used|g.pinned)&(1<<r) != 0 {
		r = g.freeRegister(&g.state, v, g.pinned)
	}
	if r == machine.NoReg {
		furthest := int32(-1)
		for _, candidate := range g.registersFor(v) {
			if g.pinned&(1<<candidate) != 0 {
				continue
			}
			if d := g.distance(g.held(&g.state, candidate), g.block, g.position); d > furthest {
				r, furthest = candidate, d
			}
		}
		g.spill(r)
		g.free(r)
	}
	g.pinned |= 1 << r
	return r
}

// wanted returns the register of a phi that v flows into, or NoReg.
func (g *generator) wanted(v *ssa.Value) machine.Reg {
	for range 3 {
		if v = g.phis[v.ID]; v == nil {
			break
		} else if s := g.entries[v.Block.Index]; s != nil {
			return s.find(v)
		}
	}
	return machine.NoReg
}

// inRegister returns a pinned register that holds x.
func (g *generator) inRegister(x *ssa.Value) machine.Reg {
	r := g.find(x)
	if r == machine.NoReg {
		r = g.allocate(x)
		g.fetch(r, g.sourceOf(x))
		g.put(r, x, false)
	}
	g.pinned |= 1 << r
	return r
}

// isImmediate reports whether x is a constant that an instruction can usually hold.
func isImmediate(x *ssa.Value) bool {
	return x.Op == ssa.Const && x.Class != ssa.Float && x.N == int64(int32(x.N))
}

// operand is inRegister, but for a small constant.
func (g *generator) operand(x *ssa.Value) machine.Operand {
	if isImmediate(x) {
		return machine.Constant(x.N)
	}
	return machine.In(g.inRegister(x))
}

// define returns the register for the result v. It may be that of one of reusable, if that dies here.
func (g *generator) define(v *ssa.Value, reusable ...*ssa.Value) machine.Reg {
	chosen, wanted := machine.NoReg, g.wanted(v)
	for _, x := range reusable {
		if r := g.find(x); r != machine.NoReg && g.dies(x) && r.IsFloat() == (v.Class == ssa.Float) && (chosen == machine.NoReg || r == wanted) {
			chosen = r
		}
	}
	if chosen == machine.NoReg {
		chosen = g.allocate(v)
	}
	g.put(chosen, v, true)
	return chosen
}

// memory returns the address that args and v's fields give.
func (g *generator) memory(v *ssa.Value, args []*ssa.Value) machine.Memory {
	m := machine.Memory{Index: machine.NoReg, Shift: v.Shift, Offset: int32(v.N)}
	if base := args[0]; base.Op == ssa.AreaAddress {
		m.Base, m.Offset = g.arch.SP, m.Offset+int32(g.frame.areas[base.Area])
	} else {
		m.Base = g.inRegister(base)
	}
	if len(args) > 1 {
		m.Index = g.inRegister(args[1])
	}
	return m
}
