package jit

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A slot says how one of the function's is kept: in a variable for each leaf, or in memory.
type slot struct {
	variables []ssa.Variable
	// locate, if set, gives the slot's place in memory.
	locate func() place
	// pointed, if set, holds the address of an alias.
	pointed *ssa.Variable
}

// A place is a value's variables, or else its address.
type place struct {
	typ       reflect.Type
	variables []ssa.Variable
	address   *ssa.Value
	// arrays, if set, is where the leaves that are in arrays are, at their offsets, in place of their variables.
	arrays *ssa.Value
	// constant is the address too, if what is there never changes.
	constant unsafe.Pointer
	// inFrame is set if the address is in a frame, where a pointer needs no write barrier.
	inFrame bool
}

const (
	// mostVariables bounds the leaves of a slot that is kept in variables.
	mostVariables = 32
	// mostAreaBytes bounds the slots that a frame holds in memory. The rest, and arrays of pointers, are in the heap.
	mostAreaBytes = 16 << 10
)

// fitsVariables reports whether a Local of type t is kept in variables. An array is not, as it can be indexed.
func fitsVariables(t reflect.Type) bool {
	l := layoutOf(t)
	return !l.hasArray && !l.tooMany && len(l.leaves) <= mostVariables
}

// splits reports whether a struct can have its arrays in the frame, and its pointers in variables.
func splits(t reflect.Type) bool {
	l := layoutOf(t)
	return !l.tooMany && !slices.ContainsFunc(l.leaves, func(l leaf) bool { return l.inArray && l.class == ssa.Pointer })
}

func (f *function) slot(s ir.Slot) *slot {
	if kept := &f.slots[s]; kept.variables == nil && kept.locate == nil {
		*kept = f.newSlot(s)
	}
	return &f.slots[s]
}

func (f *function) newSlot(s ir.Slot) slot {
	info := f.code.Slots[s]
	fixed := func(p place) slot { return slot{locate: func() place { return p }} }
	switch {
	case info.Storage == ir.Constant:
		return fixed(place{typ: info.Type, address: f.pointer(info.Address), constant: info.Address})
	case info.Storage == ir.Global:
		return fixed(place{typ: info.Type, address: f.pointer(info.Address)})
	case info.Storage == ir.Local && fitsVariables(info.Type):
		return slot{variables: f.variablesFor(s)}
	case f.parts[s] != nil && f.slot(f.parts[s].In[0]).pointed == nil:
		return f.fixedPart(f.parts[s])
	case f.closure != nil && slices.Contains(f.code.Captures, s):
		offset := vm.ClosureBytes + 8*uintptr(slices.Index(f.code.Captures, s))
		return slot{locate: func() place { return place{typ: info.Type, address: f.LoadFixed(f.closure, offset)} }}
	case info.Storage != ir.Local || f.isGiven(s) || f.areaBytes+int(info.Type.Size()) > mostAreaBytes:
	case !rtype.HasPointers(info.Type):
		return fixed(place{typ: info.Type, address: f.areaFor(info.Type), inFrame: true})
	case f.code.Defers == ir.None && splits(info.Type):
		return fixed(place{typ: info.Type, variables: f.variablesFor(s), arrays: f.areaFor(info.Type)})
	}
	pointed := f.variable(s, nil)
	return slot{pointed: &pointed, locate: func() place { return f.pointedAt(s, pointed) }}
}

func (u *unit) areaFor(t reflect.Type) *ssa.Value {
	u.areaBytes += int(t.Size())
	_, address := u.NewArea(int(t.Size()), false)
	return address
}

func (f *function) variablesFor(s ir.Slot) []ssa.Variable {
	leaves := leavesOf(f.code.Type(s))
	variables := make([]ssa.Variable, len(leaves))
	for i := range leaves {
		variables[i] = f.variable(s, &leaves[i])
	}
	return variables
}

