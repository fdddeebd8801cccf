// Package codegen turns a function in SSA form into machine code.
//
// It allocates registers as it goes, block by block, as the Go compiler does: a
// value stays in its register until something else needs that more, or until a
// call. Each block has a state in which it starts, and each edge moves values to fit.
// The work is done twice, since only the first pass tells how large the frame must be.
package codegen

import (
	"errors"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
)

// ErrTooLarge is the error for a function whose frame or code is beyond the limits of package stack, or of jumps.
var ErrTooLarge = errors.New("it is too large, or takes large arrays by value")

// Runtime is what generated code knows of its surroundings.
type Runtime struct {
	// Attention has the three offsets of task.AttentionPath.
	Attention [3]uintptr
	// WriteBarrier is as for rtype.WriteBarrier.
	WriteBarrier unsafe.Pointer
	// Grow is a func(need int) that makes room on the stack, or fails if more than MaxStack is in use.
	Grow     uintptr
	MaxStack int
	// Unit is kept in each frame.
	Unit *stack.Unit
}

// Code is a generated function.
type Code struct {
	Bytes   []byte
	Returns []stack.Return
	// Entry is the offset at which to call it.
	Entry int
}

type generator struct {
	*analysis
	Runtime
	arch *machine.Arch
	a    machine.Assembler
	code *machine.Buffer

	frame frame
	// below is how far SP is below the frame, during a detour.
	below int
	// final is set in the second pass.
	final   bool
	returns []stack.Return
	// stubs write the code that seldom runs, after the rest.
	stubs []stub
	// holders has the holder of each used register, for the stubs in turn.
	holders []int32

	state
	latest []machine.Reg // by value
	// entries has the state in which each block starts, once that is chosen. It points into states.
	entries []*state
	states  []state
	labels  []machine.Label
	block   *ssa.Block
	// position is that of the value being generated; pinned has a bit for each register that it needs.
	position int32
	pinned   uint64
	moves    []move // for edge to reuse
	// lastUse is the position in the block after which each value is dead.
	lastUse []int32
}

// Generate returns the code of f.
func Generate(f *ssa.Func, arch *machine.Arch, runtime Runtime) (code Code, err error) {
	defer func() {
		if v := recover(); v == ErrTooLarge {
			err = ErrTooLarge
		} else if v != nil {
			panic(v)
		}
	}()
	g := &generator{analysis: analyse(f), Runtime: runtime, arch: arch, a: arch.New(), lastUse: make([]int32, f.Values)}
	g.code, g.frame.homes = g.a.Buffer(), make([]int32, f.Values)
	g.states, g.latest = make([]state, len(f.Blocks)), make([]machine.Reg, f.Values)
	g.code.Code = make([]byte, 0, 20*f.Values)
	g.function()
	g.layOut()
	g.final = true
	code = g.function()
	if !g.code.Link() {
		return Code{}, ErrTooLarge
	}
	return code, nil
}

func (g *generator) function() (code Code) {
	g.code.Reset()
	g.returns = g.returns[:0]
	g.entries, g.labels = make([]*state, len(g.f.Blocks)), g.labels[:0]
	for range g.f.Blocks {
		g.labels = append(g.labels, g.code.NewLabel())
	}
	for len(g.code.Code) < stack.EntryBit {
		g.a.Trap()
	}
	code.Entry = len(g.code.Code)
	g.a.Entry()
	g.prologue()
	for i, b := range g.order {
		var next *ssa.Block
		if i+1 < len(g.order) {
			next = g.order[i+1]
		}
		g.generateBlock(b, next)
	}
	g.writeStubs()
	code.Bytes, code.Returns = g.code.Code, g.returns
	return code
}

// A stub is code that seldom runs, with the state in which it starts but for the holders.
type stub struct {
	write       func()
	label       machine.Label
	ready       bool
	used, dirty uint64
}

// stub returns the label of code that write will add later, starting from the present state.
func (g *generator) stub(write func()) machine.Label {
	label := g.code.NewLabel()
	g.stubs = append(g.stubs, stub{write, label, g.ready, g.used, g.dirty})
	for r := range regs(g.used) {
		g.holders = append(g.holders, g.holder[r])
	}
	return label
}

func (g *generator) writeStubs() {
	for i, next := 0, 0; i < len(g.stubs); i++ {
		s := g.stubs[i]
		start := state{used: s.used, dirty: s.dirty, ready: s.ready}
		for r := range regs(s.used) {
			start.holder[r], next = g.holders[next], next+1
		}
		g.resume(&start)
		g.code.Mark(s.label)
		s.write()
	}
	g.stubs, g.holders = g.stubs[:0], g.holders[:0]
}

func (g *generator) generateBlock(b, next *ssa.Block) {
	g.block, g.position = b, g.starts[b.Index]
	if g.entries[b.Index] == nil { // it is the first, or only later blocks lead here
		if b.Index > 0 {
			g.state = state{ready: true}
		}
		g.entries[b.Index] = g.entryState(nil, b)
	}
	g.resume(g.entries[b.Index])
	if loop := g.loops[b.Index]; loop != nil && loop.head == b && loop.innermost {
		g.a.Align(16)
	}
	g.code.Mark(g.labels[b.Index])
	g.findLastUses(b)
	values := b.Values
	if b.Index == 0 {
		values = g.receive(values, ssa.Param, g.f.Params, g.frame.incoming())
		if slices.ContainsFunc(g.f.Areas, func(area *ssa.Area) bool { return area.Pointers }) {
			g.makeReady()
		} else if !g.ready {
			g.pose(g.frame.Blank)
		}
	}
	for len(values) > 0 {
		v := values[0]
		g.position, g.pinned, values = g.position+1, 0, values[1:]
		if v.Op == ssa.Call {
			values = g.call(v, values)
		} else {
			g.value(v)
		}
	}
	g.position, g.pinned = g.position+1, 0
	g.exit(b, next)
}
