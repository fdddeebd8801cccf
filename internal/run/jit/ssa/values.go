package ssa

import (
	"math/bits"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

// These methods fold constants, and reuse a value that a dominating block has computed.

// An expression is all that tells one computation from another.
type expression struct {
	op      Op
	class   Class
	variant uint8
	x, y    int32
	n       int64
}

// nearDominators bounds the search for a value to reuse.
const nearDominators = 12

// reused returns an earlier value of the expression, or else the one that it adds and has set up.
func (b *Builder) reused(e expression, setUp func(*Value), args ...*Value) *Value {
	e.x, e.y = args[0].ID, -1
	if len(args) > 1 {
		e.y = args[1].ID
	}
	if v := b.known[e]; v != nil {
		for i, block := 0, b.Block; i < nearDominators && block != nil; i, block = i+1, block.dominator {
			if block == v.Block {
				return v
			}
		}
	}
	v := b.add(e.op, e.class, args...)
	v.N, b.known[e] = e.n, v
	setUp(v)
	return v
}

// Const returns a constant. For a Float, n is its bits.
func (b *Builder) Const(class Class, n int64) *Value {
	v := b.constants[constant{class, n}]
	if v == nil {
		v = b.newValue(Const, class)
		v.N, b.constants[constant{class, n}] = n, v
	}
	return v
}

// Int returns a Scalar constant.
func (b *Builder) Int(n int) *Value { return b.Const(Scalar, int64(n)) }

// Params adds the function's parameters, which must come before any other value.
func (b *Builder) Params() []*Value { return b.receive(Param, b.f.Params) }

// receive adds the values of kind op that arrive in the given places.
func (b *Builder) receive(op Op, places []Place) []*Value {
	values := b.List(len(places))
	for i, place := range places {
		values[i] = b.add(op, place.Class)
		values[i].N = int64(i)
	}
	for i, place := range places {
		values[i] = b.Extend(place.Width, values[i]) // Go leaves the high bits of a register undefined
	}
	return values
}

// Goroutine returns what rtype.GoroutineID does.
func (b *Builder) Goroutine() *Value { return b.add(Goroutine, Scalar) }

// As returns the bits of x in the given class.
func (b *Builder) As(class Class, x *Value) *Value {
	switch {
	case x.Class == class:
		return x
	case x.Op == Const:
		return b.Const(class, x.N)
	}
	return b.add(Copy, class, x)
}

// Extend returns the low bits of x, extended as w says.
func (b *Builder) Extend(w machine.Width, x *Value) *Value {
	switch {
	case w == machine.Word || x.Class != Scalar || (x.Op == Extend || x.Op == Load) && x.Width == w:
		return x
	case x.Op == Const:
		n := x.N
		return b.Const(Scalar, [...]int64{n, int64(int8(n)), int64(uint8(n)), int64(int16(n)), int64(uint16(n)), int64(int32(n)), int64(uint32(n))}[w])
	}
	return b.reused(expression{op: Extend, class: Scalar, variant: uint8(w)}, func(v *Value) { v.Width = w }, x)
}

// Unary returns op x.
func (b *Builder) Unary(op machine.Op, x *Value) *Value {
	class := Float
	if op < machine.Sqrt || op == machine.FloatToInt {
		class = Scalar
	}
	return b.reused(expression{op: Unary, class: class, variant: uint8(op)}, func(v *Value) { v.Machine = op }, x)
}

// Binary returns x op y.
func (b *Builder) Binary(op machine.Op, x, y *Value) *Value {
	if x.Op == Const && op.Commutes() {
		x, y = y, x
	}
	class := Scalar
	if op >= machine.FloatAdd {
		class = Float
	} else if y.Op == Const {
		if folded := b.fold(op, x, y.N); folded != nil {
			return folded
		}
	}
	return b.reused(expression{op: Binary, class: class, variant: uint8(op)}, func(v *Value) { v.Machine = op }, x, y)
}

// With returns x op n.
func (b *Builder) With(op machine.Op, x *Value, n int64) *Value {
	return b.Binary(op, x, b.Const(Scalar, n))
}

// fold returns a cheaper form of x op n, or nil.
func (b *Builder) fold(op machine.Op, x *Value, n int64) *Value {
	switch {
	case x.Op == Const && op <= machine.ShiftRightSigned:
		m, count := x.N, uint64(n)
		return b.Const(Scalar, [...]int64{m + n, m - n, m * n, m & n, m | n, m ^ n, m << count, int64(uint64(m) >> count), m >> count}[op])
	case n == 0 && (op == machine.Mul || op == machine.And):
		return b.Int(0)
	case n == 0 && op <= machine.ShiftRightSigned, n == -1 && op == machine.And:
		return b.As(Scalar, x)
	case op == machine.Sub:
		return b.With(machine.Add, x, -n)
	case op == machine.Mul && n&(n-1) == 0:
		return b.With(machine.ShiftLeft, x, int64(bits.TrailingZeros64(uint64(n))))
	case n != 0 && (op == machine.Div || op == machine.DivSigned):
		return b.quotient(x, n, op == machine.DivSigned)
	case n != 0 && (op == machine.Rem || op == machine.RemSigned):
		return b.remainder(x, n, op == machine.RemSigned)
	}
	return nil
}

// Checked returns x op y, for a signed Add, Sub or Mul. If that wraps, it calls callee with x and y.
func (b *Builder) Checked(op machine.Op, x, y *Value, callee *Callee) *Value {
	small := func(v *Value) bool {
		return v.Op == Const && v.N == int64(int32(v.N)) || (v.Op == Extend || v.Op == Load) && v.Width != machine.Word && v.Width != machine.Uint32
	}
	if small(x) && small(y) {
		return b.Binary(op, x, y)
	}
	v := b.add(Checked, Scalar, x, y)
	v.Machine, v.Callee = op, callee
	return v
}

// comparison puts a constant second, and sees through a Select of 1 or 0.
func comparison(c machine.Cond, x, y *Value) (machine.Cond, *Value, *Value) {
	if x.Op == Const && !c.IsFloat() {
		c, x, y = c.Swapped(), y, x
	}
	if c <= machine.NotEqual && y.IsConst(0) && x.Op == Select && x.Args[2].IsConst(1) && x.Args[3].IsConst(0) {
		return x.Cond ^ c ^ machine.NotEqual, x.Args[0], x.Args[1]
	}
	return c, x, y
}

// Select returns one of two integers or pointers, by a comparison of integers.
func (b *Builder) Select(c machine.Cond, x, y, ifTrue, ifFalse *Value) *Value {
	c, x, y = comparison(c, x, y)
	if ifTrue == ifFalse || x.Op == Const && y.Op == Const && c.Holds(x.N, y.N) {
		return ifTrue
	} else if x.Op == Const && y.Op == Const {
		return ifFalse
	}
	v := b.add(Select, ifTrue.Class, x, y, ifTrue, ifFalse)
	v.Cond = c
	return v
}

// Holds returns 1 if a comparison of integers holds, and else 0.
func (b *Builder) Holds(c machine.Cond, x, y *Value) *Value {
	return b.Select(c, x, y, b.Int(1), b.Int(0))
}

// maxOffset keeps the sum of two offsets within an instruction's 32 bits.
const maxOffset = 1 << 29

// Offset returns the pointer p + n.
func (b *Builder) Offset(p *Value, n uintptr) *Value {
	switch {
	case n == 0:
		return p
	case n > maxOffset:
		return b.Element(p, b.add(Copy, Scalar, b.Int(int(n))), 1)
	case p.Op == Address && p.N < maxOffset:
		return b.address(p.Args, p.Shift, p.N+int64(n))
	}
	return b.address([]*Value{p}, 0, int64(n))
}

// Element returns the pointer p + i*size.
func (b *Builder) Element(p, i *Value, size uintptr) *Value {
	if i.Op == Const || size == 0 {
		return b.Offset(p, uintptr(i.N)*size)
	}
	shift, offset := min(bits.TrailingZeros(uint(size)), 3), int64(0)
	if p.Op == Address && len(p.Args) == 1 {
		p, offset = p.Args[0], p.N
	}
	return b.address([]*Value{p, b.With(machine.Mul, i, int64(size>>shift))}, uint8(shift), offset)
}

func (b *Builder) address(args []*Value, shift uint8, offset int64) *Value {
	return b.reused(expression{op: Address, class: Pointer, variant: shift, n: offset}, func(v *Value) { v.Shift = shift }, args...)
}

// access makes v, a Load or a Store, use the address p + offset.
func (b *Builder) access(v *Value, w machine.Width, p *Value, offset uintptr) *Value {
	if v.Width, v.N = w, int64(offset); p.Op == Address {
		v.Args, v.Shift, v.N = append(v.Args, p.Args...), p.Shift, v.N+p.N
	} else {
		v.Args = append(v.Args, p)
	}
	return v
}

// Load returns what is at p + offset.
func (b *Builder) Load(class Class, w machine.Width, p *Value, offset uintptr) *Value {
	return b.access(b.add(Load, class), w, p, offset)
}

// LoadFixed returns the pointer at p + offset, which never changes.
func (b *Builder) LoadFixed(p *Value, offset uintptr) *Value {
	return b.reused(expression{op: Load, class: Pointer, n: int64(offset)}, func(*Value) {}, p)
}

// Store puts x at p + offset. A pointer needs a barrier, unless it is stored in a frame.
func (b *Builder) Store(w machine.Width, p *Value, offset uintptr, x *Value, barrier *Callee) {
	v := b.access(b.add(Store, Effect, x), w, p, offset)
	if v.Callee = barrier; b.speculative && x.Class == Pointer {
		b.noteStore(v)
	}
}

// TrapIf calls callee, which does not return, if a comparison holds.
func (b *Builder) TrapIf(c machine.Cond, x, y *Value, callee *Callee, args ...*Value) {
	if c, x, y = comparison(c, x, y); x.Op != Const || y.Op != Const || c.Holds(x.N, y.N) {
		b.reused(expression{op: Trap, variant: uint8(c)}, func(v *Value) { v.Cond, v.Callee, v.Args = c, callee, append(v.Args, args...) }, x, y)
	}
}

// ReportIf calls callee if a comparison holds, which it seldom does.
func (b *Builder) ReportIf(c machine.Cond, x, y *Value, callee *Callee, args ...*Value) {
	if c, x, y = comparison(c, x, y); x.Op != Const || y.Op != Const || c.Holds(x.N, y.N) {
		v := b.add(Report, Effect, append([]*Value{x, y}, args...)...)
		v.Cond, v.Callee = c, callee
	}
}

// Halt ends a block whose last call does not return.
func (b *Builder) Halt() {
	b.Block.Cold = true
	b.end(Unreachable)
}

// Poll calls callee if the task wants attention, or if the scheduler does and it is asked too.
func (b *Builder) Poll(callee *Callee, scheduler bool) {
	v := b.add(Poll, Effect)
	if v.Callee = callee; scheduler {
		v.N = 1
	}
}

// Call returns the results of a call. Args are as for the Op.
func (b *Builder) Call(callee *Callee, args ...*Value) []*Value {
	b.add(Call, Effect, args...).Callee = callee
	results := b.receive(Result, callee.Results)
	if callee.Allocates > 0 {
		results[0].isObject, b.speculative = true, true
	}
	return results
}

// Escape says that the objects of the pointers among values may be kept by other code.
func (b *Builder) Escape(values ...*Value) {
	for _, x := range values {
		if x.Class == Pointer && !x.IsFloating() {
			b.add(KeepAlive, Effect, x).N = 1
		}
	}
}

// KeepAlive keeps the objects of the pointers among values from the collector until here.
func (b *Builder) KeepAlive(values []*Value) {
	for _, x := range values {
		if x.Class == Pointer && !x.IsFloating() {
			b.add(KeepAlive, Effect, x)
		}
	}
}
