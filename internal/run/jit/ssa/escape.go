package ssa

import "github.com/bezout-lab/bezout/internal/run/jit/machine"

// An object is private if its address is only loaded from, stored to, compared, or lent
// to a helper. It never reaches a phi then, so it is dead by the time that its
// allocation runs again, and its memory can serve once more.

// Objects that are moved to the frame take at most largestPrivate bytes each, and mostPrivate in all.
const largestPrivate, mostPrivate = 256, 1024

// keepPrivateObjects moves private objects to the frame, or has their helpers reuse them.
func (b *Builder) keepPrivateObjects() {
	private := map[*Value]bool{} // by the Result of an allocation
	for _, block := range b.f.Blocks {
		for i, v := range block.Values {
			if v.Op == Result && v.N == 0 && block.Values[i-1].Callee.allocates() {
				private[v] = true
			}
		}
	}
	if len(private) == 0 {
		return
	}
	escape := func(args []*Value) {
		for _, x := range args {
			for x.Op == Address {
				x = x.Args[0]
			}
			delete(private, x)
		}
	}
	for _, block := range b.f.Blocks {
		for _, phi := range block.Phis {
			escape(phi.Args)
		}
		for _, v := range block.Values {
			switch {
			case v.Op == Store:
				escape(v.Args[:1])
			case v.Op == Select || v.Op == Trap:
				escape(v.Args[2:])
			case v.Op != Load && v.Op != Address && (v.Op != KeepAlive || v.N == 1) && (v.Op != Call || !v.Callee.Borrows):
				escape(v.Args)
			}
		}
		if block.Exit == Return {
			escape(block.Operands)
		}
	}
	budget := mostPrivate
	for _, block := range b.f.Blocks {
		values := block.Values
		b.Block, block.Values = block, b.List(len(values))[:0]
		for i := 0; i < len(values); i++ {
			v := values[i]
			makesPrivate := v.Op == Call && i+1 < len(values) && values[i+1].Op == Result && private[values[i+1]]
			switch {
			case makesPrivate && v.Callee.Recycles:
				_, v.Args[len(v.Args)-1] = b.NewArea(8, true)
			case makesPrivate && v.Callee.Allocates <= min(largestPrivate, budget):
				i, budget = i+1, budget-v.Callee.Allocates
				_, values[i].replacement = b.NewArea(v.Callee.Allocates, false)
				for offset := 0; offset < v.Callee.Allocates; offset += 8 {
					b.Store(machine.Word, values[i].replacement, uintptr(offset), b.Int(0), nil)
				}
				continue
			case v.Op == Call && v.Callee.IfPrivate != nil && private[v.Args[2]]:
				v.Args[0] = v.Callee.IfPrivate
			}
			block.Values = append(block.Values, v)
		}
	}
	b.f.applyReplacements()
}

func (c *Callee) allocates() bool { return c.Allocates > 0 && !c.Pointers || c.Recycles }
