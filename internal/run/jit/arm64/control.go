package arm64

import "github.com/bezout-lab/bezout/internal/run/jit/machine"

// A condition is the processor's code for a state of the flags.
type condition uint32

const overflowed condition = 0x6

var conditions = [...]condition{
	machine.Equal: 0x0, machine.NotEqual: 0x1, machine.Less: 0xB, machine.GreaterOrEqual: 0xA, machine.Greater: 0xC, machine.LessOrEqual: 0xD,
	machine.Below: 0x3, machine.AboveOrEqual: 0x2, machine.Above: 0x8, machine.BelowOrEqual: 0x9,
	machine.FloatEqual: 0x0, machine.FloatNotEqual: 0x1, machine.FloatLess: 0x4, machine.FloatNotLess: 0x5,
	machine.FloatLessOrEqual: 0x9, machine.FloatNotLessOrEqual: 0x8,
}

func (a *assembler) compare(c machine.Cond, x reg, y machine.Operand) {
	if c.IsFloat() {
		a.emit(0x1E602000, 0, x, y.Reg)
	} else {
		a.addOrSub(opSub|setsFlags, zero, x, y)
	}
}

func (a *assembler) Select(dst reg, c machine.Cond, x reg, y machine.Operand, ifTrue, ifFalse reg) {
	a.compare(c, x, y)
	a.emit(0x9A800000|uint32(conditions[c])<<12, dst, ifTrue, ifFalse)
}

func (a *assembler) Jump(to machine.Label) {
	a.buffer.Refer(to, patchJump)
	a.buffer.Uint32(0x14000000)
}

func (a *assembler) jumpOn(c condition, to machine.Label) {
	a.buffer.Refer(to, patchBranch)
	a.buffer.Uint32(0x54000000 | uint32(c))
}

func (a *assembler) JumpIf(c machine.Cond, x reg, y machine.Operand, to machine.Label) {
	if y == machine.Constant(0) && c <= machine.NotEqual {
		a.buffer.Refer(to, patchBranch)
		a.emit(0xB4000000|uint32(c)<<24, x, 0, 0) // CBZ or CBNZ
		return
	}
	a.compare(c, x, y)
	a.jumpOn(conditions[c], to)
}

func (a *assembler) JumpIfStackIsShort(need int, to machine.Label) {
	a.Address(temp, machine.At(sp, -need))
	a.Load(machine.Word, operand, machine.At(goroutine, machine.StackGuardOffset))
	a.JumpIf(machine.BelowOrEqual, temp, machine.In(operand), to)
}

func (a *assembler) JumpIfStackIsDeep(limit int, to machine.Label) {
	a.Address(temp, machine.At(sp, limit))
	a.Load(machine.Word, operand, machine.At(goroutine, machine.StackBaseOffset))
	a.JumpIf(machine.Below, temp, machine.In(operand), to)
}

func (a *assembler) Align(n int) {
	for len(a.buffer.Code)%n != 0 {
		a.buffer.Uint32(0xD503201F)
	}
}

// Entry's 16 bytes of stack are a link. Their upper word is where a Go caller keeps its frame pointer.
func (a *assembler) Entry() {
	a.buffer.Uint32(0xF81F0FFE) // STR LR, [SP, #-16]!
	a.buffer.Uint32(0x94000003) // BL past the return
	a.buffer.Uint32(0xF84107FE) // LDR LR, [SP], #16
	a.Return()
}

func (a *assembler) Enter(size int) {
	a.addOrSub(opSub, sp, sp, machine.Constant(int64(size)))
	a.Store(machine.Word, machine.At(sp, size-8), machine.In(link))
}

func (a *assembler) Leave(size int) {
	a.Load(machine.Word, link, machine.At(sp, size-8))
	a.addOrSub(opAdd, sp, sp, machine.Constant(int64(size)))
}

func (a *assembler) Call(target reg) { a.emit(0xD63F0000, 0, target, 0) }
func (a *assembler) Return()         { a.emit(0xD65F0000, 0, link, 0) }
func (a *assembler) Trap()           { a.buffer.Uint32(0xD4200000) }
