package amd64

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

const x0 = machine.FirstFloat

var (
	everyGeneral = []reg{rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15}
	// Operators get neither RAX nor RDX, which the assembler uses itself.
	holders   = []reg{rcx, rbx, rbp, rsi, r8, r12, r13, r15}
	floating  = []reg{x0, x0 + 4, x0 + 7, x0 + 8, x0 + 13, x0 + 14}
	constants = []int64{0, 1, -1, 127, 128, -128, -129, 1<<31 - 1, 1 << 31, -1 << 31, -1<<31 - 1, 1<<32 - 1, 1 << 32, math.MaxInt64, math.MinInt64}
	offsets   = []int32{0, 1, -1, 127, 128, -128, -129, math.MaxInt32, math.MinInt32}
)

func pairs(first, second []reg, visit func(x, y reg)) {
	for _, x := range first {
		for _, y := range second {
			visit(x, y)
		}
	}
}

// triples visits each choice of registers that Binary allows.
func triples(regs []reg, visit func(dst, x, y reg)) {
	pairs(regs, regs, func(dst, x reg) {
		for _, y := range regs {
			if dst != y || x == y {
				visit(dst, x, y)
			}
		}
	})
}

// operands is triples, and each constant for y too.
func operands(visit func(dst, x reg, y machine.Operand)) {
	triples(holders, func(dst, x, y reg) { visit(dst, x, machine.In(y)) })
	pairs(holders, holders, func(dst, x reg) {
		for _, n := range constants {
			visit(dst, x, machine.Constant(n))
		}
	})
}

func TestMoves(t *testing.T) {
	c := newChecker(t)
	pairs(everyGeneral, everyGeneral, func(x, y reg) {
		c.Move(x, y)
		c.Expect("%s", move(x, y))
		c.Swap(x, y)
		c.Expect("XCHG %v, %v", name(y), name(x))
	})
	pairs(floating, floating, func(x, y reg) {
		c.Move(x, y)
		if c.Expect("%s", move(x, y)); x != y {
			c.Swap(x, y)
			c.Expect("XORPS %[1]v, %[2]v; XORPS %[2]v, %[1]v; XORPS %[1]v, %[2]v", name(x), name(y))
		}
	})
	pairs(everyGeneral, floating, func(r, f reg) {
		c.Move(r, f)
		c.Move(f, r)
		c.Expect("MOVQ %[1]v, %[2]v; MOVQ %[2]v, %[1]v", name(r), name(f))
	})
	for _, n := range constants {
		for _, r := range everyGeneral {
			c.Constant(r, n)
			c.Expect("%s", set(r, n))
		}
		for _, f := range floating {
			c.Constant(f, n)
			c.Expect("%s; MOVQ %v, RDX", set(rdx, n), name(f))
		}
	}
}

func TestAddresses(t *testing.T) {
	c := newChecker(t)
	pairs(everyGeneral, everyGeneral, func(base, index reg) {
		for i, offset := range offsets {
			m, dst := machine.Memory{Base: base, Index: index, Shift: uint8(i+int(base)) % 4, Offset: offset}, everyGeneral[(int(index)+i)%16]
			if index == rsp { // which cannot be an index
				m = machine.At(base, int(offset))
			}
			c.Address(dst, m)
			c.Expect("LEA %v, %s", name(dst), memory(0, m))
		}
	})
}

// widths has the instruction that extends each, and how much of its destination that names.
var widths = map[machine.Width]struct {
	extend string
	bytes  int
}{
	machine.Word: {"MOV", 8}, machine.Int8: {"MOVSX", 8}, machine.Uint8: {"MOVZX", 4}, machine.Int16: {"MOVSX", 8},
	machine.Uint16: {"MOVZX", 4}, machine.Int32: {"MOVSXD", 8}, machine.Uint32: {"MOV", 4},
}

