// Package amd64 encodes instructions for x86-64. It needs nothing newer than SSE2, but for OnesCount.
package amd64

import (
	"encoding/binary"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

type reg = machine.Reg

const (
	rax reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
)

// Arch follows Go's internal ABI, which keeps BP, R14 and X15 for itself.
var Arch = &machine.Arch{
	Ints: []reg{rax, rbx, rcx, rdi, rsi, r8, r9, r10, r11}, Floats: floats(), Closure: rdx, Goroutine: r14, SP: rsp, FramePointer: rbp,
	General: []reg{rbx, rsi, rdi, r8, r9, r10, r11, r12, r13, r15, rcx}, Floating: floats(),
	Temps: [2]reg{rax, rdx}, Target: r12,
	Pushed: 8, EntryBytes: 8, TrampolineBytes: 16,
	New: func() machine.Assembler { return new(assembler) },
}

func floats() (regs []reg) {
	for i := range reg(15) {
		regs = append(regs, machine.FirstFloat+i)
	}
	return regs
}

type assembler struct{ buffer machine.Buffer }

func (a *assembler) Buffer() *machine.Buffer { return &a.buffer }

// An opcode is up to two bytes, with flags for what goes before them.
type opcode uint32

const (
	wide     opcode = 1 << 16 // REX.W
	byteRegs opcode = 1 << 17 // a REX prefix, so that SIL and DIL are not read as DH and BH
	prefix66 opcode = 0x66 << 24
	prefixF2 opcode = 0xF2 << 24
	prefixF3 opcode = 0xF3 << 24
)

// start writes the prefixes and the opcode. The registers are those of ModRM's reg field, the index and the base.
func (a *assembler) start(op opcode, r, index, base reg) {
	if prefix := byte(op >> 24); prefix != 0 {
		a.buffer.Bytes(prefix)
	}
	rex := byte(r&8>>1 | index&8>>2 | base&8>>3)
	if op&wide != 0 {
		rex |= 8
	}
	if rex != 0 || op&byteRegs != 0 {
		a.buffer.Bytes(0x40 | rex)
	}
	if escape := byte(op >> 8); escape != 0 {
		a.buffer.Bytes(escape)
	}
	a.buffer.Bytes(byte(op))
}

// direct writes an instruction whose ModRM names two registers. R may be an extension of the opcode.
func (a *assembler) direct(op opcode, r, rm reg) {
	a.start(op, r, 0, rm)
	a.buffer.Bytes(byte(0xC0 | r&7<<3 | rm&7))
}

// indirect writes an instruction whose ModRM names a register and memory.
func (a *assembler) indirect(op opcode, r reg, m machine.Memory) {
	index, mode := m.Index, reg(0x80)
	if index == machine.NoReg {
		index = rsp // which means none
	}
	if m.Offset == 0 && m.Base&7 != rbp {
		mode = 0
	} else if fitsByte(int64(m.Offset)) {
		mode = 0x40
	}
	a.start(op, r, index, m.Base)
	if index == rsp && m.Base&7 != rsp {
		a.buffer.Bytes(byte(mode | r&7<<3 | m.Base&7))
	} else {
		a.buffer.Bytes(byte(mode|r&7<<3|4), m.Shift<<6|byte(index&7<<3|m.Base&7))
	}
	switch mode {
	case 0x40:
		a.buffer.Bytes(byte(m.Offset))
	case 0x80:
		a.buffer.Uint32(uint32(m.Offset))
	}
}

func fitsByte(n int64) bool { return n == int64(int8(n)) }
func fits32(n int64) bool   { return n == int64(int32(n)) }

// An arithmetic is one of the eight operations that share their encodings.
type arithmetic reg

const add, or, and, sub, xor, cmp arithmetic = 0, 1, 4, 5, 6, 7

func (a *assembler) arithmetic(op arithmetic, dst reg, y machine.Operand) {
	switch {
	case y.Reg != machine.NoReg || !fits32(y.N):
		a.direct(wide|opcode(op)<<3|3, dst, a.inRegister(y))
	case fitsByte(y.N):
		a.direct(wide|0x83, reg(op), dst)
		a.buffer.Bytes(byte(y.N))
	default:
		a.direct(wide|0x81, reg(op), dst)
		a.buffer.Uint32(uint32(y.N))
	}
}

// inRegister returns x's register, which for a constant is the scratch register.
func (a *assembler) inRegister(x machine.Operand) reg {
	if x.Reg != machine.NoReg {
		return x.Reg
	}
	a.Constant(rdx, x.N)
	return rdx
}

func patchDistance(code []byte, distance int) bool {
	binary.LittleEndian.PutUint32(code, uint32(distance-4))
	return true
}

// distanceTo ends a jump.
func (a *assembler) distanceTo(l machine.Label) {
	a.buffer.Refer(l, patchDistance)
	a.buffer.Uint32(0)
}
