package cell

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

func (f *function) sliceOperation(op vm.Op) (string, bool) {
	var right string
	switch op.Kind {
	case vm.OpIndex:
		element := fmt.Sprintf("%s[%s]", f.at(op.In[0]), f.at(op.In[1]))
		if f.typeOf(op.In[0]).Kind() != reflect.String {
			return f.point(op.Out[0], "P(&"+element+")"), true
		}
		f.places[op.Out[0]], right = f.local(op.Out[0], "uint8"), element
	case vm.OpLen, vm.OpCap:
		// Maps, and channels, keep their lengths in the same place whatever they hold.
		typed := map[reflect.Kind]string{reflect.Map: "map[int]int", reflect.Chan: "chan int"}[f.typeOf(op.In[0]).Kind()]
		right = "len(" + f.as(op.In[0], cmp.Or(typed, f.layout(op.In[0]))) + ")"
		if op.Kind == vm.OpCap {
			right = "cap" + strings.TrimPrefix(right, "len")
		}
	case vm.OpSlice:
		bounds := f.all(op.In[1:])
		if op.In[3] == vm.None {
			bounds = bounds[:2]
		}
		right = fmt.Sprintf("%s[%s]", f.at(op.In[0]), strings.Join(bounds, ":"))
	case vm.OpMakeSlice:
		return f.makeSlice(op), true
	case vm.OpSliceOf:
		f.frame += uintptr(len(op.In)) * f.typeOf(op.Out[0]).Elem().Size()
		right = fmt.Sprintf("%s{%s}", f.layout(op.Out[0]), f.elements(op.Out[0], op.In))
	case vm.OpAppend:
		return f.append(op, fmt.Sprint(len(op.In)-1), f.elements(op.In[0], op.In[1:])), true
	case vm.OpAppendAll:
		return f.append(op, "len("+f.at(op.In[1])+")", f.at(op.In[1])+"..."), true
	case vm.OpCopy:
		right = "copy(" + list(f.all(op.In)) + ")"
	case vm.OpClear:
		return "clear(" + f.at(op.In[0]) + ")", f.typeOf(op.In[0]).Kind() == reflect.Slice
	case vm.OpNextRune:
		return fmt.Sprintf("if c := %[1]s[%[2]s]; c < %[3]d { %[4]s = rune(c); %[2]s++ } else { r, n := %[5]s(%[1]s[%[2]s:]); %[4]s = r; %[2]s += n }",
			f.at(op.In[0]), f.at(op.In[1]), utf8.RuneSelf, f.at(op.Out[0]), f.helper("decode", utf8.DecodeRuneInString)), true
	default:
		return "", false
	}
	return f.at(op.Out[0]) + " = " + right, true
}

// smallSlice is the most bytes for which Go makes a slice of constant size on the stack.
const smallSlice = 64 << 10

func (f *function) makeSlice(op vm.Op) string {
	size, length, capacity := max(f.typeOf(op.Out[0]).Elem().Size(), 1), f.at(op.In[0]), f.at(op.In[1])
	check := fmt.Sprintf("if %s > %d { %s(%s, %[1]s, %[5]d) }; ",
		capacity, task.SmallAllocation/2/size, f.helper("make", vm.CheckMake), length, f.typeOf(op.Out[0]).Elem().Size())
	if n := f.constant(op.In[1]); n.IsValid() && uintptr(n.Int()) <= smallSlice/size {
		check, capacity = "", fmt.Sprint(n.Int())
		f.frame += uintptr(n.Int()) * size
	}
	return fmt.Sprintf("%s%s = make(%s, %s, %s)", check, f.at(op.Out[0]), f.layout(op.Out[0]), length, capacity)
}

func (f *function) elements(slice vm.Slot, elements []vm.Slot) string {
	var values []string
	for _, s := range elements {
		values = append(values, f.as(s, f.layouts.inner(f.typeOf(slice).Elem())))
	}
	return list(values)
}

func (f *function) append(op vm.Op, count, elements string) string {
	to, size := f.at(op.In[0]), f.typeOf(op.In[0]).Elem().Size()
	return fmt.Sprintf("if n := len(%[1]s) + %s; n > cap(%[1]s) && n > %[3]d { %s(n, cap(%[1]s), %[5]d) }; %s = append(%[1]s, %[7]s)",
		to, count, task.SmallAllocation/2/max(size, 1), f.helper("grow", vm.CheckGrowth), size, f.at(op.Out[0]), elements)
}