var places = []machine.Memory{
	machine.At(rax, 0), machine.At(rsp, 0), machine.At(rbp, 0), machine.At(r12, 128), machine.At(r13, 0), machine.At(rsi, -128),
	{Base: rbp, Index: r12, Shift: 3}, {Base: r13, Index: rbp}, {Base: rsp, Index: r13, Shift: 1, Offset: -129},
}

func TestWidths(t *testing.T) {
	c := newChecker(t)
	for w, want := range widths {
		pairs(everyGeneral, everyGeneral, func(dst, src reg) {
			c.Extend(w, dst, src)
			c.Expect("%s %v, %v", want.extend, part(dst, want.bytes), part(src, w.Bytes()))
		})
		for _, m := range places {
			place := memory(w.Bytes(), m)
			for _, r := range everyGeneral {
				c.Load(w, r, m)
				c.Store(w, m, machine.In(r))
				c.Expect("%s %v, %s; MOV %[3]s, %v", want.extend, part(r, want.bytes), place, part(r, w.Bytes()))
			}
			for _, n := range constants {
				// The disassembler takes only a byte for unsigned.
				first, text := source(machine.Constant([...]int64{1: int64(uint8(n)), 2: int64(int16(n)), 4: int64(int32(n)), 8: n}[w.Bytes()]))
				c.Store(w, m, machine.Constant(n))
				c.Expect("%s; MOV %s, %s", first, place, text)
			}
		}
	}
	for w, want := range map[machine.Width]string{machine.Word: "MOVSD_XMM", machine.Uint32: "MOVSS"} {
		for _, m := range places {
			for _, f := range floating {
				c.Load(w, f, m)
				c.Store(w, m, machine.In(f))
				c.Expect("%[1]s %[2]v, %[3]s; %[1]s %[3]s, %[2]v", want, name(f), memory(w.Bytes(), m))
			}
		}
	}
}

func TestArithmetic(t *testing.T) {
	c := newChecker(t)
	for op, mnemonic := range map[machine.Op]string{
		machine.Add: "ADD", machine.Sub: "SUB", machine.Mul: "IMUL", machine.And: "AND", machine.Or: "OR", machine.Xor: "XOR",
	} {
		operands(func(dst, x reg, y machine.Operand) {
			first, text := source(y)
			immediate := y.Reg == machine.NoReg && first == ""
			want := fmt.Sprintf("%s; %s; %s %v, %s", move(dst, x), first, mnemonic, name(dst), text)
			if op == machine.Mul && immediate {
				want = fmt.Sprintf("IMUL %v, %v, %s", name(dst), name(x), text)
			}
			if op <= machine.Mul {
				c.Checked(op, dst, x, y, c.Top)
				c.Expect("%s; JO @0", want)
			}
			if op == machine.Add && dst != x && first == "" { // one instruction, which sets no flags
				want = fmt.Sprintf("LEA %v, %s", name(dst), memory(0, machine.Memory{Base: x, Index: y.Reg, Offset: int32(y.N)}))
			}
			c.Binary(op, dst, x, y)
			c.Expect("%s", want)
		})
	}
}

func TestShifts(t *testing.T) {
	c := newChecker(t)
	for op, mnemonic := range map[machine.Op]string{machine.ShiftLeft: "SHL", machine.ShiftRight: "SHR", machine.ShiftRightSigned: "SAR"} {
		triples(holders, func(dst, x, count reg) {
			c.Binary(op, dst, x, machine.In(count))
			c.Expect("%s; MOV RDX, RCX; %s; %s RAX, CL; MOV RCX, RDX; %s", move(rax, x), move(rcx, count), mnemonic, move(dst, rax))
		})
		pairs(holders, holders, func(dst, x reg) {
			for _, count := range []int64{0, 1, 32, 63} {
				c.Binary(op, dst, x, machine.Constant(count))
				c.Expect("%s; %s %v, %d", move(dst, x), mnemonic, name(dst), count)
			}
		})
	}
}

