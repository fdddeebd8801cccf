package codegen

import (
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// A source is where a word comes from: a register, else a home, else an address, else the constant n.
// A source without the last two is also a destination.
type source struct {
	reg     machine.Reg
	home    *ssa.Value
	address *machine.Memory
	n       int64
}

func inReg(r machine.Reg) source { return source{reg: r} }
func inHome(v *ssa.Value) source { return source{reg: machine.NoReg, home: v} }

func (g *generator) sourceOf(x *ssa.Value) source {
	switch r := g.find(x); {
	case r != machine.NoReg:
		return inReg(r)
	case x.Op == ssa.Const:
		return source{reg: r, n: x.N}
	case x.Op == ssa.AreaAddress:
		return source{reg: r, address: new(machine.At(g.arch.SP, g.frame.areas[x.Area]))}
	}
	return inHome(x)
}

func (g *generator) fetch(dst machine.Reg, from source) {
	switch {
	case from.reg != machine.NoReg:
		g.a.Move(dst, from.reg)
	case from.home != nil:
		g.a.Load(machine.Word, dst, g.home(from.home))
	case from.address != nil:
		g.a.Address(dst, *from.address)
	default:
		g.a.Constant(dst, from.n)
	}
}

// deposit may use the first of the temps, and for a constant the second.
func (g *generator) deposit(w machine.Width, to machine.Memory, from source) {
	operand := machine.Operand{Reg: from.reg, N: from.n}
	if from.home != nil || from.address != nil {
		g.fetch(g.arch.Temps[0], from)
		operand = machine.In(g.arch.Temps[0])
	}
	g.a.Store(w, to, operand)
}

type move struct{ to, from source }

// moveAll makes all the moves as if at once. The temps may be sources or destinations
// only if no destination is a home, and no source is a float's constant.
func (g *generator) moveAll(moves []move) {
	perform := func(m move) {
		if m.to.home != nil {
			g.deposit(machine.Word, g.home(m.to.home), m.from)
		} else {
			g.fetch(m.to.reg, m.from)
		}
	}
	if !g.final { // only the homes matter yet
		for _, m := range moves {
			if m.to.home != nil || m.from.home != nil {
				perform(m)
			}
		}
		return
	}
	constants := make([]move, 0, 8)
	moves = slices.DeleteFunc(moves, func(m move) bool {
		if m.from.reg == machine.NoReg && m.from.home == nil && m.from.address == nil {
			constants = append(constants, m)
			return true
		}
		return m.to == m.from
	})
	reads := func(m move, place source) bool {
		if a := m.from.address; a != nil {
			return place.home == nil && (place.reg == a.Base || place.reg == a.Index)
		}
		return m.from == place
	}
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other != m && reads(other, m.to) })
		})
		if i >= 0 {
			perform(moves[i])
			moves = slices.Delete(moves, i, i+1)
			continue
		}
		// Only cycles are left.
		m := &moves[0]
		if m.to.home != nil || m.from.home != nil {
			g.fetch(g.arch.Temps[1], m.from)
			m.from = inReg(g.arch.Temps[1])
			continue
		}
		to, from := m.to, m.from
		g.a.Swap(to.reg, from.reg)
		for i := range moves {
			switch moves[i].from {
			case to:
				moves[i].from = from
			case from:
				moves[i].from = to
			}
		}
		moves = slices.DeleteFunc(moves, func(m move) bool { return m.to == m.from })
	}
	for _, m := range constants {
		perform(m)
	}
}
