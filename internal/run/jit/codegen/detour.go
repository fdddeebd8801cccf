package codegen

import (
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// A detour is a call that is seldom made, and leaves every register as it was. It
// keeps them in a frame of its own, so the usual path pays nothing for it.

// detour writes a test, which may go away to call callee with args. The call comes back to the test's end.
func (g *generator) detour(callee *ssa.Callee, args []source, test func(away machine.Label)) {
	g.detourAfter(nil, callee, args, test)
}

// detourAfter is detour for an argument that prepare, unless it is nil, puts in the first of the temps.
func (g *generator) detourAfter(prepare func(), callee *ssa.Callee, args []source, test func(away machine.Label)) {
	if !g.final {
		return
	}
	back := g.code.NewLabel()
	test(g.stub(func() {
		if temp := g.arch.Temps[0]; callee.Silenced != 0 {
			g.a.Constant(temp, int64(callee.Silenced))
			g.a.Load(machine.Uint32, temp, machine.At(temp, 0))
			g.a.JumpIf(machine.NotEqual, temp, machine.Constant(0), back)
		}
		if prepare != nil {
			prepare()
		}
		kept := make([]keptWord, 0, 16)
		for r := range regs(g.used) {
			kept = append(kept, keptWord{reg: r, pointer: g.held(&g.state, r).Class == ssa.Pointer})
		}
		g.callKeeping(kept, true, callee, args)
		g.a.Jump(back)
	}))
	g.code.Mark(back)
}

// A keptWord is a register, or else one of the function's arguments on the stack.
type keptWord struct {
	reg     machine.Reg
	pointer bool
	offset  int
}

// callKeeping calls a helper from a new frame, in which it keeps the given words, registers
// first. Framed says whether the function has its own frame yet.
func (g *generator) callKeeping(kept []keptWord, framed bool, callee *ssa.Callee, args []source) {
	pointers := 0
	for _, word := range kept {
		if word.pointer {
			pointers++
		}
	}
	s := g.newShape(1+pointers, 8*(len(kept)-pointers))
	if s.bytes() > mostKept {
		panic(ErrTooLarge)
	}
	size, above := s.size(), g.arch.Pushed
	if framed { // no call has pushed a return address
		size, above = s.bytes(), g.frame.bytes()
	}
	places, pointer, scalar := make([]machine.Memory, len(kept)), 0, s.bottom()
	for i, word := range kept {
		if word.pointer {
			pointer++
			places[i] = machine.At(g.arch.SP, s.pointer(pointer))
		} else {
			places[i], scalar = machine.At(g.arch.SP, scalar), scalar+8
		}
	}
	temp := g.arch.Temps[0]
	argument := func(word keptWord) machine.Memory { return machine.At(g.arch.SP, size+above+s.bottom()+word.offset) }

	g.a.Enter(size)
	for i, word := range kept {
		if word.reg == machine.NoReg {
			word.reg = temp
			g.a.Load(machine.Word, temp, argument(word))
		}
		g.a.Store(machine.Word, places[i], machine.In(word.reg))
	}
	g.fill(s, pointers)
	g.below = size
	g.callHelper(callee, args, size+above)
	g.below = 0
	for i, word := range slices.Backward(kept) {
		if word.reg == machine.NoReg {
			g.a.Load(machine.Word, temp, places[i])
			g.a.Store(machine.Word, argument(word), machine.In(temp))
		} else {
			g.a.Load(machine.Word, word.reg, places[i])
		}
	}
	g.a.Leave(size)
}
