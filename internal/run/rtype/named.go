package rtype

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"
)

// A Spec describes a type before its parts exist.
type Spec struct {
	// Text is how the type prints: "main.Point".
	Text    string
	PkgPath string
	// Anonymous is for a struct type that has methods only by embedding.
	Anonymous bool
	// Layout has the kind, size, pointers and equality of the type to be.
	Layout reflect.Type
	// Parameters counts the parameters and results of a func type.
	Parameters int
	// Methods and PointerMethods are the sizes of the method sets of T and *T.
	Methods, PointerMethods int
}

// A Draft is a type under construction. Other types may refer to it at once,
// which is how recursive types are made, but it must have no values until
// SetUnderlying and SetMethods have been called.
type Draft struct{ value, pointer *header }

// Declare starts a new type.
func Declare(spec Spec) Draft {
	value := allocate(spec.Layout, spec.Text, spec.PkgPath, spec.Parameters, spec.Methods)
	if !spec.Anonymous {
		value.flags |= flagNamed
	}
	pointer := allocate(reflect.TypeFor[*byte](), "*"+spec.Text, spec.PkgPath, 0, spec.PointerMethods)
	*(**header)(unsafe.Add(unsafe.Pointer(pointer), unsafe.Sizeof(header{}))) = value
	value.pointerToThis = register(unsafe.Pointer(pointer))
	return Draft{value, pointer}
}

// allocate copies the descriptor of layout into memory with room for the rest.
// The collector does not scan that memory, so all it points to is registered.
func allocate(layout reflect.Type, text, pkgPath string, parameters, methods int) *header {
	size := descriptorSizes[layout.Kind()]
	methodsAt := unsafe.Sizeof(uncommon{}) + uintptr(parameters)*wordSize
	total := size + methodsAt + uintptr(methods+1)*unsafe.Sizeof(methodEntry{})
	memory := unsafe.Pointer(&make([]uintptr, total/wordSize)[0])
	register(memory)
	register(Descriptor(layout))
	copy(unsafe.Slice((*byte)(memory), size), unsafe.Slice((*byte)(Descriptor(layout)), size))
	h := (*header)(memory)
	h.rename(text)
	h.flags |= flagUncommon
	*h.uncommon() = uncommon{pkgPath: name{text: pkgPath}.offset(), methodsAt: uint32(methodsAt)}
	return h
}

func (h *header) uncommon() *uncommon {
	return (*uncommon)(unsafe.Add(unsafe.Pointer(h), descriptorSizes[h.kind]))
}

// Type returns the type being made.
func (d Draft) Type() reflect.Type { return FromDescriptor(unsafe.Pointer(d.value)) }

// SetUnderlying gives the type its parts.
func (d Draft) SetUnderlying(t reflect.Type) {
	register(Descriptor(t))
	start, end := unsafe.Sizeof(header{}), descriptorSizes[t.Kind()]
	copy(unsafe.Slice((*byte)(unsafe.Pointer(d.value)), end)[start:], unsafe.Slice((*byte)(Descriptor(t)), end)[start:])
	if t.Kind() != reflect.Func {
		return
	}
	parameters := slices.AppendSeq(slices.Collect(t.Ins()), t.Outs())
	first := unsafe.Add(unsafe.Pointer(d.value.uncommon()), unsafe.Sizeof(uncommon{}))
	for i, p := range parameters {
		*(**header)(unsafe.Add(first, uintptr(i)*wordSize)) = headerOf(p)
	}
}

// A Method is a member of a method set or of an interface.
type Method struct {
	Name string
	// PkgPath is empty for an exported name.
	PkgPath string
	// Type is the signature without the receiver.
	Type reflect.Type
	// OnValue and OnPointer take a T and a *T first. OnValue is nil for a
	// method that only *T has. An interface's methods have neither.
	OnValue, OnPointer Entry
}

func (m Method) nameOffset() offset {
	return name{text: m.Name, pkgPath: m.PkgPath, exported: m.PkgPath == ""}.offset()
}

// sorted returns methods in the order that the runtime relies on.
func sorted(methods []Method) []Method {
	return slices.SortedFunc(slices.Values(methods), func(a, b Method) int {
		unexported := func(m Method) int { return min(len(m.PkgPath), 1) }
		return cmp.Or(unexported(a)-unexported(b), cmp.Compare(a.Name, b.Name), cmp.Compare(a.PkgPath, b.PkgPath))
	})
}

// SetMethods gives the type the method set of its pointer.
func (d Draft) SetMethods(methods []Method) {
	for _, m := range sorted(methods) {
		d.pointer.addMethod(m, m.OnPointer, m.OnPointer)
		switch {
		case m.OnValue == nil:
		case IsDirect(d.Type()):
			d.value.addMethod(m, m.OnValue, m.OnValue)
		default:
			d.value.addMethod(m, m.OnPointer, m.OnValue)
		}
	}
}

func (h *header) addMethod(m Method, viaInterface, direct Entry) {
	u := h.uncommon()
	table := unsafe.Slice((*methodEntry)(unsafe.Add(unsafe.Pointer(u), u.methodsAt)), u.count+1)
	table[u.count] = methodEntry{
		m.nameOffset(), register(Descriptor(m.Type)),
		register(unsafe.Pointer(viaInterface)), register(unsafe.Pointer(direct)),
	}
	u.count++
	if m.PkgPath == "" {
		u.exported++
	}
}
