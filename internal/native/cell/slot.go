package cell

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

func name(s vm.Slot) string { return fmt.Sprint("v", s) }

func (f *function) layout(s vm.Slot) string { return f.layouts.of(f.typeOf(s)) }

func typesOf(code *vm.Code, slots []vm.Slot) []reflect.Type {
	types := make([]reflect.Type, len(slots))
	for i, s := range slots {
		types[i] = code.Slot(s).Type
	}
	return types
}

// at returns the addressable expression for s.
func (f *function) at(s vm.Slot) string {
	if s == vm.None {
		return ""
	}
	v := f.viewOf(s)
	if f.places[v.of] == "" {
		f.places[v.of] = f.place(v.of)
	}
	return f.places[v.of] + v.field
}

func (f *function) place(s vm.Slot) string {
	// As a variable, a constant cannot make the compiler refuse what must panic; it is still folded.
	if text, ok := literal(f.constant(s)); ok {
		return f.local(s, f.layout(s)+text)
	}
	if n, ok := smallInt(f.constant(s)); ok {
		return f.local(s, fmt.Sprintf("%s = %[1]s{F0: %d}", f.layout(s), n))
	}
	switch info := f.code.Slot(s); {
	case info.Bound != nil && !info.Constant && len(f.loops) > 0: // Go would load the address in each iteration
		return "(*" + f.local(s, fmt.Sprintf("= (*%s)(%s)", f.layout(s), f.bind(info.Bound))) + ")"
	case info.Bound != nil:
		return fmt.Sprintf("(*(*%s)(%s))", f.layout(s), f.bind(info.Bound))
	case info.Local:
		return f.local(s, f.layout(s))
	}
	return "(*" + f.local(s, "*"+f.layout(s)) + ")"
}

func (f *function) local(s vm.Slot, declaration string) string {
	f.variables[s] = declaration
	return name(s)
}

// constant returns the value of s, which is invalid unless s is a constant.
func (f *function) constant(s vm.Slot) reflect.Value {
	if info := f.code.Slot(s); info.Constant {
		return rtype.At(info.Type, info.Bound).Value()
	}
	return reflect.Value{}
}

// literal returns the initializer of a constant, if Go can write it.
func literal(v reflect.Value) (string, bool) {
	switch {
	case !v.IsValid():
	case v.IsZero():
		return "", true
	case v.CanInt():
		return fmt.Sprint(" = ", v.Int()), true
	case v.CanUint():
		return fmt.Sprint(" = ", v.Uint()), true
	case v.CanFloat():
		return " = " + strconv.FormatFloat(v.Float(), 'x', -1, 64), true
	case v.Kind() == reflect.Bool:
		return " = true", true
	case v.Kind() == reflect.String:
		return " = " + strconv.Quote(v.String()), true
	}
	return "", false
}

// as returns s as a value whose type is written to.
func (f *function) as(s vm.Slot, to string) string { return convert(f.at(s), f.layout(s), to) }

func (f *function) all(slots []vm.Slot) []string {
	places := make([]string, len(slots))
	for i, s := range slots {
		places[i] = f.at(s)
	}
	return places
}

// point makes the alias s refer to where the pointer addr does.
func (f *function) point(s vm.Slot, addr string) string {
	f.at(s)
	return fmt.Sprintf("%s = (*%s)(%s)", name(s), f.layout(s), addr)
}

// declarations declares those of the slots that the statements use.
func (f *function) declarations(slots []vm.Slot) string {
	var text strings.Builder
	for _, s := range slots {
		if declaration, ok := f.variables[s]; ok {
			fmt.Fprintf(&text, "var %s %s; _ = %[1]s; ", name(s), declaration)
		}
	}
	return text.String()
}

func assign(left []string, right string) string {
	if len(left) == 0 {
		return right
	}
	return list(left) + " = " + right
}
