// Package ir is the form in which functions pass from lowering to both tiers.
//
// A function is a flat list of operations on numbered, typed slots. It has no
// expressions, no generics and no control flow but jumps. [Kind] gives the
// operands of each operation, and [Code.String] prints a function.
package ir

import (
	"reflect"
	"slices"
	"unsafe"
)

// Code is one function.
type Code struct {
	// Name is what call chains show.
	Name  string
	Role  Role
	Slots []SlotInfo
	Ops   []Op
	// Captures are the aliases for the variables that a closure shares with its maker.
	Captures, Params, Results []Slot
	// Defers is the alias for the list of deferred calls, or None.
	Defers Slot
	// Labels is one more than the highest label.
	Labels int
}

// A Role says how a function figures in call chains and in recovery.
type Role int

const (
	// User code is shown in call chains.
	User Role = iota
	// Library code is lowered from source, but is not the user's, and is not shown.
	Library
	// A Wrapper only passes a call on. It is not shown, and recover looks through it.
	Wrapper
	// A Cleanup is a Wrapper that runs even when its task has been stopped.
	Cleanup
)

// A Slot is a typed place in a function's frame.
type Slot int

// None stands for an operand that is absent or a result that is not wanted.
const None Slot = -1

// A Storage says where a slot's value is.
type Storage int

const (
	// A Local is in the frame. It starts with an arbitrary value, and its address is never taken.
	Local Storage = iota
	// An Alias is wherever an operation last pointed it.
	Alias
	// A Global is at a fixed address.
	Global
	// A Constant is at a fixed address, and is never written.
	Constant
)

// A SlotInfo describes a slot.
type SlotInfo struct {
	Type    reflect.Type
	Storage Storage
	// Address is set for a Global and a Constant.
	Address unsafe.Pointer
}

// A Label is a place to jump to.
type Label int

// A Callee is a function that is known before the program runs. What it stands
// for can change, when the user declares the function again.
type Callee interface{ Name() string }

// A DeferList holds a function's deferred calls, the latest first.
type DeferList *Deferred

// Deferred is an entry of a DeferList.
type Deferred struct {
	Call func()
	Next DeferList
}

// Type returns the type of s.
func (c *Code) Type(s Slot) reflect.Type { return c.Slots[s].Type }

// Signature returns the function's type. A variadic parameter is a slice in it.
func (c *Code) Signature() reflect.Type {
	return reflect.FuncOf(c.Types(c.Params), c.Types(c.Results), false)
}

// Types returns the type of each slot.
func (c *Code) Types(slots []Slot) []reflect.Type {
	types := make([]reflect.Type, len(slots))
	for i, s := range slots {
		types[i] = c.Type(s)
	}
	return types
}

// Has reports whether the function has an operation of the given kind.
func (c *Code) Has(kind Kind) bool {
	return slices.ContainsFunc(c.Ops, func(op Op) bool { return op.Kind == kind })
}

// Isolate returns a function that performs only op, which must not jump or point
// an alias. Its captures stand for the given slots, which are op's operands.
func (c *Code) Isolate(op *Op) (isolated *Code, operands []Slot) {
	b := NewBuilder(c.Name, Library)
	inner := func(outer []Slot) []Slot {
		renamed := slices.Clone(outer)
		for i, s := range outer {
			if s != None && !slices.Contains(operands, s) {
				operands = append(operands, s)
				b.Capture(c.Type(s))
			}
			if s != None {
				renamed[i] = Slot(slices.Index(operands, s))
			}
		}
		return renamed
	}
	alone := *op
	alone.Out, alone.In = inner(op.Out), inner(op.In)
	b.emit(alone)
	return b.Finish(), operands
}
