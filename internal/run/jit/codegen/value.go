package codegen

import (
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// value generates any value but a call.
func (g *generator) value(v *ssa.Value) {
	switch v.Op {
	case ssa.Goroutine:
		g.a.Move(g.define(v), g.arch.Goroutine)
	case ssa.Copy:
		x := g.inRegister(v.Args[0])
		g.a.Move(g.define(v, v.Args...), x)
	case ssa.Extend:
		x := g.inRegister(v.Args[0])
		g.a.Extend(v.Width, g.define(v, v.Args...), x)
	case ssa.Unary:
		x := g.inRegister(v.Args[0])
		g.a.Unary(v.Machine, g.define(v, v.Args...), x)
	case ssa.Binary:
		g.binary(v)
	case ssa.Checked:
		g.checked(v)
	case ssa.Select:
		x, y, ifTrue, ifFalse := g.inRegister(v.Args[0]), g.operand(v.Args[1]), g.inRegister(v.Args[2]), g.inRegister(v.Args[3])
		g.a.Select(g.define(v, v.Args[3], v.Args[2], v.Args[0]), v.Cond, x, y, ifTrue, ifFalse)
	case ssa.Address:
		m := g.memory(v, v.Args)
		g.a.Address(g.define(v, v.Args...), m)
	case ssa.Load:
		m := g.memory(v, v.Args)
		g.a.Load(v.Width, g.define(v, v.Args...), m)
	case ssa.Store:
		g.store(v)
	case ssa.Trap:
		x, y := g.inRegister(v.Args[0]), g.operand(v.Args[1])
		if g.final { // a trap needs nothing of the frame
			g.a.JumpIf(v.Cond, x, y, g.stub(func() { g.trap(v) }))
		}
	case ssa.Report:
		x, y := g.inRegister(v.Args[0]), g.operand(v.Args[1])
		g.detour(v.Callee, g.sourcesOf(v.Args[2:]), func(away machine.Label) { g.a.JumpIf(v.Cond, x, y, away) })
	case ssa.Poll:
		g.poll(v)
	}
	g.release(v.Args...)
	g.release(v)
}

func (g *generator) binary(v *ssa.Value) {
	first, second := v.Args[0], v.Args[1]
	if v.Machine.Commutes() && !isImmediate(second) && (isImmediate(first) || !g.dies(first) && g.dies(second)) {
		first, second = second, first
	}
	x := g.inRegister(first)
	var y machine.Operand
	if v.Machine >= machine.Div {
		y = machine.In(g.inRegister(second))
	} else if y = g.operand(second); y.Reg == machine.NoReg && machine.ShiftLeft <= v.Machine && v.Machine <= machine.ShiftRightSigned {
		y.N &= 63 // as for a count in a register: the result is then not used
	}
	g.a.Binary(v.Machine, g.define(v, first), x, y)
}

func (g *generator) checked(v *ssa.Value) {
	first, second := v.Args[0], v.Args[1]
	if v.Machine.Commutes() && isImmediate(first) {
		first, second = second, first
	}
	x, y := g.inRegister(first), g.operand(second)
	// The report needs the operands. A sum may replace one, which can be worked out again.
	var dst machine.Reg
	if v.Machine == machine.Mul || first == second {
		dst = g.define(v)
	} else {
		dst = g.define(v, first)
	}
	operands := []source{inReg(x), {reg: y.Reg, n: y.N}}
	var restore func()
	if dst == x {
		operands[0] = inReg(g.arch.Temps[0])
		restore = func() { g.a.Binary(machine.Add+machine.Sub-v.Machine, g.arch.Temps[0], dst, y) }
	}
	if first != v.Args[0] {
		operands[0], operands[1] = operands[1], operands[0]
	}
	g.detourAfter(restore, v.Callee, operands, func(away machine.Label) { g.a.Checked(v.Machine, dst, x, y, away) })
}

func (g *generator) store(v *ssa.Value) {
	x, m := g.operand(v.Args[0]), g.memory(v, v.Args[1:])
	if v.Callee == nil {
		g.a.Store(v.Width, m, x)
		return
	}
	temp := g.arch.Temps[0]
	address := func() { g.a.Address(temp, m) }
	g.detourAfter(address, v.Callee, []source{inReg(temp), {reg: x.Reg, n: x.N}}, func(away machine.Label) {
		g.a.Constant(temp, int64(uintptr(g.WriteBarrier)))
		g.a.Load(machine.Uint32, temp, machine.At(temp, 0))
		g.a.JumpIf(machine.NotEqual, temp, machine.Constant(0), away)
		g.a.Store(v.Width, m, x)
	})
}

// poll asks the scheduler at the head of a loop, and asks the task wherever Go
// code may have run. The scheduler preempts any goroutine that runs for 10 ms, and the
// callee then asks the task too; but Go code that is preempted does not.
func (g *generator) poll(v *ssa.Value) {
	l := g.loops[g.block.Index]
	g.detour(v.Callee, nil, func(away machine.Label) {
		if v.N == 1 {
			g.a.JumpIfStackIsShort(0, away)
		}
		if v.N == 1 && l != nil && !l.mayCall {
			return
		}
		temp, done := g.arch.Temps[0], g.code.NewLabel()
		g.a.Load(machine.Word, temp, machine.At(g.arch.Goroutine, int(g.Attention[0])))
		g.a.JumpIf(machine.Equal, temp, machine.Constant(0), done)
		g.a.Load(machine.Word, temp, machine.At(temp, int(g.Attention[1])))
		g.a.Load(machine.Uint32, temp, machine.At(temp, int(g.Attention[2])))
		g.a.JumpIf(machine.NotEqual, temp, machine.Constant(0), away)
		g.code.Mark(done)
	})
}
