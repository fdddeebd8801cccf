package amd64

import "github.com/bezout-lab/bezout/internal/run/jit/machine"

// None of these changes the flags, but for Swap of floats.

func (a *assembler) Move(dst, src reg) {
	switch {
	case dst == src:
	case dst.IsFloat() && src.IsFloat():
		a.direct(0x0F28, dst, src) // MOVAPS
	case dst.IsFloat():
		a.direct(prefix66|wide|0x0F6E, dst, src)
	case src.IsFloat():
		a.direct(prefix66|wide|0x0F7E, src, dst)
	default:
		a.direct(wide|0x8B, dst, src)
	}
}

func (a *assembler) Constant(dst reg, n int64) {
	switch {
	case dst.IsFloat():
		a.Move(dst, a.inRegister(machine.Constant(n)))
	case n == int64(uint32(n)):
		a.start(0xB8|opcode(dst&7), 0, 0, dst)
		a.buffer.Uint32(uint32(n))
	case fits32(n):
		a.direct(wide|0xC7, 0, dst)
		a.buffer.Uint32(uint32(n))
	default:
		a.start(wide|0xB8|opcode(dst&7), 0, 0, dst)
		a.buffer.Uint64(uint64(n))
	}
}

func (a *assembler) Swap(x, y reg) {
	if !x.IsFloat() {
		a.direct(wide|0x87, x, y)
		return
	}
	const xorps = 0x0F57
	a.direct(xorps, x, y)
	a.direct(xorps, y, x)
	a.direct(xorps, x, y)
}

// extensions are the moves from each width to 64 bits.
var extensions = [...]opcode{
	machine.Word: wide | 0x8B, machine.Int8: wide | 0x0FBE, machine.Uint8: byteRegs | 0x0FB6,
	machine.Int16: wide | 0x0FBF, machine.Uint16: 0x0FB7, machine.Int32: wide | 0x63, machine.Uint32: 0x8B,
}

func (a *assembler) Extend(w machine.Width, dst, src reg) { a.direct(extensions[w], dst, src) }

func floatPrefix(w machine.Width) opcode {
	if w == machine.Word {
		return prefixF2
	}
	return prefixF3
}

func (a *assembler) Load(w machine.Width, dst reg, from machine.Memory) {
	if dst.IsFloat() {
		a.indirect(floatPrefix(w)|0x0F10, dst, from)
	} else {
		a.indirect(extensions[w], dst, from)
	}
}

func (a *assembler) Store(w machine.Width, to machine.Memory, src machine.Operand) {
	// The opcodes for a register and for a constant differ by the same amount in each width.
	op := [...]opcode{1: byteRegs | 0x88, 2: prefix66 | 0x89, 4: 0x89, 8: wide | 0x89}[w.Bytes()]
	switch {
	case src.Reg == machine.NoReg && (w != machine.Word || fits32(src.N)):
		a.indirect(op+0xC6-0x88, 0, to)
		for i := range min(w.Bytes(), 4) {
			a.buffer.Bytes(byte(src.N >> (8 * i)))
		}
	case src.Reg != machine.NoReg && src.Reg.IsFloat():
		a.indirect(floatPrefix(w)|0x0F11, src.Reg, to)
	default:
		a.indirect(op, a.inRegister(src), to)
	}
}

func (a *assembler) Address(dst reg, of machine.Memory) { a.indirect(wide|0x8D, dst, of) }
