package codegen

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
)

// A shape is the outline of a frame; package stack has a picture.
type shape struct {
	stack.StandIn
	arch *machine.Arch
}

// newShape returns a frame with room for the given pointers, and other bytes from bottom up.
func (g *generator) newShape(pointers, bytes int) shape {
	standIn, ok := stack.StandInFor(pointers, bytes+16-g.arch.Pushed)
	if !ok {
		panic(ErrTooLarge)
	}
	return shape{standIn, g.arch}
}

// size is what Enter takes, and bytes the distance to the caller's SP.
func (s shape) size() int  { return s.Size + s.arch.Link }
func (s shape) bytes() int { return s.size() + s.arch.Pushed }

// bottom is the offset of the first free byte, where outgoing arguments start.
func (s shape) bottom() int { return s.arch.Link + 8 }

// incoming is the offset of the function's own arguments.
func (s shape) incoming() int { return s.bytes() + s.bottom() }

// pointer is the offset of pointer i, counted from the top.
func (s shape) pointer(i int) int { return s.bytes() - 8 - 8*(i+1) }

// A frame is the function's own.
type frame struct {
	shape
	// homes has the offset at which each value is kept when it is in no register.
	// In the first pass it is only other than 0 if the value needs one.
	homes []int32
	areas map[*ssa.Area]int
	// These are found in the first pass: the most bytes of outgoing arguments and of
	// a trampoline, and whether the function calls generated code.
	outgoing, trampoline int
	recurses             bool
}

func (g *generator) home(v *ssa.Value) machine.Memory {
	if !g.final {
		g.frame.homes[v.ID] = 1
	}
	return machine.At(g.arch.SP, g.below+int(g.frame.homes[v.ID]))
}

// layOut gives the areas and the homes their places. Values whose spans do not meet share a home.
func (g *generator) layOut() {
	var homeless []*ssa.Value
	for id, needed := range g.frame.homes {
		if needed != 0 {
			homeless = append(homeless, g.values[id])
		}
	}
	slices.SortFunc(homeless, func(x, y *ssa.Value) int { return cmp.Compare(g.spans[x.ID].from, g.spans[y.ID].from) })
	var scalars, pointers []int32 // until when each home is taken
	for _, v := range homeless {
		taken, span := &scalars, g.spans[v.ID]
		if v.Class == ssa.Pointer {
			taken = &pointers
		}
		i := slices.IndexFunc(*taken, func(until int32) bool { return until < span.from })
		if i < 0 {
			i, *taken = len(*taken), append(*taken, 0)
		}
		(*taken)[i], g.frame.homes[v.ID] = span.to, int32(i)
	}

	// The first pointer is the Unit.
	pointerCount, bytes := 1+len(pointers), g.frame.outgoing+8*len(scalars)
	g.frame.areas = map[*ssa.Area]int{}
	for _, area := range g.f.Areas {
		if words := (area.Bytes + 7) / 8; area.Pointers {
			pointerCount += words
			g.frame.areas[area] = pointerCount - 1
		} else {
			g.frame.areas[area], bytes = bytes, bytes+8*words
		}
	}
	g.frame.shape = g.newShape(pointerCount, bytes)
	for area, at := range g.frame.areas {
		if g.frame.areas[area] = g.frame.bottom() + at; area.Pointers {
			g.frame.areas[area] = g.frame.pointer(at)
		}
	}
	for _, v := range homeless {
		if i := int(g.frame.homes[v.ID]); v.Class == ssa.Pointer {
			g.frame.homes[v.ID] = int32(g.frame.pointer(1 + i))
		} else {
			g.frame.homes[v.ID] = int32(g.frame.bottom() + g.frame.outgoing + 8*i)
		}
	}
}

// pose makes the present frame one that the runtime can walk, as the stand-in at the given address.
func (g *generator) pose(address uintptr) {
	g.a.Store(machine.Word, machine.At(g.arch.SP, 0), machine.Constant(int64(address)))
	if g.arch.Link > 0 {
		link, _ := stack.StandInFor(0, g.arch.Link)
		g.a.Constant(g.arch.LinkRegister, int64(link.Address))
		g.a.Store(machine.Word, machine.At(g.arch.SP, g.arch.Link), machine.In(g.arch.LinkRegister))
	}
}

// poseAfterCall restores the link register. A fault in generated code is a panic, and not fatal, only if that leads to Go.
func (g *generator) poseAfterCall() {
	if g.arch.Link > 0 {
		g.a.Load(machine.Word, g.arch.LinkRegister, machine.At(g.arch.SP, g.arch.Link))
	}
}

// fill readies a frame whose first used pointers, after the Unit, the caller sets.
func (g *generator) fill(s shape, used int) {
	g.pose(s.Address)
	g.a.Store(machine.Word, machine.At(g.arch.SP, s.pointer(0)), machine.Constant(int64(uintptr(unsafe.Pointer(g.Unit)))))
	for i := 1 + used; i < s.Pointers; i++ {
		g.a.Store(machine.Word, machine.At(g.arch.SP, s.pointer(i)), machine.Constant(0))
	}
}

// makeReady lets the function's frame hold pointers, and keeps its Unit during a call. A path that needs neither
// never pays for it. Until then the frame poses as one with no pointers.
func (g *generator) makeReady() {
	if !g.ready {
		g.ready = true
		g.fill(g.frame.shape, 0)
	}
}

// Go leaves slack bytes below the stack guard for a function that does not check it, and
// about 800 for what cannot. A call that keeps the registers takes at most mostKept of those.
const slack, mostKept = 128, 528

func (g *generator) prologue() {
	start := g.code.NewLabel()
	g.code.Mark(start)
	if !g.final {
		g.frame.shape = g.newShape(1, 0)
	}
	g.state = state{}
	if need := g.frame.bytes() + g.frame.trampoline; need > slack || g.frame.recurses {
		grow := g.stub(func() {
			g.growStack(need)
			g.a.Jump(start)
		})
		g.a.JumpIfStackIsShort(need-slack, grow)
		if g.frame.recurses {
			g.a.JumpIfStackIsDeep(g.MaxStack, grow)
		}
	}
	g.a.Enter(g.frame.size())
}

// growStack calls Grow before the function has a frame, and keeps its arguments.
func (g *generator) growStack(need int) {
	var inRegisters, onStack []keptWord
	for _, p := range g.f.Params {
		if p == ssa.FramePlace { // which a call leaves as it is
			continue
		} else if !p.OnStack {
			inRegisters = append(inRegisters, keptWord{reg: g.register(p), pointer: p.Class == ssa.Pointer})
		} else if p.Class == ssa.Pointer { // it is in the caller's frame, where the collector leaves it to the callee
			onStack = append(onStack, keptWord{machine.NoReg, true, p.N})
		}
	}
	g.callKeeping(append(inRegisters, onStack...), false, &ssa.Callee{Func: g.Grow}, []source{{reg: machine.NoReg, n: int64(need)}})
}
