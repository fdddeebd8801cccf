package jit

import (
	"reflect"
	"sync"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A leaf is a part of a value that fits a register.
type leaf struct {
	offset  uintptr
	class   ssa.Class
	width   machine.Width
	inArray bool
}

// A layout is a type as its leaves.
type layout struct {
	// leaves is nil if there are more than mostLeaves.
	leaves   []leaf
	tooMany  bool
	hasArray bool
	// hasLongArray is set if an array has several elements, so that Go passes the value on the stack.
	hasLongArray bool
}

// mostLeaves bounds a value that is passed in a call.
const mostLeaves = 1024

var layouts sync.Map // of reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if l, ok := layouts.Load(t); ok {
		return l.(*layout)
	}
	l := new(layout)
	if l.add(t, 0); l.tooMany {
		l.leaves = nil
	}
	layouts.Store(t, l)
	return l
}

// leavesOf gives up compiling if there are too many.
func leavesOf(t reflect.Type) []leaf {
	l := layoutOf(t)
	if l.tooMany {
		panic(errTooLarge)
	}
	return l.leaves
}

var widths = map[reflect.Kind]machine.Width{
	reflect.Bool: machine.Uint8, reflect.Int8: machine.Int8, reflect.Uint8: machine.Uint8, reflect.Int16: machine.Int16,
	reflect.Uint16: machine.Uint16, reflect.Int32: machine.Int32, reflect.Uint32: machine.Uint32,
	reflect.Float32: machine.Uint32, reflect.Complex64: machine.Uint32,
}

func (l *layout) add(t reflect.Type, offset uintptr) {
	width := widths[t.Kind()]
	row := func(classes ...ssa.Class) {
		for i, class := range classes {
			l.leaves = append(l.leaves, leaf{offset: offset + uintptr(i*width.Bytes()), class: class, width: width})
		}
		l.tooMany = len(l.leaves) > mostLeaves
	}
	switch t.Kind() {
	case reflect.Array:
		l.hasArray, l.hasLongArray = true, l.hasLongArray || t.Len() > 1
		first := len(l.leaves)
		if isPacked(t) {
			l.addBytes(offset, offset+t.Size())
		} else {
			for i := 0; i < t.Len() && t.Size() > 0 && !l.tooMany; i++ {
				l.add(t.Elem(), offset+uintptr(i)*t.Elem().Size())
			}
		}
		for i := range l.leaves[first:] {
			l.leaves[first+i].inArray = true
		}
	case reflect.Struct:
		for i := 0; i < t.NumField() && !l.tooMany; i++ {
			field := t.Field(i)
			l.add(field.Type, offset+field.Offset)
		}
	case reflect.Float32, reflect.Float64:
		row(ssa.Float)
	case reflect.Complex64, reflect.Complex128:
		row(ssa.Float, ssa.Float)
	case reflect.String:
		row(ssa.Pointer, ssa.Scalar)
	case reflect.Slice:
		row(ssa.Pointer, ssa.Scalar, ssa.Scalar)
	case reflect.Interface: // the collector never frees a type or a method table
		row(ssa.Scalar, ssa.Pointer)
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		row(ssa.Pointer)
	default:
		row(ssa.Scalar)
	}
}

// isPacked reports whether the leaves of an array are its bytes, eight at a time, and not its elements.
func isPacked(array reflect.Type) bool {
	return array.Len() > 1 && rtype.IsPlain(array) && !rtype.HasPointers(array)
}

func (l *layout) addBytes(from, to uintptr) {
	for _, width := range [...]machine.Width{machine.Word, machine.Uint32, machine.Uint16, machine.Uint8} {
		for step := uintptr(width.Bytes()); from+step <= to && !l.tooMany; from += step {
			l.leaves = append(l.leaves, leaf{offset: from, class: ssa.Scalar, width: width})
			l.tooMany = len(l.leaves) > mostLeaves
		}
	}
}

var signatures sync.Map // of reflect.Type to *ssa.Signature

// signatureOf follows "Go internal ABI specification", src/cmd/compile/abi-internal.md.
func signatureOf(fn reflect.Type) *ssa.Signature {
	if s, ok := signatures.Load(fn); ok {
		return s.(*ssa.Signature)
	}
	s, spilled := new(ssa.Signature), 0
	align := func(n int) { s.StackBytes = (s.StackBytes + n - 1) &^ (n - 1) }
	assign := func(types func(func(reflect.Type) bool)) (places []ssa.Place) {
		ints, floats := 0, 0
		for t := range types {
			inRegisters, i, f := places, ints, floats
			for _, l := range leavesOf(t) {
				next := &i
				if l.class == ssa.Float {
					next = &f
				}
				inRegisters = append(inRegisters, ssa.Place{Class: l.class, Width: l.width, N: *next})
				*next++
			}
			if t.Size() > 0 && !layoutOf(t).hasLongArray && i <= len(arch.Ints) && f <= len(arch.Floats) {
				places, ints, floats, spilled = inRegisters, i, f, spilled+(int(t.Size())+7)&^7
				continue
			}
			align(t.Align())
			for _, l := range leavesOf(t) {
				places = append(places, ssa.Place{Class: l.class, Width: l.width, N: s.StackBytes + int(l.offset), OnStack: true})
			}
			s.StackBytes += int(t.Size())
		}
		align(8)
		return places
	}
	s.Params = assign(fn.Ins())
	s.Room = spilled
	s.Results = assign(fn.Outs())
	s.Room += s.StackBytes
	signatures.Store(fn, s)
	return s
}
