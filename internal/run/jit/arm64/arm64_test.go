package arm64

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

const d0 = machine.FirstFloat

var (
	holders   = []reg{0, 1, 15, 19, 26, 27}
	bases     = []reg{0, 15, 19, 28, 29, sp}
	floating  = []reg{d0, d0 + 1, d0 + 15, d0 + 16, d0 + 30}
	constants = []int64{
		0, 1, -1, 4095, 4096, -4095, -4096, 1<<16 - 1, 1 << 16, -1 << 16, -1<<16 - 1, 1 << 32, 0xFFFF0000FFFF, -0xFFFF0001,
		0x123456789ABCDEF, math.MaxInt64, math.MinInt64,
	}
)

func pairs(first, second []reg, visit func(x, y reg)) {
	for _, x := range first {
		for _, y := range second {
			visit(x, y)
		}
	}
}

func triples(regs []reg, visit func(dst, x, y reg)) {
	pairs(regs, regs, func(dst, x reg) {
		for _, y := range regs {
			visit(dst, x, y)
		}
	})
}

// operands is triples, and each constant for y too.
func operands(visit func(dst, x reg, y machine.Operand)) {
	triples(holders, func(dst, x, y reg) { visit(dst, x, machine.In(y)) })
	pairs(holders[:2], holders, func(dst, x reg) {
		for _, n := range constants {
			visit(dst, x, machine.Constant(n))
		}
	})
}

func TestMoves(t *testing.T) {
	c := newChecker(t)
	for _, kind := range []struct {
		regs          []reg
		mnemonic, via string
	}{{holders, "mov", "x17"}, {floating, "fmov", "d31"}} {
		pairs(kind.regs, kind.regs, func(x, y reg) {
			if c.Move(x, y); x == y {
				c.Expect("")
				return
			}
			c.Expect("%s %s, %s", kind.mnemonic, name(x), name(y))
			c.Swap(x, y)
			c.Expect("%[1]s %[2]s, %[3]s; %[1]s %[3]s, %[4]s; %[1]s %[4]s, %[2]s", kind.mnemonic, kind.via, name(x), name(y))
		})
	}
	pairs(holders, floating, func(r, f reg) {
		c.Move(r, f)
		c.Move(f, r)
		c.Expect("fmov %[1]s, %[2]s; fmov %[2]s, %[1]s", name(r), name(f))
		for _, n := range constants {
			c.Constant(r, n)
			c.Constant(f, n)
			first, text := source(machine.Constant(n))
			c.Expect("%s; %s; fmov %s, %s", set(r, n), first, name(f), text)
		}
	})
	c.Constant(3, -0x123400005679)
	c.Expect("mov x3, #0xffffffffffffa987; movk x3, #0xedcb, lsl #32")
}

func TestAddresses(t *testing.T) {
	c := newChecker(t)
	pairs(holders, bases, func(dst, base reg) {
		for _, offset := range []int32{0, 1, -1, 4095, 4096, -4095, -4096, math.MaxInt32, math.MinInt32} {
			c.Address(dst, machine.At(base, int(offset)))
			c.Expect("%s", offsetBy(dst, base, int64(offset)))
			first, head := "", name(dst)+", "+name(base)
			if offset != 0 {
				first, head = offsetBy(17, base, int64(offset)), name(dst)+", x17"
			}
			for shift := range uint8(4) {
				c.Address(dst, machine.Memory{Base: base, Index: holders[shift], Shift: shift, Offset: offset})
				c.Expect("%s; add %s, %s%s", first, head, name(holders[shift]), extension(head, shift))
			}
		}
	})
}

// A place is an address, with what must come first and how a load or a store then names it.
type place struct {
	machine.Memory
	first, text string
	// unscaled is set for the form that takes an offset in bytes, of 9 bits.
	unscaled bool
}

