package amd64

import "github.com/bezout-lab/bezout/internal/run/jit/machine"

var (
	arithmetics = [...]arithmetic{machine.Add: add, machine.Sub: sub, machine.And: and, machine.Or: or, machine.Xor: xor}
	floatOps    = [...]opcode{
		machine.FloatAdd: prefixF2 | 0x0F58, machine.FloatSub: prefixF2 | 0x0F5C, machine.FloatMul: prefixF2 | 0x0F59, machine.FloatDiv: prefixF2 | 0x0F5E,
		machine.SingleAdd: prefixF3 | 0x0F58, machine.SingleSub: prefixF3 | 0x0F5C, machine.SingleMul: prefixF3 | 0x0F59, machine.SingleDiv: prefixF3 | 0x0F5E,
	}
	// extensions of the opcodes D3 and F7
	shifts   = [...]reg{machine.ShiftLeft: 4, machine.ShiftRight: 5, machine.ShiftRightSigned: 7}
	doubling = [...]reg{machine.MulHigh: 4, machine.MulHighSigned: 5, machine.Div: 6, machine.Rem: 6, machine.DivSigned: 7, machine.RemSigned: 7}
)

func (a *assembler) Binary(op machine.Op, dst, x reg, y machine.Operand) {
	switch {
	case op == machine.Add && dst != x && y.Reg != machine.NoReg:
		a.Address(dst, machine.Memory{Base: x, Index: y.Reg})
	case op == machine.Add && dst != x && fits32(y.N):
		a.Address(dst, machine.At(x, int(y.N)))
	case op <= machine.Xor:
		a.withFlags(op, dst, x, y)
	case op <= machine.ShiftRightSigned:
		a.shift(shifts[op], dst, x, y)
	case op <= machine.MulHighSigned:
		multiplier := a.inRegister(y)
		a.Move(rax, x)
		a.direct(wide|0xF7, doubling[op], multiplier)
		a.Move(dst, rdx)
	case op <= machine.RemSigned:
		a.divide(op, dst, x, y.Reg)
	default:
		a.Move(dst, x)
		a.direct(floatOps[op], dst, y.Reg)
	}
}

// withFlags performs op by an instruction that sets the overflow flag.
func (a *assembler) withFlags(op machine.Op, dst, x reg, y machine.Operand) {
	if op == machine.Mul && y.Reg == machine.NoReg && fits32(y.N) {
		a.direct(wide|0x69, dst, x)
		a.buffer.Uint32(uint32(y.N))
		return
	}
	a.Move(dst, x)
	if op == machine.Mul {
		a.direct(wide|0x0FAF, dst, a.inRegister(y))
	} else {
		a.arithmetic(arithmetics[op], dst, y)
	}
}

func (a *assembler) Checked(op machine.Op, dst, x reg, y machine.Operand, overflow machine.Label) {
	a.withFlags(op, dst, x, y)
	a.jumpOn(overflowed, overflow)
}

func (a *assembler) shift(kind, dst, x reg, count machine.Operand) {
	if count.Reg == machine.NoReg {
		a.Move(dst, x)
		a.direct(wide|0xC1, kind, dst)
		a.buffer.Bytes(byte(count.N))
		return
	}
	a.Move(rax, x)
	a.Move(rdx, rcx)
	a.Move(rcx, count.Reg) // the count must be in CL
	a.direct(wide|0xD3, kind, rax)
	a.Move(rcx, rdx)
	a.Move(dst, rax)
}

func (a *assembler) divide(op machine.Op, dst, x, y reg) {
	a.Move(rax, x)
	if op == machine.Div || op == machine.Rem {
		a.Constant(rdx, 0)
		a.direct(wide|0xF7, doubling[op], y)
	} else { // the processor would trap on the least integer over -1
		a.arithmetic(cmp, y, machine.Constant(-1))
		a.buffer.Bytes(0x75, 7)     // JNE past the next three
		a.direct(wide|0xF7, 3, rax) // NEG
		a.direct(0x33, rdx, rdx)    // XOR
		a.buffer.Bytes(0xEB, 5)     // JMP past the next two
		a.buffer.Bytes(0x48, 0x99)  // CQO
		a.direct(wide|0xF7, doubling[op], y)
	}
	if op == machine.Div || op == machine.DivSigned {
		a.Move(dst, rax)
	} else {
		a.Move(dst, rdx)
	}
}

func (a *assembler) Unary(op machine.Op, dst, x reg) {
	// A scalar instruction keeps the rest of its destination, and so waits for it, unless that is cleared first.
	scalar := func(op opcode) {
		if dst != x {
			a.direct(0x0F57, dst, dst)
		}
		a.direct(op, dst, x)
	}
	// The bit scans leave nothing of use for a zero.
	scan := func(op opcode, ifZero int64) {
		a.Constant(rdx, ifZero)
		a.direct(wide|op, dst, x)
		a.direct(wide|0x0F40|opcode(conditions[machine.Equal]), dst, rdx)
	}
	switch op {
	case machine.OnesCount:
		a.direct(prefixF3|wide|0x0FB8, dst, x)
	case machine.LeadingZeros:
		scan(0x0FBD, 127)
		a.arithmetic(xor, dst, machine.Constant(63))
	case machine.TrailingZeros:
		scan(0x0FBC, 64)
	case machine.Sqrt:
		scalar(prefixF2 | 0x0F51)
	case machine.IntToFloat:
		scalar(prefixF2 | wide | 0x0F2A)
	case machine.FloatToInt:
		a.direct(prefixF2|wide|0x0F2C, dst, x)
	case machine.Float32To64:
		scalar(prefixF3 | 0x0F5A)
	case machine.Float64To32:
		scalar(prefixF2 | 0x0F5A)
	}
}
