// Package vm runs lowered functions on yaegi.
//
// A function is a flat list of instructions on numbered slots. Those that yaegi
// gets right (operators, assignment, indexing, branches) are written out
// as Go statements, which yaegi compiles into a graph of closures. The others
// (calls, closures, interfaces, defer, maps, channels) are empty statements there,
// whose closures this package supplies. It also makes the frames and steps
// through the graph itself. That is what lets it stop at any loop or call, give
// the position of a panic, and unwind in linear time.
package vm

import (
	"fmt"
	"go/token"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Slot is a typed place in a function's frame.
type Slot int

// None stands for an operand that is absent or a result that is not wanted.
const None Slot = -1

// A Label is a place to jump to.
type Label int

type slot struct {
	typ      reflect.Type
	own      bool           // the frame holds the value
	bound    unsafe.Pointer // or else it is here, or else an instruction says where
	constant bool
}

type instruction struct {
	Op
	text string       // the statement that yaegi compiles
	do   func(*Frame) // its replacement, if any
	call *callSite    // set if do is a call
	// into is the slot in which the statement's right side is to be left.
	into Slot
	// explain returns Go's error for a panic that came from reflection.
	explain func(*Frame) error
}

// A Builder collects the instructions of one function.
type Builder struct {
	// Pos is the user's position for the instructions that follow.
	Pos    token.Pos
	code   *Code
	marked []int // for each label, its instruction, or -1
}

// NewBuilder starts a function that call chains show under the given name.
func NewBuilder(name string, role Role) *Builder {
	return &Builder{code: &Code{name: name, role: role, defers: None}}
}

func (b *Builder) add(s slot) Slot {
	b.code.slots = append(b.code.slots, s)
	return Slot(len(b.code.slots) - 1)
}

// Local returns a slot that the frame holds. Frames are reused, so it starts
// with an arbitrary value and its address must not outlive the call.
func (b *Builder) Local(t reflect.Type) Slot { return b.add(slot{typ: t, own: true}) }

// Alias returns a slot that an instruction will point at a value.
func (b *Builder) Alias(t reflect.Type) Slot { return b.add(slot{typ: t}) }

// Bound returns a slot for the variable that v, which is addressable, refers to.
func (b *Builder) Bound(v reflect.Value) Slot { return b.BoundAt(v.Type(), v.Addr().UnsafePointer()) }

// BoundAt returns a slot for the variable of type t at addr.
func (b *Builder) BoundAt(t reflect.Type, addr unsafe.Pointer) Slot {
	return b.add(slot{typ: t, bound: addr})
}

// Param returns the slot of the next parameter.
func (b *Builder) Param(t reflect.Type) Slot {
	s := b.Local(t)
	b.code.params = append(b.code.params, port{s, rtype.MoverOf(t)})
	return s
}

// Result makes s the next result.
func (b *Builder) Result(s Slot) {
	b.code.results = append(b.code.results, port{s, rtype.MoverOf(b.Type(s))})
}

// Capture returns the slot of the next variable that a closure shares with its maker.
func (b *Builder) Capture(t reflect.Type) Slot {
	s := b.Alias(t)
	b.code.captures = append(b.code.captures, s)
	return s
}

// Type returns the type of s.
func (b *Builder) Type(s Slot) reflect.Type { return b.code.slots[s].typ }

// Finish returns the function. yaegi compiles it when it is first called.
func (b *Builder) Finish() *Code { return b.code }

// statement adds an instruction that yaegi performs.
func (b *Builder) statement(op Op, into Slot, format string, args ...any) *instruction {
	op.Pos = b.Pos
	b.code.body = append(b.code.body, instruction{Op: op, text: fmt.Sprintf(format, args...), into: into})
	return &b.code.body[len(b.code.body)-1]
}

// supply adds an instruction that do performs.
func (b *Builder) supply(op Op, do func(*Frame)) *instruction {
	in := b.statement(op, None, "{}")
	in.do = do
	return in
}

// NewLabel returns a label that Mark will place.
func (b *Builder) NewLabel() Label {
	b.marked = append(b.marked, -1)
	return Label(len(b.marked) - 1)
}

// Mark places l before the next instruction.
func (b *Builder) Mark(l Label) {
	b.marked[l] = len(b.code.body)
	b.statement(Op{Kind: OpMark, Label: l}, None, "L%d: {}", l)
}

// target names l in a jump. A jump backwards makes a loop, so l becomes a
// place where the goroutine can be stopped.
func (b *Builder) target(l Label) string {
	if at := b.marked[l]; at >= 0 {
		b.code.body[at].Kind, b.code.body[at].do = OpLoop, (*Frame).poll
	}
	return fmt.Sprintf("goto L%d", l)
}

// Jump goes to l.
func (b *Builder) Jump(l Label) { b.statement(Op{Kind: OpJump, Label: l}, None, "%s", b.target(l)) }

// Branch goes to yes if condition is true, and else to no.
func (b *Builder) Branch(condition Slot, yes, no Label) {
	b.statement(Op{Kind: OpBranch, In: slots(condition), Label: yes}, None, "if v%d { %s }", condition, b.target(yes))
	b.Jump(no)
}

// Compare goes to yes if x op y, and else to no.
func (b *Builder) Compare(x Slot, op token.Token, y Slot, yes, no Label) {
	y = b.View(y, b.Type(x))
	b.statement(Op{Kind: OpBranch, In: slots(x, y), Token: op, Label: yes}, None, "if v%d %s v%d { %s }", x, op, y, b.target(yes))
	b.Jump(no)
}