// placesAt returns addresses at the edges of each form, for a value of 1<<log bytes.
func placesAt(base reg, log uint8) []place {
	size, b := 1<<log, name(base)
	near := func(offset int, unscaled bool) place {
		return place{machine.At(base, offset), "", fmt.Sprintf("[%s,#%d]", b, offset), unscaled}
	}
	far := func(offset int) place {
		return place{machine.At(base, offset), offsetBy(17, base, int64(offset)), "[x17]", false}
	}
	places := []place{
		{machine.At(base, 0), "", "[" + b + "]", false},
		near(size, false), near(4095*size, false), far(4096 * size), near(-1, true), near(-256, true), far(-257), near(255, size > 1), far(math.MinInt32),
		{machine.Memory{Base: base, Index: 19}, "", "[" + b + ",x19]", false},
		{machine.Memory{Base: base, Index: 1, Shift: 3, Offset: 8}, offsetBy(17, base, 8) + "; add x17, x17, x1, uxtx #3", "[x17]", false},
	}
	for shift := uint8(1); shift <= 3; shift++ {
		if m := (machine.Memory{Base: base, Index: 27, Shift: shift}); shift == log {
			places = append(places, place{m, "", fmt.Sprintf("[%s,x27,lsl #%d]", b, shift), false}, far(257))
		} else {
			places = append(places, place{m, fmt.Sprintf("add x17, %s, x27%s", b, extension(b, shift)), "[x17]", false})
		}
	}
	return places
}

func (p place) access(mnemonic, register string) string {
	if p.unscaled {
		mnemonic = mnemonic[:2] + "u" + mnemonic[2:]
	}
	return fmt.Sprintf("%s; %s %s, %s", p.first, mnemonic, register, p.text)
}

func TestLoadsAndStores(t *testing.T) {
	c := newChecker(t)
	for _, test := range []struct {
		width          machine.Width
		log            uint8
		regs           []reg
		load, store    string
		loaded, stored func(reg) string
	}{
		{machine.Word, 3, holders, "ldr", "str", name, name},
		{machine.Int8, 0, holders, "ldrsb", "strb", name, half},
		{machine.Uint8, 0, holders, "ldrb", "strb", half, half},
		{machine.Int16, 1, holders, "ldrsh", "strh", name, half},
		{machine.Uint16, 1, holders, "ldrh", "strh", half, half},
		{machine.Int32, 2, holders, "ldrsw", "str", name, half},
		{machine.Uint32, 2, holders, "ldr", "str", half, half},
		{machine.Word, 3, floating, "ldr", "str", name, name},
		{machine.Uint32, 2, floating, "ldr", "str", half, half},
	} {
		pairs(test.regs, bases, func(r, base reg) {
			for _, p := range placesAt(base, test.log) {
				c.Load(test.width, r, p.Memory)
				c.Store(test.width, p.Memory, machine.In(r))
				c.Expect("%s; %s", p.access(test.load, test.loaded(r)), p.access(test.store, test.stored(r)))
			}
		})
		for _, p := range placesAt(sp, test.log) {
			c.Store(test.width, p.Memory, machine.Constant(0))
			c.Expect("%s", p.access(test.store, test.stored(0)[:1]+"zr"))
			c.Store(test.width, p.Memory, machine.Constant(-1<<40))
			c.Expect("%s; %s", set(16, -1<<40), p.access(test.store, test.stored(16)))
		}
	}
}

func TestExtend(t *testing.T) {
	c := newChecker(t)
	for w, want := range map[machine.Width]string{
		machine.Word: "lsr x%d, x%d, #0", machine.Int8: "sxtb x%d, w%d", machine.Int16: "sxth x%d, w%d", machine.Int32: "sxtw x%d, w%d",
		machine.Uint8: "ubfx x%d, x%d, #0, #8", machine.Uint16: "ubfx x%d, x%d, #0, #16", machine.Uint32: "ubfx x%d, x%d, #0, #32",
	} {
		pairs(holders, holders, func(dst, src reg) {
			c.Extend(w, dst, src)
			c.Expect(want, dst, src)
		})
	}
}

func TestArithmetic(t *testing.T) {
	c := newChecker(t)
	operands(func(dst, x reg, y machine.Operand) {
		head := name(dst) + ", " + name(x)
		for op, m := range map[machine.Op][2]string{machine.Add: {"add", "sub"}, machine.Sub: {"sub", "add"}} {
			c.Binary(op, dst, x, y)
			c.Checked(op, dst, x, y, c.Top)
			c.Expect("%s; %s; b.vs @0", sum(m[0], m[1], head, y), sum(m[0]+"s", m[1]+"s", head, y))
		}
		first, text := source(y)
		for op, mnemonic := range map[machine.Op]string{
			machine.Mul: "mul", machine.And: "and", machine.Or: "orr", machine.Xor: "eor", machine.MulHigh: "umulh", machine.MulHighSigned: "smulh",
		} {
			c.Binary(op, dst, x, y)
			c.Expect("%s; %s %s, %s", first, mnemonic, head, text)
		}
		c.Checked(machine.Mul, dst, x, y, c.Top)
		c.Expect("%s; smulh x17, %s, %s; mul %s, %[2]s, %[3]s; cmp x17, %[4]s, asr #63; b.ne @0", first, name(x), text, name(dst))
	})
}

