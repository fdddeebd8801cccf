package vm

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// A Role says how a function figures in call chains and in recovery.
type Role int

const (
	// User code is shown in call chains.
	User Role = iota
	// Library code is interpreted, but not the user's, and is not shown.
	Library
	// A Wrapper only passes a call on. It is not shown, and recover looks through it.
	Wrapper
	// A Cleanup is a Wrapper that runs even when its task has been stopped.
	Cleanup
)

// Code is a finished function.
type Code struct {
	name            string
	role            Role
	slots           []slot
	body            []instruction
	params, results []port
	captures        []Slot
	defers          Slot
	// compiled, if set, runs in place of the instructions.
	compiled atomic.Pointer[Compiled]

	compile  sync.Once
	first    step
	origins  map[unsafe.Pointer]*instruction
	template []rtype.Ref
	storage  reflect.Type // a struct of the slots that a frame holds
	held     []heldSlot
	idle     sync.Pool // of *Frame
}

type port struct {
	slot Slot
	move rtype.Mover
}

type heldSlot struct {
	slot   int
	offset uintptr
}

// A Function is a name for code. Callers hold the Function, so that they reach
// whichever definition is the latest.
type Function struct {
	code atomic.Pointer[Code]
	// Entry is set if a method table leads to the function.
	Entry rtype.Entry
}

// Code returns the function's present definition.
func (fn *Function) Code() *Code { return fn.code.Load() }

// Define makes c the function's code.
func (fn *Function) Define(c *Code) { fn.code.Store(c) }

// An InternalError is a fault of ours, not of the user's program.
type InternalError struct{ Cause any }

func (e InternalError) Error() string {
	return fmt.Sprintf("internal error, please report it: %v", e.Cause)
}

func (c *Code) prepare() {
	defer func() {
		if v := recover(); v != nil {
			c.first = func(*Frame) step { task.Abort(InternalError{v}); return nil }
		}
	}()
	slots := c.slots
	defer func() { c.layOut(slots) }()
	first, origins, added, err := c.translate()
	if err != nil {
		panic(err)
	}
	c.first, c.origins = first, origins
	slots = slices.Clip(slots)
	for _, t := range added { // of these, only the results of comparisons are ever written
		slots = append(slots, slot{typ: t, own: t.Kind() == reflect.Bool})
	}
}

// layOut plans a frame, so that making one takes three allocations.
func (c *Code) layOut(slots []slot) {
	var fields []reflect.StructField
	for i, s := range slots {
		c.template = append(c.template, rtype.At(s.typ, s.bound))
		if s.own {
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("S", len(fields)), Type: s.typ})
			c.held = append(c.held, heldSlot{slot: i})
		}
	}
	c.storage = reflect.StructOf(fields)
	for i := range c.held {
		c.held[i].offset = c.storage.Field(i).Offset
	}
}

func (c *Code) newFrame() *Frame {
	c.compile.Do(c.prepare)
	f := &Frame{code: c, slots: slices.Clone(c.template)}
	storage := allocate(rtype.At(c.storage, nil), c.storage.Size())
	for _, h := range c.held {
		f.slots[h.slot].Addr = unsafe.Add(storage, h.offset)
	}
	return f
}

// allocate makes a zero value of like's type, within the memory limit.
func allocate(like rtype.Ref, size uintptr) unsafe.Pointer {
	if size >= task.SmallAllocation {
		task.Reserve(1, int64(size))
	}
	return like.New()
}
