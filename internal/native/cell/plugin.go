package cell

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/rtype"
	"github.com/bezout-lab/bezout/internal/vm"
)

// A translation is the source of a plugin. The text has no address in it, so
// that the same code gives the same text in any process.
type translation struct {
	source string
	// bindings are the addresses that the text calls K[0], K[1] and so on.
	bindings []unsafe.Pointer
	compiled []*vm.Function
	lines    map[int]vm.Site

	text    strings.Builder
	line    int
	numbers map[*vm.Function]int
	layouts layouts
	helpers map[string]string
	imports map[string]bool
}

// preamble is what every plugin starts with. The allowance t and the stack
// estimate d go from call to call; see task.Allowance.
const preamble = `
type P = unsafe.Pointer
type words struct{ table, data P }
type iface interface{ m() }
type ref struct { _, addr P; _ uintptr }
func cast[T, F any](x F) T { return *(*T)(P(&x)) }
//go:nosplit
//go:nocheckptr
func lent(p P) P { x := uintptr(p); return P(x ^ 0) }
func enter() (*int64, int64) { return cast[func() (*int64, int64)](K[0])() }
//go:noinline
func check() int64 { return cast[func() int64](K[1])() }
func outdated() bool { return atomic.LoadInt32(&Exports.Outdated) != 0 }
var Exports struct { Outdated int32; Bindings []P; Entries []func(P); Values []P }
`

func translate(functions []*vm.Function) *translation {
	p := &translation{
		lines: map[int]vm.Site{}, numbers: map[*vm.Function]int{}, helpers: map[string]string{},
		imports: map[string]bool{"unsafe": true, "sync/atomic": true}, line: 2,
	}
	p.bindFunc(vm.EnterCompiled)
	p.bindFunc(vm.CheckCompiled)
	for _, fn := range functions {
		if isCompilable(fn.Code()) {
			p.numbers[fn] = len(p.compiled)
			p.compiled = append(p.compiled, fn)
		}
	}
	var entries, values []string
	for i, fn := range p.compiled {
		newFunction(p, fn).write()
		entries, values = append(entries, fmt.Sprint("E", i)), append(values, "nil")
		if fn.Code().Outline().Captures == nil {
			values[i] = fmt.Sprintf("C%d()", i)
		}
	}
	p.printf("var K [%d]P", len(p.bindings))
	p.printf("func init() { Exports.Bindings, Exports.Entries, Exports.Values = K[:], []func(P){%s}, []P{%s} }", list(entries), list(values))
	header := "package main"
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		header += fmt.Sprintf("; import %q", path)
	}
	p.source = header + "\n" + p.text.String() + preamble + p.layouts.declarations.String()
	return p
}

// printf writes one line.
func (p *translation) printf(format string, args ...any) {
	fmt.Fprintf(&p.text, format+"\n", args...)
	p.line++
}

func list(items []string) string { return strings.Join(items, ", ") }

// bind returns an expression for an address in this process.
func (p *translation) bind(addr unsafe.Pointer) string {
	p.bindings = append(p.bindings, addr)
	return fmt.Sprintf("K[%d]", len(p.bindings)-1)
}

// bindFunc returns an expression that calls fn, with its parameters' layouts.
func (p *translation) bindFunc(fn any) string {
	v := reflect.ValueOf(fn)
	signature := p.layouts.signature(slices.Collect(v.Type().Ins()), slices.Collect(v.Type().Outs()))
	return fmt.Sprintf("cast[%s](%s)", signature, p.bind(rtype.FuncPointer(v)))
}

// helper is bindFunc for a function that is bound only once.
func (p *translation) helper(name string, fn any) string {
	if p.helpers[name] == "" {
		p.helpers[name] = p.bindFunc(fn)
	}
	return p.helpers[name]
}