// pointedAt returns the place of a slot whose address is in a variable. A Local that is too
// large for the frame, or has pointers, is allocated when it is first used.
func (f *function) pointedAt(s ir.Slot, pointed ssa.Variable) place {
	t := f.code.Type(s)
	if f.code.Slots[s].Storage == ir.Local && !f.isGiven(s) {
		f.Write(pointed, f.either(func(otherwise *ssa.Block) []*ssa.Value {
			f.jumpIf(machine.Equal, f.Read(pointed), f.Int(0), otherwise)
			return words(f.Read(pointed))
		}, func() []*ssa.Value { return words(f.allocate(t)) })[0])
	}
	return place{typ: t, address: f.Read(pointed)}
}

// isGiven reports whether a slot exists before the translated code starts.
func (f *function) isGiven(s ir.Slot) bool {
	if f.initial != nil && f.protected != nil {
		return slices.Contains(f.code.Params, s) || slices.Contains(f.code.Results, s)
	}
	return f.initial != nil
}

// variable returns one for a leaf of a slot, or if that is nil, for its address.
func (f *function) variable(s ir.Slot, l *leaf) ssa.Variable {
	class := ssa.Pointer
	if l != nil {
		class = l.class
	}
	if !f.isGiven(s) {
		return f.NewVariable(class, nil)
	}
	return f.NewVariable(class, func() *ssa.Value { return f.initial(s, l) })
}

// fixedPart returns the slot for a part of one that does not move.
func (f *function) fixedPart(op *ir.Op) slot {
	whole, t := f.slot(op.In[0]), f.code.Type(op.Out[0])
	if whole.locate != nil {
		return slot{locate: func() place { return f.within(whole.locate(), op.Offset, t) }}
	}
	return slot{variables: f.within(f.place(op.In[0]), op.Offset, t).variables}
}

// within returns the value of type t at an offset in p.
func (u *unit) within(p place, offset uintptr, t reflect.Type) place {
	if p.arrays != nil && t.Kind() == reflect.Array {
		return place{typ: t, address: u.Offset(p.arrays, offset), inFrame: true}
	} else if p.address == nil {
		first, _ := slices.BinarySearchFunc(leavesOf(p.typ), offset, func(l leaf, offset uintptr) int { return int(l.offset - offset) })
		if p.typ, p.variables = t, p.variables[first:first+len(leavesOf(t))]; p.arrays != nil {
			p.arrays = u.Offset(p.arrays, offset)
		}
		return p
	}
	if p.typ, p.address = t, u.Offset(p.address, offset); p.constant != nil {
		p.constant = unsafe.Add(p.constant, offset)
	}
	return p
}

func (f *function) place(s ir.Slot) place {
	kept := f.slot(s)
	if kept.locate != nil {
		return kept.locate()
	}
	return place{typ: f.code.Type(s), variables: kept.variables}
}

// constant returns the place that pointer points to, which must never change.
func (u *unit) constant(pointer reflect.Value) place {
	return place{typ: pointer.Type().Elem(), address: u.pointer(pointer.UnsafePointer()), constant: pointer.UnsafePointer()}
}

// point sets the address of an alias.
func (f *function) point(alias ir.Slot, address *ssa.Value) {
	f.assign(*f.slot(alias).pointed, address)
}

// assign writes a variable of a slot.
func (f *function) assign(v ssa.Variable, x *ssa.Value) {
	if f.Write(v, x); f.protected != nil {
		f.protected.mirror(f, v)
	}
}

// get returns the leaves of a slot, and word its only one.
func (f *function) get(s ir.Slot) []*ssa.Value { return f.read(f.place(s)) }
func (f *function) word(s ir.Slot) *ssa.Value  { return f.get(s)[0] }

// set gives a slot its leaves, unless it is None.
func (f *function) set(s ir.Slot, leaves ...*ssa.Value) {
	if s != ir.None {
		f.write(f.place(s), leaves)
	}
}

func (f *function) readAll(slots []ir.Slot) (leaves []*ssa.Value) {
	for _, s := range slots {
		leaves = append(leaves, f.get(s)...)
	}
	return leaves
}

func (f *function) writeAll(slots []ir.Slot, leaves []*ssa.Value) {
	for _, s := range slots {
		n := len(leavesOf(f.code.Type(s)))
		f.set(s, leaves[:n]...)
		leaves = leaves[n:]
	}
}