func TestHighProductsAndDivisions(t *testing.T) {
	c := newChecker(t)
	for op, mnemonic := range map[machine.Op]string{machine.MulHigh: "MUL", machine.MulHighSigned: "IMUL"} {
		operands(func(dst, x reg, y machine.Operand) {
			if c.Binary(op, dst, x, y); y.Reg == machine.NoReg {
				c.Expect("%s; %s; %s RDX; %s", set(rdx, y.N), move(rax, x), mnemonic, move(dst, rdx))
			} else {
				c.Expect("%s; %s %v; %s", move(rax, x), mnemonic, name(y.Reg), move(dst, rdx))
			}
		})
	}
	const (
		unsigned = "MOV RAX, %[2]v; MOV EDX, 0; DIV %[3]v; MOV %[1]v, "
		signed   = "MOV RAX, %[2]v; CMP %[3]v, -1; JNE @6; NEG RAX; XOR EDX, EDX; JMP @8; CQO; IDIV %[3]v; MOV %[1]v, "
	)
	for op, want := range map[machine.Op]string{
		machine.Div: unsigned + "RAX", machine.Rem: unsigned + "RDX", machine.DivSigned: signed + "RAX", machine.RemSigned: signed + "RDX",
	} {
		triples(holders, func(dst, x, y reg) {
			c.Binary(op, dst, x, machine.In(y))
			c.Expect(want, name(dst), name(x), name(y))
		})
	}
}

func TestFloatArithmetic(t *testing.T) {
	c := newChecker(t)
	for op, mnemonic := range map[machine.Op]string{
		machine.FloatAdd: "ADDSD", machine.FloatSub: "SUBSD", machine.FloatMul: "MULSD", machine.FloatDiv: "DIVSD",
		machine.SingleAdd: "ADDSS", machine.SingleSub: "SUBSS", machine.SingleMul: "MULSS", machine.SingleDiv: "DIVSS",
	} {
		triples(floating, func(dst, x, y reg) {
			c.Binary(op, dst, x, machine.In(y))
			c.Expect("%s; %s %v, %v", move(dst, x), mnemonic, name(dst), name(y))
		})
	}
}

func TestUnary(t *testing.T) {
	c := newChecker(t)
	for _, test := range []struct {
		op       machine.Op
		to, from []reg
		want     string
	}{
		{machine.OnesCount, holders, holders, "POPCNT %v, %v"},
		{machine.LeadingZeros, holders, holders, "MOV EDX, 127; BSR %v, %v; CMOVE %[1]v, RDX; XOR %[1]v, 63"},
		{machine.TrailingZeros, holders, holders, "MOV EDX, 64; BSF %v, %v; CMOVE %[1]v, RDX"},
		{machine.Sqrt, floating, floating, "SQRTSD %v, %v"},
		{machine.IntToFloat, floating, holders, "CVTSI2SD %v, %v"},
		{machine.FloatToInt, holders, floating, "CVTTSD2SI %v, %v"},
		{machine.Float32To64, floating, floating, "CVTSS2SD %v, %v"},
		{machine.Float64To32, floating, floating, "CVTSD2SS %v, %v"},
	} {
		pairs(test.to, test.from, func(dst, x reg) {
			want := fmt.Sprintf(test.want, name(dst), name(x))
			if dst.IsFloat() && dst != x { // so as not to wait for what it held
				want = fmt.Sprintf("XORPS %v, %[1]v; %s", name(dst), want)
			}
			c.Unary(test.op, dst, x)
			c.Expect("%s", want)
		})
	}
}

var suffixes = map[machine.Cond]string{
	machine.Equal: "E", machine.NotEqual: "NE", machine.Less: "L", machine.GreaterOrEqual: "GE", machine.Greater: "G", machine.LessOrEqual: "LE",
	machine.Below: "B", machine.AboveOrEqual: "AE", machine.Above: "A", machine.BelowOrEqual: "BE",
}

