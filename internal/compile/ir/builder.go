package ir

import (
	"go/token"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Builder collects the slots and operations of one function. Its methods that
// add an operation are named for the [Kind], whose comment they share.
type Builder struct {
	// Pos is the user's position for the operations that follow.
	Pos    token.Pos
	code   *Code
	marked []int // for each label, its operation, or -1
}

// NewBuilder starts a function.
func NewBuilder(name string, role Role) *Builder {
	return &Builder{code: &Code{Name: name, Role: role, Defers: None}}
}

// Finish returns the function.
func (b *Builder) Finish() *Code {
	b.code.Labels = len(b.marked)
	return b.code
}

func (b *Builder) slot(t reflect.Type, storage Storage, address unsafe.Pointer) Slot {
	b.code.Slots = append(b.code.Slots, SlotInfo{t, storage, address})
	return Slot(len(b.code.Slots) - 1)
}

// Type returns the type of s.
func (b *Builder) Type(s Slot) reflect.Type { return b.code.Type(s) }

// Local returns a new slot that the frame holds.
func (b *Builder) Local(t reflect.Type) Slot { return b.slot(t, Local, nil) }

// Alias returns a new slot that an operation will point at a value.
func (b *Builder) Alias(t reflect.Type) Slot { return b.slot(t, Alias, nil) }

// Global returns a slot for the variable of type t at address.
func (b *Builder) Global(t reflect.Type, address unsafe.Pointer) Slot {
	return b.slot(t, Global, address)
}

// Constant returns a slot that holds v.
func (b *Builder) Constant(v reflect.Value) Slot {
	ref := rtype.At(v.Type(), nil)
	ref.Addr = ref.New()
	ref.Value().Set(v)
	return b.slot(v.Type(), Constant, ref.Addr)
}

// Param returns the slot of the next parameter.
func (b *Builder) Param(t reflect.Type) Slot {
	s := b.Local(t)
	b.code.Params = append(b.code.Params, s)
	return s
}

// Result makes s the next result.
func (b *Builder) Result(s Slot) { b.code.Results = append(b.code.Results, s) }

// Capture returns the slot of the next variable that a closure shares with its maker.
func (b *Builder) Capture(t reflect.Type) Slot {
	s := b.Alias(t)
	b.code.Captures = append(b.code.Captures, s)
	return s
}

// Deferring makes the function one that may defer calls, and returns the slot
// of their list, which closures may capture. It must be the first operation.
func (b *Builder) Deferring() Slot {
	b.code.Defers = b.Alias(reflect.TypeFor[DeferList]())
	b.Fresh(b.code.Defers)
	return b.code.Defers
}

func (b *Builder) emit(op Op) {
	op.Pos = b.Pos
	b.code.Ops = append(b.code.Ops, op)
}

// set adds an operation with one result, and do one with none.
func (b *Builder) set(kind Kind, dst Slot, in ...Slot) {
	b.emit(Op{Kind: kind, Out: slots(dst), In: in})
}
func (b *Builder) do(kind Kind, in ...Slot) { b.emit(Op{Kind: kind, In: in}) }

func slots(list ...Slot) []Slot { return list }

// NewLabel returns a label that Mark will place.
func (b *Builder) NewLabel() Label {
	b.marked = append(b.marked, -1)
	return Label(len(b.marked) - 1)
}

// Mark places l before the next operation.
func (b *Builder) Mark(l Label) {
	b.marked[l] = len(b.code.Ops)
	b.emit(Op{Kind: OpMark, Label: l})
}

func (b *Builder) jump(op Op) {
	if at := b.marked[op.Label]; at >= 0 {
		b.code.Ops[at].Kind = OpLoop
	}
	b.emit(op)
}

// Jump goes to l.
func (b *Builder) Jump(l Label) { b.jump(Op{Kind: OpJump, Label: l}) }

// Branch goes to yes if condition is true, and else to no.
func (b *Builder) Branch(condition Slot, yes, no Label) {
	b.jump(Op{Kind: OpBranch, In: slots(condition), Label: yes})
	b.Jump(no)
}

// Compare goes to yes if x op y, and else to no.
func (b *Builder) Compare(x Slot, op token.Token, y Slot, yes, no Label) {
	b.jump(Op{Kind: OpCompare, In: slots(x, b.View(y, b.Type(x))), Token: op, Label: yes})
	b.Jump(no)
}

// View returns x as a slot of type t, which must have the same layout.
func (b *Builder) View(x Slot, t reflect.Type) Slot {
	if x == None || b.Type(x) == t {
		return x
	}
	return b.Part(x, 0, t)
}