func TestOperationsOnThreeRegisters(t *testing.T) {
	c := newChecker(t)
	const remainder = " x17, %[2]s, %[3]s; msub %[1]s, x17, %[3]s, %[2]s"
	for op, want := range map[machine.Op]string{
		machine.ShiftLeft: "lsl %s, %s, %s", machine.ShiftRight: "lsr %s, %s, %s", machine.ShiftRightSigned: "asr %s, %s, %s",
		machine.Div: "udiv %s, %s, %s", machine.DivSigned: "sdiv %s, %s, %s", machine.Rem: "udiv" + remainder, machine.RemSigned: "sdiv" + remainder,
		machine.FloatAdd: "fadd %s, %s, %s", machine.FloatSub: "fsub %s, %s, %s", machine.FloatMul: "fmul %s, %s, %s", machine.FloatDiv: "fdiv %s, %s, %s",
	} {
		regs := holders
		if op >= machine.FloatAdd {
			regs = floating
		}
		triples(regs, func(dst, x, y reg) {
			c.Binary(op, dst, x, machine.In(y))
			c.Expect(want, name(dst), name(x), name(y))
		})
	}
}

func TestFloat32Arithmetic(t *testing.T) {
	c := newChecker(t)
	for op, mnemonic := range map[machine.Op]string{machine.SingleAdd: "fadd", machine.SingleSub: "fsub", machine.SingleMul: "fmul", machine.SingleDiv: "fdiv"} {
		triples(floating, func(dst, x, y reg) {
			c.Binary(op, dst, x, machine.In(y))
			c.Expect("%s %s, %s, %s", mnemonic, half(dst), half(x), half(y))
		})
	}
}

func TestShiftsByConstants(t *testing.T) {
	c := newChecker(t)
	for op, mnemonic := range map[machine.Op]string{machine.ShiftLeft: "lsl", machine.ShiftRight: "lsr", machine.ShiftRightSigned: "asr"} {
		for count := range int64(64) {
			dst, x := holders[count%6], holders[count/6%6]
			if c.Binary(op, dst, x, machine.Constant(count)); count == 0 && op == machine.ShiftLeft {
				c.Expect("lsr %s, %s, #0", name(dst), name(x)) // the same instruction
			} else {
				c.Expect("%s %s, %s, #%d", mnemonic, name(dst), name(x), count)
			}
		}
	}
}

func TestUnary(t *testing.T) {
	c := newChecker(t)
	for _, test := range []struct {
		op       machine.Op
		to, from []reg
		want     string
	}{
		{machine.OnesCount, holders, holders, "fmov d31, x%[2]d; cnt v31.8b, v31.8b; uaddlv h31, v31.8b; fmov x%[1]d, d31"},
		{machine.LeadingZeros, holders, holders, "clz x%d, x%d"},
		{machine.TrailingZeros, holders, holders, "rbit x%d, x%d; clz x%[1]d, x%[1]d"},
		{machine.Sqrt, floating, floating, "fsqrt d%d, d%d"},
		{machine.IntToFloat, floating, holders, "scvtf d%d, x%d"},
		{machine.FloatToInt, holders, floating, "fcvtzs x%d, d%d"},
		{machine.Float32To64, floating, floating, "fcvt d%d, s%d"},
		{machine.Float64To32, floating, floating, "fcvt s%d, d%d"},
	} {
		pairs(test.to, test.from, func(dst, x reg) {
			c.Unary(test.op, dst, x)
			c.Expect(test.want, dst%d0, x%d0)
		})
	}
}

func TestIntegerConditions(t *testing.T) {
	c := newChecker(t)
	for cond, suffix := range map[machine.Cond]string{
		machine.Equal: "eq", machine.NotEqual: "ne", machine.Less: "lt", machine.GreaterOrEqual: "ge", machine.Greater: "gt", machine.LessOrEqual: "le",
		machine.Below: "cc", machine.AboveOrEqual: "cs", machine.Above: "hi", machine.BelowOrEqual: "ls",
	} {
		operands(func(dst, x reg, y machine.Operand) {
			compare := sum("cmp", "cmn", name(x), y)
			c.Select(dst, cond, x, y, 1, 19)
			c.Expect("%s; csel %s, x1, x19, %s", compare, name(dst), suffix)
			c.JumpIf(cond, x, y, c.Top)
			if short := map[string]string{"eq": "cbz", "ne": "cbnz"}[suffix]; short != "" && y == machine.Constant(0) {
				c.Expect("%s %s, @0", short, name(x))
			} else {
				c.Expect("%s; b.%s @0", compare, suffix)
			}
		})
	}
}

