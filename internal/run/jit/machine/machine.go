// Package machine is what the code generator asks of a processor.
package machine

// A Reg is a general register below FirstFloat, and else a floating-point one.
type Reg uint8

const (
	FirstFloat Reg = 32
	// Regs is one more than the highest Reg.
	Regs      = 64
	NoReg Reg = 0xFF
)

// IsFloat reports whether r is a floating-point register.
func (r Reg) IsFloat() bool { return r >= FirstFloat }

// An Operand is a register, or else, if that is NoReg, a constant of any size.
type Operand struct {
	Reg Reg
	N   int64
}

// In and Constant make the two kinds of Operand.
func In(r Reg) Operand         { return Operand{Reg: r} }
func Constant(n int64) Operand { return Operand{NoReg, n} }

// Memory is the address Base + Index<<Shift + Offset. Index may be NoReg, and Shift is at most 3.
type Memory struct {
	Base, Index Reg
	Shift       uint8
	Offset      int32
}

// At returns the address base + offset.
func At(base Reg, offset int) Memory { return Memory{Base: base, Index: NoReg, Offset: int32(offset)} }

// A Width is the form of a value in memory. In a register, a narrow integer is extended to 64 bits.
type Width uint8

const (
	Word Width = iota // also a float64
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32 // also a float32
)

// Bytes returns the size in memory.
func (w Width) Bytes() int { return [...]int{8, 1, 1, 2, 2, 4, 4}[w] }

// An Op is an operation on 64-bit integers or on floats, of 64 bits unless it says otherwise.
type Op uint8

const (
	Add Op = iota
	Sub
	Mul
	And
	Or
	Xor
	// A shift's count is below 64.
	ShiftLeft
	ShiftRight
	ShiftRightSigned
	MulHigh
	MulHighSigned
	// A divisor is not zero. The signed ones treat -1 as Go does.
	Div
	Rem
	DivSigned
	RemSigned
	FloatAdd
	FloatSub
	FloatMul
	FloatDiv
	// These are on float32s.
	SingleAdd
	SingleSub
	SingleMul
	SingleDiv

	// These have one operand.
	OnesCount
	LeadingZeros
	TrailingZeros
	Sqrt
	IntToFloat
	FloatToInt
	Float32To64
	Float64To32
)

// Commutes reports whether the operands may be exchanged.
func (op Op) Commutes() bool {
	return op == Add || op == Mul || op == And || op == Or || op == Xor || op == MulHigh || op == MulHighSigned
}

// A Cond compares two operands. Conditions come in pairs, each the negation of the other.
type Cond uint8

const (
	Equal Cond = iota
	NotEqual
	Less
	GreaterOrEqual
	Greater
	LessOrEqual
	// These four are unsigned.
	Below
	AboveOrEqual
	Above
	BelowOrEqual
	// The first of each pair is false for a NaN.
	FloatEqual
	FloatNotEqual
	FloatLess
	FloatNotLess
	FloatLessOrEqual
	FloatNotLessOrEqual
)

// Not returns the negation of c.
func (c Cond) Not() Cond { return c ^ 1 }

// IsFloat reports whether c compares float64s.
func (c Cond) IsFloat() bool { return c >= FloatEqual }

// Swapped returns the condition that holds of integers y and x just when c holds of x and y.
func (c Cond) Swapped() Cond {
	return [...]Cond{Equal, NotEqual, Greater, LessOrEqual, Less, GreaterOrEqual, Above, BelowOrEqual, Below, AboveOrEqual}[c]
}

// Holds evaluates c on integers.
func (c Cond) Holds(x, y int64) bool {
	return [...]bool{x == y, x < y, x > y, uint64(x) < uint64(y), uint64(x) > uint64(y)}[c/2] == (c%2 == 0)
}

// An Arch describes a processor, and Go's calling convention on it.
type Arch struct {
	// Ints and Floats carry arguments and results, and Closure the func value.
	Ints, Floats []Reg
	Closure      Reg
	// Goroutine holds the runtime's record of the running goroutine.
	Goroutine        Reg
	SP, FramePointer Reg
	// General and Floating are the registers that may hold values.
	General, Floating []Reg
	// Temps hold no values. An Assembler may itself use the second, and in a division or a high product the first.
	Temps [2]Reg
	// Target is free at a call, for the address to call.
	Target Reg

	// Link is the size of the link at the bottom of a frame, if there is one; see package stack.
	Link int
	// LinkRegister is where a call then leaves its return address.
	LinkRegister Reg
	// Pushed is how much a call itself puts on the stack.
	Pushed int
	// EntryBytes is the length of what Entry writes.
	EntryBytes int
	// TrampolineBytes is what a trampoline takes beside its room; its callee's arguments start TrampolineArgs above its SP.
	TrampolineBytes, TrampolineArgs int

	New func() Assembler
}

// An Assembler encodes instructions. Unless a method says otherwise, dst may be
// any operand's register, and the operands are left alone.
type Assembler interface {
	// Buffer holds the code, and the labels.
	Buffer() *Buffer

	// Move and Constant take either kind of register.
	Move(dst, src Reg)
	Constant(dst Reg, n int64)
	// Swap exchanges two registers of one kind.
	Swap(x, y Reg)
	Load(w Width, dst Reg, from Memory)
	Store(w Width, to Memory, src Operand)
	Address(dst Reg, of Memory)
	Extend(w Width, dst, src Reg)

	Unary(op Op, dst, x Reg)
	// Binary needs a dst that is not y, unless x is too.
	Binary(op Op, dst, x Reg, y Operand)
	// Checked is a signed Add, Sub or Mul that then goes to overflow if it has wrapped.
	// It needs a dst that is not y, and for Mul not x.
	Checked(op Op, dst, x Reg, y Operand, overflow Label)
	// Select sets dst to one of two integers, by a comparison of integers.
	Select(dst Reg, c Cond, x Reg, y Operand, ifTrue, ifFalse Reg)

	Jump(to Label)
	JumpIf(c Cond, x Reg, y Operand, to Label)
	// JumpIfStackIsShort compares SP - need with the goroutine's stack guard, which the scheduler raises to preempt it.
	JumpIfStackIsShort(need int, to Label)
	// JumpIfStackIsDeep compares the stack that is in use with limit. Like JumpIfStackIsShort with a need, it may use Target.
	JumpIfStackIsDeep(limit int, to Label)
	// Align pads to a multiple of n bytes, at most 32, with instructions that do nothing.
	Align(n int)

	// Entry writes code for Go to call, which calls the code that follows it.
	Entry()
	// Enter takes a frame of the given size, and Leave gives it back. Between them a call may be made.
	Enter(size int)
	Leave(size int)
	Call(target Reg)
	Return()
	// Trap writes an instruction that must never run.
	Trap()
}

// The runtime's record of a goroutine starts with the bounds of its stack and its
// guard. The compiler and cgo rely on that too.
const (
	StackBaseOffset  = 8
	StackGuardOffset = 16
)
