package cell

import (
	"fmt"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/vm"
)

const enter = "t, d := cast[func() (*int64, int64)](K[0])()"

// declare writes a function as three: Fn has the body; En enters it from the
// interpreter; and Cn makes its func value, given what it captures.
func (f *function) declare() {
	f.printf("func F%d%s", f.number, f.text)
	f.writeEntry()
	f.writeValue()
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
	f.printf("func E%d(slots P) { %s", f.number, enter)
	var results []string
	for _, s := range f.Results {
		if !f.code.Slot(s).Local {
			f.printf("%s = P(new(%s))", slot(s), f.layout(s))
		}
		results = append(results, fmt.Sprintf("*(*%s)(%s)", f.layout(s), slot(s)))
	}
	f.printf("%s }", assign(results, fmt.Sprintf("F%d(%s)", f.number, list(args))))
}

// writeValue writes Cn. Its closure captures one variable, of the type Vn, so that
// a caller that knows the closure's code can find the captures: see dispatch.
func (f *function) writeValue() {
	captures, params, results := f.signature()
	captured := f.captured("e")
	var addresses, args []string
	for _, c := range captured {
		addresses = append(addresses, "P("+c+")")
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
	f.printf("type V%d struct { %s }", f.number, fields(captures))
	f.printf("//go:noinline\nfunc C%d(e V%[1]d) P { return cast[P](func(%s) (%s) {", f.number, list(params), list(results))
	f.printf("if outdated() { %s }", give(interpreted+"("+list(args)+")"))
	f.printf("%s; if d > atomic.LoadInt64(t) { d = check() }", enter)
	f.printf("%s }) }", give(f.invoke(slices.Concat(captured, args), true)))
}

// captured returns the captures in an expression of the type Vn.
func (f *function) captured(environment string) (captures []string) {
	for _, s := range f.Captures {
		captures = append(captures, fmt.Sprint(environment, ".p", s))
	}
	return captures
}