// A NaN sets C and V, so lt and le would hold of it.
func TestFloatConditions(t *testing.T) {
	c := newChecker(t)
	for cond, suffix := range map[machine.Cond]string{
		machine.FloatEqual: "eq", machine.FloatNotEqual: "ne", machine.FloatLess: "mi", machine.FloatNotLess: "pl",
		machine.FloatLessOrEqual: "ls", machine.FloatNotLessOrEqual: "hi",
	} {
		pairs(floating, floating, func(x, y reg) {
			c.JumpIf(cond, x, machine.In(y), c.Top)
			c.Expect("fcmp %s, %s; b.%s @0", name(x), name(y), suffix)
		})
	}
}

func TestCallsAndFrames(t *testing.T) {
	c := newChecker(t)
	for _, r := range holders {
		c.Call(r)
		c.Return()
		c.Trap()
		c.Expect("blr %s; ret; brk #0x0", name(r))
	}
	for size, link := range map[int]place{
		16: {text: "[sp,#8]"}, 4080: {text: "[sp,#4072]"}, 4096: {text: "[sp,#4088]"}, 32768: {text: "[sp,#32760]"},
		32784: {first: "mov x17, #0x8008; add x17, sp, x17", text: "[x17]"},
	} {
		n := machine.Constant(int64(size))
		c.Enter(size)
		c.Expect("%s; %s", sum("sub", "add", "sp, sp", n), link.access("str", "x30"))
		c.Leave(size)
		c.Expect("%s; %s", link.access("ldr", "x30"), sum("add", "sub", "sp, sp", n))
	}
	for _, n := range []int64{0, 4095, 4096, 480 << 20} {
		c.JumpIfStackIsShort(int(n), c.Top)
		c.Expect("%s; ldr x16, [x28,#16]; cmp x27, x16; b.ls @0", offsetBy(27, sp, -n))
		c.JumpIfStackIsDeep(int(n), c.Top)
		c.Expect("%s; ldr x16, [x28,#8]; cmp x27, x16; b.cc @0", offsetBy(27, sp, n))
	}
	if c.Entry(); len(c.Buffer().Code) != Arch.EntryBytes {
		t.Errorf("an entry has %d bytes", len(c.Buffer().Code))
	}
	c.Expect("str x30, [sp,#-16]!; bl @4; ldr x30, [sp],#16; ret")
	for before := range 9 {
		for range before {
			c.Return()
		}
		c.Align(32)
		c.Expect("%s%s", strings.Repeat("ret; ", before), strings.Repeat("nop; ", (8-before)%8))
	}
}

// A conditional jump reaches 2^18 instructions back, and one less ahead.
func TestReachOfJumps(t *testing.T) {
	for _, test := range []struct {
		jump  func(a machine.Assembler, to machine.Label)
		want  string
		short bool
	}{
		{machine.Assembler.Jump, "b", false},
		{func(a machine.Assembler, to machine.Label) { a.JumpIf(machine.Equal, 1, machine.Constant(0), to) }, "cbz x1,", true},
		{func(a machine.Assembler, to machine.Label) { a.(*assembler).jumpOn(overflowed, to) }, "b.vs", true},
	} {
		for distance, isNear := range map[int]bool{1: true, -1: true, 1<<18 - 1: true, 1 << 18: false, -1 << 18: true, -1<<18 - 1: false} {
			a, from, to := Arch.New(), max(-distance, 0), max(distance, 0)
			code := a.Buffer()
			label := code.NewLabel()
			code.Mark(label)
			code.Bytes(make([]byte, 4*from)...)
			if test.jump(a, label); distance > 0 {
				code.Bytes(make([]byte, 4*(to-1))...)
				code.Mark(label)
			}
			if linked := code.Link(); linked != (isNear || !test.short) {
				t.Errorf("%s over %d instructions: Link gives %v", test.want, distance, linked)
			} else if got, want := instructionAt(code.Code, from), fmt.Sprint(test.want, " @", to); linked && got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}
