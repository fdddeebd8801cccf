package vm

import (
	"go/token"
	"iter"
	"reflect"
	"unsafe"
)

// An Op says what an instruction does, for whoever compiles the function.
type Op struct {
	Kind Kind
	Pos  token.Pos
	// Out are the slots that it sets, or the aliases that it points; In are those
	// that it reads. Both are in the order of the Builder method's parameters.
	Out, In []Slot
	Token   token.Token
	Label   Label
	Detail  any
}

// A Kind is named for the Builder method that makes it.
type Kind int

// The comments give the type of Detail, where there is one.
const (
	OpOther Kind = iota // is not worth compiling: see Code.Performer
	OpMark
	OpLoop // a Mark that a jump goes back to
	OpJump
	OpBranch // also Compare
	OpMove
	OpUnary
	OpBinary
	OpIsNil
	OpConvert
	OpFresh
	OpZero
	OpPart  // uintptr
	OpDeref // uintptr
	OpAddress
	OpIndex
	OpLen
	OpCap
	OpSlice
	OpMakeSlice
	OpSliceOf
	OpAppend
	OpAppendAll
	OpCopy
	OpClear
	OpNextRune
	OpMakeMap
	OpMapIndex // also MapLookup
	OpMapStore
	OpMapDelete
	OpMapRange
	OpMapNext
	OpBox    // Boxing
	OpAssert // Shortcut
	OpMethod // int
	OpCall   // *Function
	OpCallValue
	OpClosure // *Function; also FuncValue
	OpApply   // a func; also Do and Notify
	OpSelect  // Selection
	OpFault
	OpDefer
	OpRecover
)

func slots(list ...Slot) []Slot { return list }

func op(kind Kind, dst Slot, in ...Slot) Op {
	if dst == None {
		return Op{Kind: kind, In: in}
	}
	return Op{Kind: kind, Out: slots(dst), In: in}
}

func (o Op) with(detail any) Op {
	o.Detail = detail
	return o
}

// Ops returns the function's instructions, with their indices.
func (c *Code) Ops() iter.Seq2[int, Op] {
	return func(yield func(int, Op) bool) {
		for i := 0; i < len(c.body) && yield(i, c.body[i].Op); i++ {
		}
	}
}

// A SlotInfo says where a slot's value is. If it is neither Local nor Bound, it is an alias.
type SlotInfo struct {
	Type     reflect.Type
	Local    bool
	Bound    unsafe.Pointer
	Constant bool
}

// Slot describes s.
func (c *Code) Slot(s Slot) SlotInfo {
	return SlotInfo{c.slots[s].typ, c.slots[s].own, c.slots[s].bound, c.slots[s].constant}
}

// An Outline is what a function's callers see of it.
type Outline struct {
	Role                      Role
	Captures, Params, Results []Slot
	// Defers is the slot from Deferring, or None.
	Defers Slot
}

// Outline returns the function's.
func (c *Code) Outline() Outline {
	o := Outline{Role: c.role, Captures: c.captures, Defers: c.defers}
	for _, p := range c.params {
		o.Params = append(o.Params, p.slot)
	}
	for _, r := range c.results {
		o.Results = append(o.Results, r.slot)
	}
	return o
}