func TestIntegerConditions(t *testing.T) {
	c := newChecker(t)
	for cond, suffix := range suffixes {
		operands(func(dst, x reg, y machine.Operand) {
			first, text := source(y)
			compare := fmt.Sprintf("%s; CMP %v, %s", first, name(x), text)
			if text == "0" {
				compare = fmt.Sprintf("TEST %v, %[1]v", name(x))
			}
			c.JumpIf(cond, x, y, c.Top)
			c.Expect("%s; J%s @0", compare, suffix)
			if c.Select(dst, cond, x, y, rsi, r13); dst == rsi {
				c.Expect("%s; CMOV%s RSI, R13", compare, suffixes[cond.Not()])
			} else {
				c.Expect("%s; %s; CMOV%s %v, RSI", compare, move(dst, r13), suffix, name(dst))
			}
		})
	}
}

// A NaN sets the flags for "below", "equal" and "parity". So x < y is asked as y > x.
func TestFloatConditions(t *testing.T) {
	c := newChecker(t)
	for cond, want := range map[machine.Cond]string{
		machine.FloatEqual: "JP @3; JE @0", machine.FloatNotEqual: "JP @0; JNE @0",
		machine.FloatLess: "JA @0", machine.FloatNotLess: "JBE @0", machine.FloatLessOrEqual: "JAE @0", machine.FloatNotLessOrEqual: "JB @0",
	} {
		pairs(floating, floating, func(x, y reg) {
			c.JumpIf(cond, x, machine.In(y), c.Top)
			c.Expect("UCOMISD %v, %v; %s", name(y), name(x), want)
		})
	}
}

func TestCallsAndFrames(t *testing.T) {
	c := newChecker(t)
	for _, r := range everyGeneral {
		c.Call(r)
		c.Expect("CALL %v", name(r))
	}
	for _, size := range []int{8, 120, 128, 1 << 20} {
		c.Enter(size)
		c.Leave(size)
		c.Return()
		c.Trap()
		c.Expect("SUB RSP, %d; ADD RSP, %[1]d; RET; INT 3", size)
		c.JumpIfStackIsShort(size, c.Top)
		c.Expect("LEA R12, 0[RSP-%d]; CMP R12, 8[R14+16]; JBE @0", size)
		c.JumpIfStackIsDeep(size, c.Top)
		c.Expect("MOV R12, 8[R14+8]; SUB R12, RSP; CMP R12, %d; JA @0", size)
	}
	c.JumpIfStackIsShort(0, c.Top)
	c.Expect("CMP RSP, 8[R14+16]; JBE @0")
	if c.Entry(); len(c.Buffer().Code) != Arch.EntryBytes {
		t.Errorf("an entry has %d bytes", len(c.Buffer().Code))
	}
	c.Expect("CALL @4; RET; INT 3; INT 3")
}

func TestJumps(t *testing.T) {
	c := newChecker(t)
	for _, gap := range []int{0, 127, 128, 1 << 16} {
		end := c.Buffer().NewLabel()
		c.Jump(end)
		for range gap {
			c.Return()
		}
		c.Jump(c.Top)
		c.Buffer().Mark(end)
		c.Expect("JMP @%d; %sJMP @0", gap+2, strings.Repeat("RET; ", gap))
	}
}

func TestAlign(t *testing.T) {
	for _, n := range []int{1, 8, 16, 32} {
		for before := range 65 {
			a := Arch.New()
			a.Buffer().Bytes(make([]byte, before)...)
			a.Align(n)
			padding := a.Buffer().Code[before:]
			if (before+len(padding))%n != 0 || len(padding) >= n {
				t.Errorf("%d bytes get %d more for a multiple of %d", before, len(padding), n)
			}
			for _, line := range disassemble(padding) {
				if !strings.HasPrefix(line, "NOP") {
					t.Errorf("the padding % x has %s", padding, line)
				}
			}
		}
	}
}
