package ir

import (
	"go/token"
	"reflect"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// These methods add one operation each, after views that give its operands the types that it wants.

func (b *Builder) Panic(x Slot)           { b.do(OpPanic, x) }
func (b *Builder) Fault(text string)      { b.emit(Op{Kind: OpFault, Text: text}) }
func (b *Builder) Defer(list, thunk Slot) { b.do(OpDefer, list, thunk) }
func (b *Builder) Recover(dst Slot)       { b.set(OpRecover, dst) }
func (b *Builder) Go(thunk Slot)          { b.do(OpGo, thunk) }

func (b *Builder) Move(dst, x Slot) {
	if dst != x {
		b.set(OpMove, dst, x)
	}
}

func (b *Builder) Zero(dst Slot)       { b.set(OpZero, dst) }
func (b *Builder) IsNil(dst, x Slot)   { b.set(OpIsNil, dst, x) }
func (b *Builder) Convert(dst, x Slot) { b.set(OpConvert, dst, x) }
func (b *Builder) Fresh(alias Slot)    { b.set(OpFresh, alias) }
func (b *Builder) Address(dst, x Slot) { b.set(OpAddress, dst, x) }

func (b *Builder) Unary(dst Slot, op token.Token, x Slot, overflow Overflow) {
	b.emit(Op{Kind: OpUnary, Out: slots(b.View(dst, b.Type(x))), In: slots(x), Token: op, Overflow: overflow})
}

func (b *Builder) Binary(dst, x Slot, op token.Token, y Slot, overflow Overflow) {
	if op != token.SHL && op != token.SHR {
		y = b.View(y, b.Type(x))
	}
	b.emit(Op{Kind: OpBinary, Out: slots(b.View(dst, b.Type(x))), In: slots(x, y), Token: op, Overflow: overflow})
}

func (b *Builder) Part(x Slot, offset uintptr, t reflect.Type) (alias Slot) {
	alias = b.Alias(t)
	b.emit(Op{Kind: OpPart, Out: slots(alias), In: slots(x), Offset: offset})
	return alias
}

func (b *Builder) Deref(pointer Slot, offset uintptr, t reflect.Type) (alias Slot) {
	alias = b.Alias(t)
	b.emit(Op{Kind: OpDeref, Out: slots(alias), In: slots(pointer), Offset: offset})
	return alias
}

func (b *Builder) Exact(dst Slot, op token.Token, fn reflect.Value, operands ...Slot) {
	b.emit(Op{Kind: OpExact, Out: slots(dst), In: operands, Token: op, Func: fn})
}

func (b *Builder) ExactConvert(dst, x Slot, bits int, fn reflect.Value) {
	b.emit(Op{Kind: OpExactConvert, Out: slots(dst), In: slots(x), N: bits, Func: fn})
}

func (b *Builder) ExactMulMod(dst, x, y, z, m Slot, fn reflect.Value) {
	b.emit(Op{Kind: OpExactMulMod, Out: slots(dst), In: slots(x, y, z, m), Func: fn})
}

func (b *Builder) Index(x, i Slot) (alias Slot) {
	elem := reflect.TypeFor[byte]()
	if t := b.Type(x); t.Kind() != reflect.String {
		elem = t.Elem()
	}
	alias = b.Alias(elem)
	b.set(OpIndex, alias, x, i)
	return alias
}

func (b *Builder) Len(dst, x Slot)                      { b.set(OpLen, dst, x) }
func (b *Builder) Cap(dst, x Slot)                      { b.set(OpCap, dst, x) }
func (b *Builder) Slice(dst, x, low, high, limit Slot)  { b.set(OpSlice, dst, x, low, high, limit) }
func (b *Builder) MakeSlice(dst, length, capacity Slot) { b.set(OpMakeSlice, dst, length, capacity) }
func (b *Builder) SliceOf(dst Slot, elements []Slot)    { b.set(OpSliceOf, dst, elements...) }
func (b *Builder) AppendAll(dst, x, more Slot)          { b.set(OpAppendAll, dst, x, more) }
func (b *Builder) Copy(count, to, from Slot)            { b.set(OpCopy, count, to, from) }
func (b *Builder) Clear(x Slot)                         { b.do(OpClear, x) }

func (b *Builder) Append(dst, x Slot, elements []Slot) {
	b.set(OpAppend, dst, append(slots(x), elements...)...)
}

func (b *Builder) ArrayPointer(dst, x Slot, n int) {
	b.emit(Op{Kind: OpArrayPointer, Out: slots(dst), In: slots(x), N: n})
}

func (b *Builder) NextRune(r, text, offset Slot) {
	b.emit(Op{Kind: OpNextRune, Out: slots(r, offset), In: slots(text, offset)})
}

func (b *Builder) MakeMap(dst, hint Slot)  { b.set(OpMakeMap, dst, hint) }
func (b *Builder) MapStore(m, key, x Slot) { b.do(OpMapStore, m, key, x) }
func (b *Builder) MapDelete(m, key Slot)   { b.do(OpMapDelete, m, key) }

func (b *Builder) MapIndex(dst, ok, m, key Slot) {
	b.emit(Op{Kind: OpMapIndex, Out: slots(dst, ok), In: slots(m, key)})
}

func (b *Builder) MapRange(m Slot) (iterator Slot) {
	iterator = b.Local(reflect.TypeFor[*rtype.MapIterator]())
	b.set(OpMapRange, iterator, m)
	return iterator
}

func (b *Builder) MapNext(ok, key, value, iterator Slot) {
	b.emit(Op{Kind: OpMapNext, Out: slots(ok, key, value), In: slots(iterator)})
}

func (b *Builder) MakeChan(dst, capacity Slot) { b.set(OpMakeChan, dst, capacity) }
func (b *Builder) Close(channel Slot)          { b.do(OpClose, channel) }

func (b *Builder) Select(chosen Slot, cases []Case, waits bool) {
	op := Op{Kind: OpSelect, Out: slots(chosen)}
	if !waits {
		op.Token = token.DEFAULT
	}
	for _, c := range cases {
		value := b.View(c.Value, b.Type(c.Channel).Elem())
		if op.Sends = append(op.Sends, c.Send); c.Send {
			op.In = append(op.In, c.Channel, value)
		} else {
			op.In, op.Out = append(op.In, c.Channel), append(op.Out, value, c.OK)
		}
	}
	b.emit(op)
}

func (b *Builder) Box(dst, x Slot, t reflect.Type) {
	b.emit(Op{Kind: OpBox, Out: slots(dst), In: slots(x), Type: t})
}

func (b *Builder) Rebox(dst, x Slot) { b.set(OpRebox, dst, x) }

func (b *Builder) Assert(dst, ok, x Slot) {
	b.emit(Op{Kind: OpAssert, Out: slots(dst, ok), In: slots(x)})
}

func (b *Builder) Method(fn, receiver, x Slot, i int) {
	b.emit(Op{Kind: OpMethod, Out: slots(fn, receiver), In: slots(x), N: i})
}

func (b *Builder) Call(callee Callee, args, results []Slot) {
	b.emit(Op{Kind: OpCall, Out: results, In: args, Callee: callee})
}

func (b *Builder) CallValue(fn Slot, args, results []Slot) {
	b.emit(Op{Kind: OpCallValue, Out: results, In: append(slots(fn), args...)})
}

func (b *Builder) CallLibrary(name string, fn reflect.Value, args, results []Slot) {
	b.emit(Op{Kind: OpCallLibrary, Out: results, In: args, Func: fn, Text: name})
}

// Apply sets dst, which may be None, to fn(args). The slots need only have the layouts of fn's types.
func (b *Builder) Apply(name string, fn reflect.Value, dst Slot, args ...Slot) {
	op := Op{Kind: OpApply, In: args, Func: fn, Text: name}
	if dst != None {
		op.Out = slots(dst)
	}
	b.emit(op)
}

func (b *Builder) Closure(dst Slot, callee Callee, captured []Slot) {
	b.emit(Op{Kind: OpClosure, Out: slots(dst), In: captured, Callee: callee})
}
