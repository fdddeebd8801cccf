// Package ssa is the middle of the second tier, shared by all processors: a
// function in static single assignment form, whose values are machine words.
package ssa

import (
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
)

// A Class says which registers and which part of the frame a value may be in.
type Class uint8

const (
	// Effect is the class of an operation with no result.
	Effect Class = iota
	Scalar
	// A Pointer is nil, or points into an object. The collector sees it.
	Pointer
	// A Float is a float64, or a float32 in the low half.
	Float
)

// An Op is a kind of Value. Each comment gives its Args, and the other fields that it uses.
type Op uint8

const (
	// These two are in no block, and are made wherever they are needed.

	Const       Op = iota // N
	AreaAddress           // Area

	// These have no effect.

	Phi       // one argument for each predecessor
	Param     // the function's, at Params[N]
	Result    // of the Call before it, at Results[N]
	Goroutine // the runtime's record of the running one
	Copy      // x, in another class
	Extend    // x; Width
	Unary     // x; Machine
	Binary    // x, y; Machine
	Select    // x, y, ifTrue, ifFalse; Cond
	Address   // base, perhaps an index; Shift, N
	Load      // as Address; Width

	// These have an effect. Those with a Callee keep every value in its register if it returns.

	Checked   // as Binary; if that wraps it calls Callee with x and y
	Store     // the value, then as Address; Width; it calls Callee, if any, with the address and the value instead while the collector marks
	Trap      // x, y, then arguments; if Cond holds it calls Callee, which does not return
	Report    // as Trap, but Callee returns
	Poll      // calls Callee if the task wants attention, or if N is 1 and the scheduler does
	Call      // the func value, for a direct Callee its code address, then arguments
	KeepAlive // pointers whose objects must last until here, and if N is 1 escape
)

// A Value is an operation, and its result if it has one.
type Value struct {
	Op      Op
	Class   Class
	Machine machine.Op
	Cond    machine.Cond
	Width   machine.Width
	Shift   uint8
	// isObject is set for the Result of a Callee that Allocates.
	isObject bool
	// ID is below the function's Values.
	ID    int32
	N     int64
	Args  []*Value
	Block *Block

	Area   *Area
	Callee *Callee

	// replacement stands for a value that has proved needless.
	replacement *Value
	uses        int32
	variable    Variable  // of a Phi
	room        [2]*Value // for Args
}

// IsConst reports whether v is the integer n.
func (v *Value) IsConst(n int64) bool { return v.Op == Const && v.N == n }

// IsFloating reports whether v is in no block, and can be made at any time.
func (v *Value) IsFloating() bool { return v.Op <= AreaAddress }

// A Place is where an argument or a result passes, by Go's calling convention.
type Place struct {
	Class Class
	Width machine.Width
	// N is an index in the processor's registers of that kind, or an offset among the arguments on the stack.
	N       int
	OnStack bool
}

// ClosurePlace is where a function finds its own func value, and FramePlace the frame pointer of the nearest Go function.
var ClosurePlace, FramePlace = Place{Class: Pointer, N: -1}, Place{Class: Pointer, N: -2}

// A Signature has the Place of each word that passes in a call.
type Signature struct {
	Params, Results []Place
	// StackBytes is the size of the arguments on the stack. Room also counts what a Go callee may spill.
	StackBytes, Room int
}

// A Callee describes a call.
type Callee struct {
	// Signature is set for a Call. Any other operation passes its integers in registers, after Data.
	*Signature
	// Direct is set if the callee is generated code.
	Direct bool
	// Func is the func value, and Data a first argument unless it is 0, for an operation other than Call.
	Func, Data uintptr
	// Silenced, unless it is 0, is the address of a uint32 that is set once the call is no longer wanted.
	Silenced uintptr
	Site     *stack.Site

	// Allocates is the size of the callee's result, if that is new zero memory. Pointers is set if that may hold any.
	Allocates int
	Pointers  bool
	// Completes is set if the callee only readies the new object that is its first argument, for other code to use.
	Completes bool
	// Recycles is set if the result is a new object, and the last argument may be the address of a
	// pointer, in which the callee keeps the object to reuse it.
	Recycles bool
	// Borrows is set if the callee keeps no argument.
	Borrows bool
	// IfPrivate, if set, is a func value to call instead when no other code can reach the second argument.
	IfPrivate *Value
}

// An Area is memory in the frame: all pointers, which start as nil, or all scalars.
type Area struct {
	Bytes    int
	Pointers bool
}

// An Exit is how a block ends.
type Exit uint8

const (
	Unreachable Exit = iota // after a Trap that always holds
	Jump                    // to Succs[0]
	Branch                  // to Succs[0] if Cond holds of the two Operands, and else to Succs[1]
	Return                  // the Operands
	Guess                   // to Succs[0] if the one of Operands proves to be guessed, and else to Succs[1]; Finish leaves none
)

// A Block is values in a row.
type Block struct {
	Phis, Values []*Value
	Exit         Exit
	Cond         machine.Cond
	Operands     []*Value
	Preds, Succs []*Block
	// Index is its place in the function, which follows the source.
	Index int
	// Cold is set if it seldom runs.
	Cold bool

	// loop is set if it may have predecessors that come after it.
	loop      bool
	dominator *Block
	guessed   *Value
	room      [4]*Block // for Preds and Succs
}

// A Func is a function. Its first block has no predecessors.
type Func struct {
	Signature
	Blocks []*Block
	Areas  []*Area
	// Noted, if set, is the area that stack.Noted finds.
	Noted  *Area
	Values int
}

// PredIndex returns where pred is in b.Preds.
func (b *Block) PredIndex(pred *Block) int {
	for i, p := range b.Preds {
		if p == pred {
			return i
		}
	}
	panic("no such predecessor")
}
