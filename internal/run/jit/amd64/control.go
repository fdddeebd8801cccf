package amd64

import "github.com/bezout-lab/bezout/internal/run/jit/machine"

// A condition is the processor's code for a state of the flags.
type condition byte

const overflowed, unordered condition = 0x0, 0xA

// The float comparisons exchange their operands, since "above" is false for a NaN.
var conditions = [...]condition{
	machine.Equal: 0x4, machine.NotEqual: 0x5, machine.Less: 0xC, machine.GreaterOrEqual: 0xD, machine.Greater: 0xF, machine.LessOrEqual: 0xE,
	machine.Below: 0x2, machine.AboveOrEqual: 0x3, machine.Above: 0x7, machine.BelowOrEqual: 0x6,
	machine.FloatEqual: 0x4, machine.FloatNotEqual: 0x5, machine.FloatLess: 0x7, machine.FloatNotLess: 0x6,
	machine.FloatLessOrEqual: 0x3, machine.FloatNotLessOrEqual: 0x2,
}

func (a *assembler) compare(c machine.Cond, x reg, y machine.Operand) {
	switch {
	case c.IsFloat():
		a.direct(prefix66|0x0F2E, y.Reg, x)
	case y == machine.Constant(0):
		a.direct(wide|0x85, x, x)
	default:
		a.arithmetic(cmp, x, y)
	}
}

func (a *assembler) Select(dst reg, c machine.Cond, x reg, y machine.Operand, ifTrue, ifFalse reg) {
	a.compare(c, x, y)
	if dst == ifTrue {
		c, ifTrue, ifFalse = c.Not(), ifFalse, ifTrue
	}
	a.Move(dst, ifFalse)
	a.direct(wide|0x0F40|opcode(conditions[c]), dst, ifTrue)
}

func (a *assembler) Jump(to machine.Label) {
	a.buffer.Bytes(0xE9)
	a.distanceTo(to)
}

func (a *assembler) jumpOn(c condition, to machine.Label) {
	a.buffer.Bytes(0x0F, 0x80|byte(c))
	a.distanceTo(to)
}

func (a *assembler) JumpIf(c machine.Cond, x reg, y machine.Operand, to machine.Label) {
	a.compare(c, x, y)
	switch c {
	case machine.FloatEqual:
		a.buffer.Bytes(0x70|byte(unordered), 6) // past the jump
	case machine.FloatNotEqual:
		a.jumpOn(unordered, to)
	}
	a.jumpOn(conditions[c], to)
}

func (a *assembler) JumpIfStackIsShort(need int, to machine.Label) {
	lowest := rsp
	if need > 0 {
		lowest = r12
		a.Address(lowest, machine.At(rsp, -need))
	}
	a.indirect(wide|0x3B, lowest, machine.At(r14, machine.StackGuardOffset))
	a.jumpOn(conditions[machine.BelowOrEqual], to)
}

func (a *assembler) JumpIfStackIsDeep(limit int, to machine.Label) {
	a.Load(machine.Word, r12, machine.At(r14, machine.StackBaseOffset))
	a.arithmetic(sub, r12, machine.In(rsp))
	a.JumpIf(machine.Above, r12, machine.Constant(int64(limit)), to)
}

// nops has an instruction that does nothing, of each length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
	"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00",
}

func (a *assembler) Align(n int) {
	for gap := -len(a.buffer.Code) & (n - 1); gap > 0; gap -= len(nops) - 1 {
		a.buffer.Code = append(a.buffer.Code, nops[min(gap, len(nops)-1)]...)
	}
}

func (a *assembler) Entry() {
	a.buffer.Bytes(0xE8, 3, 0, 0, 0)
	a.Return()
	a.Trap()
	a.Trap()
}

func (a *assembler) Enter(size int)  { a.arithmetic(sub, rsp, machine.Constant(int64(size))) }
func (a *assembler) Leave(size int)  { a.arithmetic(add, rsp, machine.Constant(int64(size))) }
func (a *assembler) Call(target reg) { a.direct(0xFF, 2, target) }
func (a *assembler) Return()         { a.buffer.Bytes(0xC3) }
func (a *assembler) Trap()           { a.buffer.Bytes(0xCC) }
