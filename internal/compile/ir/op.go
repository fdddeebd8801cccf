package ir

import (
	"go/token"
	"reflect"
)

// An Op is one operation. Its Kind says which of the other fields it uses.
type Op struct {
	Kind Kind
	Pos  token.Pos
	// Out are the slots that it sets, or the aliases that it points; In are those that it reads.
	Out, In []Slot

	Token    token.Token
	Overflow Overflow
	Label    Label
	Offset   uintptr
	// N is a method's index, an array's length or an integer's bits.
	N      int
	Callee Callee
	// Func is a compiled function, and Text its name, or else a message.
	Func reflect.Value
	Text string
	Type reflect.Type
	// Sends says of each case of a select whether it is a send.
	Sends []bool
}

// An Overflow says when signed arithmetic must report that it has wrapped.
type Overflow uint8

const (
	// Unchecked arithmetic is a library's, or wraps on purpose.
	Unchecked Overflow = iota
	// Checked arithmetic reports any result that is not exact.
	Checked
	// CountChecked is for a shift that makes a pattern of bits. It reports only a count of the width or more.
	CountChecked
)

// A Kind is a kind of operation. Each comment has the form "Out = what In", and
// names the other fields that it uses. A slot marked ? may be None.
type Kind uint8

// Control flow.
const (
	OpMark    Kind = iota // Label:
	OpLoop                // Label:, for one that a jump goes back to. A task can stop here, and change tier.
	OpJump                // goto Label
	OpBranch              // if condition goto Label
	OpCompare             // if x Token y goto Label
	OpPanic               // panic(x), where x is an empty interface
	OpFault               // panic with a runtime.Error that says Text
	OpDefer               // add the func() in In[1] to the DeferList in In[0]
	OpRecover             // dst = recover()
	OpGo                  // go thunk()

	// Values and addresses.

	OpMove    // dst = x, whose type need only have the same layout
	OpZero    // dst = the zero value
	OpUnary   // dst = Token x; Overflow
	OpBinary  // dst = x Token y, for numbers; a shift's count is not negative; Overflow
	OpIsNil   // dst = x == nil
	OpConvert // dst = the number x, in dst's type
	OpFresh   // &alias = a new zero variable
	OpPart    // &alias = &x + Offset
	OpDeref   // &alias = pointer + Offset, or a panic if that is nil
	OpAddress // dst = &x, which is no Local or part of one

	// Exact numbers. Func does the work; a tier may do small cases itself.

	OpExact        // dst = Token x, or x Token y, which may be a comparison
	OpExactConvert // dst = x, in dst's type; an integer that is no Int must fit in N bits
	OpExactMulMod  // dst = (x*y + z) % m, on Ints

	// Arrays, slices and strings.

	OpIndex        // &alias = &x[i]
	OpLen          // dst = len(x), also for a map or a channel
	OpCap          // dst = cap(x)
	OpSlice        // dst = x[low? : high? : limit?], where each bound is an int or a uint
	OpMakeSlice    // dst = make(dst's type, length, capacity)
	OpSliceOf      // dst = a new slice of the elements in In
	OpAppend       // dst = append(x, the rest of In)
	OpAppendAll    // dst = append(x, more...)
	OpCopy         // count = copy(to, from)
	OpClear        // clear(x), for a slice or a map
	OpArrayPointer // dst = (*[N]T)(x)
	OpNextRune     // r, offset = the rune of text at offset, and where it ends

	// Maps and channels.

	OpMakeMap   // dst = make(dst's type, hint)
	OpMapIndex  // dst, ok? = m[key]
	OpMapStore  // m[key] = x
	OpMapDelete // delete(m, key)
	OpMapRange  // iterator = the start of m
	OpMapNext   // ok, key?, value? = the next entry of iterator
	OpMakeChan  // dst = make(dst's type, capacity)
	OpClose     // close(channel)
	// OpSelect is: chosen, then value and ok for each receive = select on In, which has for each of Sends its
	// channel, and for a send its value. It waits, unless Token is DEFAULT; then chosen may be len(Sends).
	OpSelect

	// Interfaces.

	OpBox    // dst = x, as a value of the concrete Type
	OpRebox  // dst = what the interface x holds
	OpAssert // dst, ok? = x.(dst's type); without ok, a failure panics
	OpMethod // fn, receiver = method N of the interface x, and the first argument that it takes

	// Calls. Out is empty if no result is wanted; variadic arguments come as one slice.

	OpCall        // results = Callee(In)
	OpCallValue   // results = In[0](the rest of In)
	OpCallLibrary // results = Func(In), whose full name is Text; it may block, or call back
	OpApply       // results = Func(In), which is a helper of ours named Text
	OpClosure     // dst = the func value of Callee, which captures the aliases in In
)

// PointsAlias reports whether an operation of this kind sets the address of Out[0], and not its value.
func (k Kind) PointsAlias() bool {
	return k == OpFresh || k == OpPart || k == OpDeref || k == OpIndex
}

// Jumps reports whether an operation of this kind may go to its Label.
func (k Kind) Jumps() bool { return k == OpJump || k == OpBranch || k == OpCompare }

// A Case is a send of Value, or a receive into Value and OK.
type Case struct {
	Send               bool
	Channel, Value, OK Slot
}

// Cases returns those of an OpSelect.
func (op *Op) Cases() []Case {
	cases, in, out := make([]Case, len(op.Sends)), op.In, op.Out[1:]
	for i, send := range op.Sends {
		if send {
			cases[i], in = Case{Send: true, Channel: in[0], Value: in[1]}, in[2:]
		} else {
			cases[i], in, out = Case{Channel: in[0], Value: out[0], OK: out[1]}, in[1:], out[2:]
		}
	}
	return cases
}
