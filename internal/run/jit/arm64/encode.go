// Package arm64 encodes instructions for 64-bit Arm.
package arm64

import (
	"encoding/binary"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

type reg = machine.Reg

const (
	// scratch is for offsets that an instruction has no room for, and operand for constants.
	scratch, operand reg = 17, 16
	closure          reg = 26
	temp             reg = 27
	goroutine        reg = 28
	link             reg = 30
	// Register 31 is one or the other, by the instruction.
	sp, zero reg = 31, 31
	// floatScratch holds no value.
	floatScratch = machine.FirstFloat + 31
)

// Arch follows Go's internal ABI, which keeps R18, R28, R29 and R30 for itself.
var Arch = &machine.Arch{
	Ints: span(0, 16), Floats: span(machine.FirstFloat, 16), Closure: closure, Goroutine: goroutine, SP: sp, FramePointer: 29,
	General: append(span(0, 16), span(19, 7)...), Floating: span(machine.FirstFloat, 16),
	Temps: [2]reg{temp, operand}, Target: 25,
	Link: 16, LinkRegister: link, EntryBytes: 16, TrampolineBytes: 32, TrampolineArgs: 8,
	New: func() machine.Assembler { return new(assembler) },
}

func span(first, count reg) (regs []reg) {
	for i := range count {
		regs = append(regs, first+i)
	}
	return regs
}

type assembler struct{ buffer machine.Buffer }

func (a *assembler) Buffer() *machine.Buffer { return &a.buffer }

// emit writes an instruction with registers in the fields Rd, Rn and Rm.
func (a *assembler) emit(op uint32, d, n, m reg) {
	a.buffer.Uint32(op | uint32(d&31) | uint32(n&31)<<5 | uint32(m&31)<<16)
}

// inRegister returns x's register, or for a constant one that has been set to it.
func (a *assembler) inRegister(x machine.Operand) reg {
	switch {
	case x.Reg != machine.NoReg:
		return x.Reg
	case x.N == 0:
		return zero
	}
	a.Constant(operand, x.N)
	return operand
}

const (
	opAdd, opSub = 0x8B000000, 0xCB000000
	subtracts    = opAdd ^ opSub
	setsFlags    = 1 << 29
	addImmediate = 0x91000000
	addExtended  = 0x8B206000 // which can name SP
	maxImmediate = 1<<12 - 1
)

// addOrSub writes opAdd or opSub, perhaps with setsFlags. X and, without setsFlags, dst may be SP.
func (a *assembler) addOrSub(op uint32, dst, x reg, y machine.Operand) {
	variant := op ^ opAdd
	switch {
	case y.Reg == machine.NoReg && 0 <= y.N && y.N <= maxImmediate:
		a.emit(addImmediate|variant|uint32(y.N)<<10, dst, x, 0)
	case y.Reg == machine.NoReg && -maxImmediate <= y.N && y.N < 0:
		a.emit(addImmediate|(variant^subtracts)|uint32(-y.N)<<10, dst, x, 0)
	case y.Reg == machine.NoReg:
		a.Constant(scratch, y.N)
		a.emit(addExtended|variant, dst, x, scratch)
	default:
		a.emit(op, dst, x, y.Reg)
	}
}

// patcher returns the Patch for a distance, in instructions, of the given bits and position.
func patcher(bits, shift int) machine.Patch {
	return func(code []byte, distance int) bool {
		n := distance / 4
		binary.LittleEndian.PutUint32(code, binary.LittleEndian.Uint32(code)|uint32(n&(1<<bits-1))<<shift)
		return -1<<(bits-1) <= n && n < 1<<(bits-1)
	}
}

var patchJump, patchBranch = patcher(26, 0), patcher(19, 5)
