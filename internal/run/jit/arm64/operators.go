package arm64

import "github.com/bezout-lab/bezout/internal/run/jit/machine"

var opcodes = [...]uint32{
	machine.Add: opAdd, machine.Sub: opSub, machine.Mul: 0x9B007C00, machine.And: 0x8A000000, machine.Or: 0xAA000000, machine.Xor: 0xCA000000,
	machine.ShiftLeft: 0x9AC02000, machine.ShiftRight: 0x9AC02400, machine.ShiftRightSigned: 0x9AC02800,
	machine.MulHigh: 0x9BC07C00, machine.MulHighSigned: 0x9B407C00,
	machine.Div: 0x9AC00800, machine.Rem: 0x9AC00800, machine.DivSigned: 0x9AC00C00, machine.RemSigned: 0x9AC00C00,
	machine.FloatAdd: 0x1E602800, machine.FloatSub: 0x1E603800, machine.FloatMul: 0x1E600800, machine.FloatDiv: 0x1E601800,
	machine.SingleAdd: 0x1E202800, machine.SingleSub: 0x1E203800, machine.SingleMul: 0x1E200800, machine.SingleDiv: 0x1E201800,

	machine.LeadingZeros: 0xDAC01000, machine.Sqrt: 0x1E61C000, machine.IntToFloat: 0x9E620000, machine.FloatToInt: 0x9E780000,
	machine.Float32To64: 0x1E22C000, machine.Float64To32: 0x1E624000,
}

func (a *assembler) Binary(op machine.Op, dst, x reg, y machine.Operand) {
	constant, n := y.Reg == machine.NoReg, int(y.N)
	switch {
	case op == machine.Add || op == machine.Sub:
		a.addOrSub(opcodes[op], dst, x, y)
	case op == machine.ShiftLeft && constant:
		a.bitField(unsignedField, dst, x, -n&63, 63-n)
	case op == machine.ShiftRight && constant:
		a.bitField(unsignedField, dst, x, n, 63)
	case op == machine.ShiftRightSigned && constant:
		a.bitField(signedField, dst, x, n, 63)
	case op == machine.Rem || op == machine.RemSigned:
		a.emit(opcodes[op], scratch, x, y.Reg)
		a.emit(0x9B008000|uint32(x)<<10, dst, scratch, y.Reg) // MSUB
	default:
		a.emit(opcodes[op], dst, x, a.inRegister(y))
	}
}

func (a *assembler) Checked(op machine.Op, dst, x reg, y machine.Operand, overflow machine.Label) {
	if op != machine.Mul {
		a.addOrSub(opcodes[op]|setsFlags, dst, x, y)
		a.jumpOn(overflowed, overflow)
		return
	}
	multiplier := a.inRegister(y)
	a.emit(opcodes[machine.MulHighSigned], scratch, x, multiplier)
	a.emit(opcodes[machine.Mul], dst, x, multiplier)
	const shiftedBySign = 2<<22 | 63<<10 // ASR #63
	a.emit(opSub|setsFlags|shiftedBySign, zero, scratch, dst)
	a.jumpOn(conditions[machine.NotEqual], overflow)
}

func (a *assembler) Unary(op machine.Op, dst, x reg) {
	switch op {
	case machine.OnesCount:
		a.Move(floatScratch, x)
		a.emit(0x0E205800, floatScratch, floatScratch, 0) // CNT
		a.emit(0x2E303800, floatScratch, floatScratch, 0) // UADDLV
		a.Move(dst, floatScratch)
	case machine.TrailingZeros:
		a.emit(0xDAC00000, dst, x, 0) // RBIT
		a.Unary(machine.LeadingZeros, dst, dst)
	default:
		a.emit(opcodes[op], dst, x, 0)
	}
}
