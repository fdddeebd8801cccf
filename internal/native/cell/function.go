package cell

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/bezout-lab/bezout/internal/rtype"
	"github.com/bezout-lab/bezout/internal/vm"
)

// A function is written as three: Fn has the body; En enters it from the
// interpreter; and Cn makes its func value, given what it captures.
type function struct {
	*translation
	vm.Outline
	fn     *vm.Function
	code   *vm.Code
	number int
	// places has the expression for each slot that has been mentioned.
	places map[vm.Slot]string
	// variables has the declarations that those need.
	variables map[vm.Slot]string
	jumpedTo  map[vm.Label]bool
	// stops is set once the body may go to the label stop.
	stops bool
}

func newFunction(p *translation, fn *vm.Function) *function {
	f := &function{
		translation: p, Outline: fn.Code().Outline(), fn: fn, code: fn.Code(), number: p.numbers[fn],
		places: map[vm.Slot]string{}, variables: map[vm.Slot]string{}, jumpedTo: map[vm.Label]bool{},
	}
	for _, op := range f.code.Ops() {
		if op.Kind == vm.OpJump || op.Kind == vm.OpBranch {
			f.jumpedTo[op.Label] = true
		}
	}
	return f
}

func (f *function) typeOf(s vm.Slot) reflect.Type { return f.code.Slot(s).Type }

func (f *function) layout(s vm.Slot) string { return f.layouts.of(f.typeOf(s)) }

func typesOf(code *vm.Code, slots []vm.Slot) []reflect.Type {
	types := make([]reflect.Type, len(slots))
	for i, s := range slots {
		types[i] = code.Slot(s).Type
	}
	return types
}

func name(s vm.Slot) string { return fmt.Sprint("v", s) }

// at returns the addressable expression for s.
func (f *function) at(s vm.Slot) string {
	if s == vm.None {
		return ""
	}
	if f.places[s] == "" {
		f.places[s] = f.place(s)
	}
	return f.places[s]
}

func (f *function) place(s vm.Slot) string {
	info := f.code.Slot(s)
	if info.Constant {
		// As a variable, it cannot make the compiler refuse what must panic; it is still folded.
		if text, ok := literal(rtype.At(info.Type, info.Bound).Value()); ok {
			return f.local(s, f.layout(s)+text)
		}
	}
	switch {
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

// literal returns the initializer of a constant, if Go can write it.
func literal(v reflect.Value) (string, bool) {
	switch {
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

func (f *function) write() {
	captures, params := f.parameters()
	var results []string
	for _, s := range f.Results {
		results = append(results, f.layout(s))
	}
	var statements []string
	for i, op := range f.code.Ops() {
		statements = append(statements, f.statement(i, op))
	}
	returned := list(f.all(f.Results))
	inputs := slices.Concat(f.Captures, f.Params)
	f.all(inputs)

	f.printf("func F%d(t *int64, d int64, %s) (%s) {", f.number, list(slices.Concat(captures, params)), list(results))
	if has(f.code, vm.OpCall, vm.OpCallValue) {
		f.printf("if d += %d; d > atomic.LoadInt64(t) { d = check() }", f.frameEstimate())
	}
	if f.Defers != vm.None { // the results must outlive a panic in the body
		f.declare(append(slices.Clone(f.Results), f.Defers))
		f.printf("%s; %s(P(%s), cast[P](func() {", f.point(f.Defers, "P(new("+f.layout(f.Defers)+"))"), f.helper("deferring", vm.RunDeferring), name(f.Defers))
	}
	f.declare(slices.Sorted(maps.Keys(f.variables)))
	for _, s := range inputs {
		f.printf("%s = p%d", name(s), s)
	}
	for i, statement := range statements {
		f.lines[f.line] = vm.Site{Code: f.code, Index: i}
		f.printf("%s", statement)
	}
	if f.Defers != vm.None {
		f.printf("return")
		f.writeStop()
		f.printf("}))\nreturn %s", returned)
		f.line++
	} else {
		f.printf("return %s", returned)
		f.writeStop()
	}
	f.printf("}")
	f.writeEntry()
	f.writeValue(captures, params, results)
}

func (f *function) parameters() (captures, params []string) {
	for _, s := range f.Captures {
		captures = append(captures, fmt.Sprintf("p%d *%s", s, f.layout(s)))
	}
	for _, s := range f.Params {
		params = append(params, fmt.Sprintf("p%d %s", s, f.layout(s)))
	}
	return captures, params
}

func (f *function) declare(slots []vm.Slot) {
	for _, s := range slots {
		f.at(s)
		f.printf("var %s %s; _ = %[1]s", name(s), f.variables[s])
		delete(f.variables, s)
	}
}

// frameEstimate is no less than the stack that a call takes. If it is more,
// that only brings the exact check sooner.
func (f *function) frameEstimate() uintptr {
	size := uintptr(128)
	for s := range f.places {
		if size += 8; f.code.Slot(s).Local {
			size += 2 * f.typeOf(s).Size()
		}
	}
	return size
}

// guard leaves the function if the task has been stopped.
func (f *function) guard() string {
	f.stops = true
	return "if atomic.LoadInt64(t) < 0 { goto stop }"
}

func (f *function) writeStop() {
	if f.stops {
		f.printf("stop: check(); panic(0)")
	}
}

func (f *function) writeEntry() {
	args := []string{"t", "d"}
	slot := func(s vm.Slot) string {
		return fmt.Sprintf("(*ref)(unsafe.Add(slots, %d*unsafe.Sizeof(ref{}))).addr", s)
	}
	for _, s := range f.Captures {
		args = append(args, fmt.Sprintf("(*%s)(%s)", f.layout(s), slot(s)))
	}
	for _, s := range f.Params {
		args = append(args, fmt.Sprintf("*(*%s)(%s)", f.layout(s), slot(s)))
	}
	f.printf("func E%d(slots P) { t, d := enter()", f.number)
	var results []string
	for _, s := range f.Results {
		if !f.code.Slot(s).Local {
			f.printf("%s = P(new(%s))", slot(s), f.layout(s))
		}
		results = append(results, fmt.Sprintf("*(*%s)(%s)", f.layout(s), slot(s)))
	}
	f.printf("%s }", assign(results, fmt.Sprintf("F%d(%s)", f.number, list(args))))
}

func (f *function) writeValue(captures, params, results []string) {
	var captured, addresses, args []string
	for _, s := range f.Captures {
		captured, addresses = append(captured, fmt.Sprint("p", s)), append(addresses, fmt.Sprintf("P(p%d)", s))
	}
	for _, s := range f.Params {
		args = append(args, fmt.Sprint("p", s))
	}
	give := func(call string) string {
		if results == nil {
			return call + "; return"
		}
		return "return " + call
	}
	interpreted := fmt.Sprintf("cast[%s](%s)", f.signatureOf(f.code), f.interpreted(f.fn, addresses))
	f.printf("func C%d(%s) P { return cast[P](func(%s) (%s) {", f.number, list(captures), list(params), list(results))
	f.printf("if outdated() { %s }", give(interpreted+"("+list(args)+")"))
	f.printf("t, d := enter(); %s }) }", give(fmt.Sprintf("F%d(t, d, %s)", f.number, list(slices.Concat(captured, args)))))
}

func assign(left []string, right string) string {
	if len(left) == 0 {
		return right
	}
	return list(left) + " = " + right
}
