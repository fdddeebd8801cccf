package codegen

import (
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
)

func (g *generator) register(p ssa.Place) machine.Reg {
	switch {
	case p == ssa.ClosurePlace:
		return g.arch.Closure
	case p == ssa.FramePlace:
		return g.arch.FramePointer
	case p.Class == ssa.Float:
		return g.arch.Floats[p.N]
	}
	return g.arch.Ints[p.N]
}

func (g *generator) sourcesOf(values []*ssa.Value) []source {
	sources := make([]source, len(values))
	for i, x := range values {
		sources[i] = g.sourceOf(x)
	}
	return sources
}

// pass puts values in their places, where those on the stack start at the offset base. It makes the extra moves with them.
func (g *generator) pass(values []*ssa.Value, places []ssa.Place, base int, extra ...move) {
	var floats []move
	extra = append(make([]move, 0, 8), extra...)
	for i, p := range places {
		switch from := g.sourceOf(values[i]); {
		case p.OnStack:
			g.deposit(p.Width, machine.At(g.arch.SP, base+p.N), from)
		case p.Class == ssa.Float:
			floats = append(floats, move{inReg(g.register(p)), from})
		default:
			extra = append(extra, move{inReg(g.register(p)), from})
		}
	}
	g.moveAll(floats) // first, as they may need the temps, which are among the others' places
	g.moveAll(extra)
}

// receive takes the values of kind op, with which values starts, from their places. It returns the rest.
func (g *generator) receive(values []*ssa.Value, op ssa.Op, places []ssa.Place, base int) []*ssa.Value {
	count := 0
	for count < len(values) && values[count].Op == op {
		count++
	}
	var inTemps, onStack []*ssa.Value
	for _, v := range values[:count] {
		switch p := places[v.N]; {
		case p.OnStack:
			onStack = append(onStack, v)
		case slices.Contains(g.registersFor(v), g.register(p)):
			g.put(g.register(p), v, true)
		default:
			inTemps = append(inTemps, v)
		}
	}
	for _, v := range inTemps { // there are more registers than arguments, so this spills nothing
		g.a.Move(g.define(v), g.register(places[v.N]))
	}
	for _, v := range onStack {
		g.pinned = 0
		g.a.Load(places[v.N].Width, g.define(v), machine.At(g.arch.SP, base+places[v.N].N))
	}
	g.position += int32(count)
	return values[count:]
}

// call generates a call and its results, with which rest starts. It returns what follows those.
func (g *generator) call(v *ssa.Value, rest []*ssa.Value) []*ssa.Value {
	g.makeReady()
	for r := range regs(g.dirty) {
		if !g.dies(g.held(&g.state, r)) {
			g.spill(r)
		}
	}
	callee, base := v.Callee, g.frame.bottom()
	closure := move{inReg(g.arch.Closure), g.sourceOf(v.Args[0])}
	if callee.Direct {
		g.frame.outgoing, g.frame.recurses = max(g.frame.outgoing, callee.StackBytes), true
		g.pass(v.Args[2:], callee.Params, base, closure, move{inReg(g.arch.Target), g.sourceOf(v.Args[1])})
		g.a.Call(g.arch.Target)
		g.noteReturn(g.frame.bytes(), callee.Site)
	} else {
		// The arguments go where the trampoline's frame will be. Nothing else writes below SP.
		t := g.trampolineFor(callee.Room)
		size := t.Room + g.arch.TrampolineBytes
		g.frame.trampoline, base = max(g.frame.trampoline, size), g.arch.TrampolineArgs-size
		g.pass(v.Args[1:], callee.Params, base, closure)
		g.callTrampoline(t, g.frame.bytes(), callee.Site)
	}
	g.poseAfterCall()
	g.state, g.pinned = state{ready: true}, 0
	return g.receive(rest, ssa.Result, callee.Results, base)
}

func (g *generator) trampolineFor(room int) stack.Trampoline {
	t, ok := stack.TrampolineFor(room)
	if !ok {
		panic(ErrTooLarge)
	}
	return t
}

func (g *generator) callTrampoline(t stack.Trampoline, frameBytes int, site *stack.Site) {
	g.a.Constant(g.arch.Target, int64(t.Address))
	g.a.Call(g.arch.Target)
	g.noteReturn(frameBytes, site)
}

func (g *generator) noteReturn(frameBytes int, site *stack.Site) {
	r := stack.Return{Offset: len(g.code.Code), FrameBytes: frameBytes, Site: site}
	if g.f.Noted != nil && g.ready {
		r.Noted = g.below + g.frame.areas[g.f.Noted]
	}
	g.returns = append(g.returns, r)
}

// callHelper calls callee.Func with its Data and args, from a frame that is posing.
func (g *generator) callHelper(callee *ssa.Callee, args []source, frameBytes int) {
	constant := func(n uintptr) source { return source{reg: machine.NoReg, n: int64(n)} }
	moves := make([]move, 0, 8)
	if callee.Data != 0 {
		moves = append(moves, move{inReg(g.arch.Ints[0]), constant(callee.Data)})
	}
	for _, from := range args {
		moves = append(moves, move{inReg(g.arch.Ints[len(moves)]), from})
	}
	room := 8 * len(moves)
	moves = append(moves, move{inReg(g.arch.Closure), constant(callee.Func)})
	g.moveAll(moves)
	g.callTrampoline(g.trampolineFor(room), frameBytes, callee.Site)
}

// trap calls a helper that does not return.
func (g *generator) trap(v *ssa.Value) {
	g.callHelper(v.Callee, g.sourcesOf(v.Args[2:]), g.frame.bytes())
	g.a.Trap()
}
