package arm64

import (
	"math/bits"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

func (a *assembler) Move(dst, src reg) {
	switch {
	case dst == src:
	case dst.IsFloat() && src.IsFloat():
		a.emit(0x1E604000, dst, src, 0)
	case dst.IsFloat():
		a.emit(0x9E670000, dst, src, 0)
	case src.IsFloat():
		a.emit(0x9E660000, dst, src, 0)
	default:
		a.emit(0xAA000000, dst, zero, src) // ORR
	}
}

func (a *assembler) Constant(dst reg, n int64) {
	if dst.IsFloat() {
		a.Move(dst, a.inRegister(machine.Constant(n)))
		return
	}
	// The first instruction fills the rest of the register with the sign, and MOVK sets the parts that differ.
	const movn, movz, movk = 0x92800000, 0xD2800000, 0xF2800000
	fill := uint16(n >> 63)
	if n < 0 {
		a.emit(movn|uint32(^uint16(n))<<5, dst, 0, 0)
	} else {
		a.emit(movz|uint32(uint16(n))<<5, dst, 0, 0)
	}
	for part := 1; part < 4; part++ {
		if half := uint16(n >> (16 * part)); half != fill {
			a.emit(movk|uint32(part)<<21|uint32(half)<<5, dst, 0, 0)
		}
	}
}

func (a *assembler) Swap(x, y reg) {
	via := scratch
	if x.IsFloat() {
		via = floatScratch
	}
	a.Move(via, x)
	a.Move(x, y)
	a.Move(y, via)
}

func isSigned(w machine.Width) bool {
	return w == machine.Int8 || w == machine.Int16 || w == machine.Int32
}

const signedField, unsignedField = 0x93400000, 0xD3400000 // SBFM, UBFM

func (a *assembler) bitField(op uint32, dst, src reg, rotation, top int) {
	a.emit(op|uint32(rotation)<<16|uint32(top)<<10, dst, src, 0)
}

func (a *assembler) Extend(w machine.Width, dst, src reg) {
	if isSigned(w) {
		a.bitField(signedField, dst, src, 0, 8*w.Bytes()-1)
	} else {
		a.bitField(unsignedField, dst, src, 0, 8*w.Bytes()-1)
	}
}

func (a *assembler) Load(w machine.Width, dst reg, from machine.Memory) {
	if isSigned(w) {
		a.access(2<<22, w, dst, from)
	} else {
		a.access(1<<22, w, dst, from)
	}
}

func (a *assembler) Store(w machine.Width, to machine.Memory, src machine.Operand) {
	a.access(0, w, a.inRegister(src), to)
}

// access writes a load or a store, in whichever form can hold the address.
func (a *assembler) access(op uint32, w machine.Width, r reg, m machine.Memory) {
	shift := uint8(bits.TrailingZeros(uint(w.Bytes())))
	if op |= 0x38000000 | uint32(shift)<<30; r.IsFloat() {
		op |= 1 << 26
	}
	const indexed, scaled, unsignedOffset = 0x00206800, 1 << 12, 1 << 24
	switch offset := m.Offset; {
	case m.Index != machine.NoReg && offset == 0 && m.Shift == 0:
		a.emit(op|indexed, r, m.Base, m.Index)
	case m.Index != machine.NoReg && offset == 0 && m.Shift == shift:
		a.emit(op|indexed|scaled, r, m.Base, m.Index)
	case m.Index == machine.NoReg && offset >= 0 && offset>>shift<<shift == offset && offset>>shift <= maxImmediate:
		a.emit(op|unsignedOffset|uint32(offset>>shift)<<10, r, m.Base, 0)
	case m.Index == machine.NoReg && -256 <= offset && offset < 256:
		a.emit(op|uint32(offset&0x1FF)<<12, r, m.Base, 0)
	default:
		a.Address(scratch, m)
		a.emit(op|unsignedOffset, r, scratch, 0)
	}
}

func (a *assembler) Address(dst reg, of machine.Memory) {
	if of.Index == machine.NoReg {
		a.addOrSub(opAdd, dst, of.Base, machine.Constant(int64(of.Offset)))
		return
	}
	if of.Offset != 0 {
		a.addOrSub(opAdd, scratch, of.Base, machine.Constant(int64(of.Offset)))
		of.Base = scratch
	}
	a.emit(addExtended|uint32(of.Shift)<<10, dst, of.Base, of.Index)
}
