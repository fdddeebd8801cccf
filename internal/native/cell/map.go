package cell

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// Compiled code treats a map as one of its own if it hashes the keys as the real
// type does, and else goes through that type.

func (f *function) mapLayout(t reflect.Type) string {
	return fmt.Sprintf("map[%s]%s", f.layouts.inner(t.Key()), f.layouts.inner(t.Elem()))
}

// makeMap makes a map with a small hint itself, so that it may stay on the stack.
func (f *function) makeMap(op vm.Op, slowly string) string {
	const (
		smallHint = 1024
		onStack   = 4096 // bytes, at most, for the header and the first eight entries
	)
	t := f.typeOf(op.Out[0])
	if !rtype.HashesAsCompiled(t.Key()) {
		return slowly
	}
	f.frame += onStack
	made := func(hint string) string {
		return fmt.Sprintf("%s = cast[P](make(%s, %s))", f.at(op.Out[0]), f.mapLayout(t), hint)
	}
	if hint := f.constant(op.In[0]); hint.IsValid() && hint.Int() <= smallHint {
		return made(fmt.Sprint(hint.Int()))
	}
	return fmt.Sprintf("if uint(%s) <= %d { %s } else %s", f.at(op.In[0]), smallHint, made(f.at(op.In[0])), slowly)
}

func (f *function) mapOperation(op vm.Op) (string, bool) {
	switch op.Kind {
	case vm.OpMapRange:
		t := f.typeOf(op.In[0])
		f.places[op.Out[0]] = f.local(op.Out[0], "P")
		start := func(m unsafe.Pointer) *reflect.MapIter { return rtype.At(t, unsafe.Pointer(&m)).Value().MapRange() }
		return fmt.Sprintf("%s = %s(%s)", f.at(op.Out[0]), f.bindFunc(start), f.at(op.In[0])), true
	case vm.OpMapNext:
		return f.mapNext(op), true
	case vm.OpMapIndex, vm.OpMapStore, vm.OpMapDelete:
	default:
		return "", false
	}
	t := f.typeOf(op.In[0])
	if !rtype.HashesAsCompiled(t.Key()) {
		return f.throughType(op, t)
	}
	elem := f.layouts.inner(t.Elem())
	m, key := f.as(op.In[0], f.mapLayout(t)), f.at(op.In[1])
	switch {
	case op.Kind == vm.OpMapDelete:
		return fmt.Sprintf("delete(%s, %s)", m, key), true
	case op.Kind == vm.OpMapStore:
		return fmt.Sprintf("%s[%s] = %s", m, key, f.as(op.In[2], elem)), true
	case len(op.Out) == 1:
		return f.at(op.Out[0]) + " = " + convert(m+"["+key+"]", elem, f.layout(op.Out[0])), true
	}
	return fmt.Sprintf("{ x, ok := %s[%s]; %s = %s, ok }", m, key, list(f.all(op.Out)), convert("x", elem, f.layout(op.Out[0]))), true
}

func (f *function) throughType(op vm.Op, t reflect.Type) (string, bool) {
	if op.Kind == vm.OpMapDelete {
		return "", false
	}
	operands := fmt.Sprintf("%s, %s, lent(P(&key))", f.bind(rtype.Descriptor(t)), f.at(op.In[0]))
	if op.Kind == vm.OpMapStore {
		// The map keeps what the two point to, which lending would hide from the compiler.
		return fmt.Sprintf("{ key, x := %s; if never { kept = key; kept = x }; %s(%s, lent(P(&x))) }", list(f.all(op.In[1:])), f.helper("set", rtype.MapSet), operands), true
	}
	results := []string{"x", "found != nil"}[:len(op.Out)]
	return fmt.Sprintf("{ key := %s; var x %s; found := %s(%s); if found != nil { x = *(*%[2]s)(found) }; %[5]s }",
		f.at(op.In[1]), f.layout(op.Out[0]), f.helper("find", rtype.MapFind), operands, assign(f.all(op.Out), list(results))), true
}

func (f *function) mapNext(op vm.Op) string {
	var refs [2]rtype.Ref
	text, addresses, left, right := "{ ", []string{"nil", "nil"}, []string{f.at(op.Out[0])}, []string{"more"}
	for i, s := range op.Out[1:] {
		if x := fmt.Sprint("x", i); s != vm.None {
			refs[i] = rtype.At(f.typeOf(s), nil)
			text += fmt.Sprintf("var %s %s; ", x, f.layout(s))
			addresses[i], left, right = "lent(P(&"+x+"))", append(left, f.at(s)), append(right, x)
		}
	}
	next := func(entries *reflect.MapIter, key, elem unsafe.Pointer) bool {
		more := entries.Next()
		if more && key != nil {
			refs[0].Moved(key).Value().SetIterKey(entries)
		}
		if more && elem != nil {
			refs[1].Moved(elem).Value().SetIterValue(entries)
		}
		return more
	}
	return text + fmt.Sprintf("more := %s(%s, %s); %s }", f.bindFunc(next), f.at(op.In[0]), list(addresses), assign(left, list(right)))
}
