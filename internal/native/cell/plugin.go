package cell

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A translation is the source of a plugin. The text has no address in it, so
// that the same code gives the same text in any process.
type translation struct {
	source string
	// bindings are the addresses that the text calls K[0], K[1] and so on.
	bindings []unsafe.Pointer
	compiled []*vm.Function
	lines    map[int]vm.Site

	text strings.Builder
	// sites are numbered as the text's comments have them.
	sites     []vm.Site
	numbers   map[*vm.Function]int
	functions map[*vm.Function]*function
	layouts   layouts
	helpers   map[string]string
	imports   map[string]bool
}

// preamble is what every plugin starts with. The allowance t and the stack
// estimate d go from call to call; see task.Allowance. The compiler puts on the
// stack whatever it does not see escape, so lent is only for what no callee keeps.
const preamble = `
type P = unsafe.Pointer
type words struct{ table, data P }
type iface interface{ m() }
type ref struct { _, addr P; _ uintptr }
func cast[T, F any](x F) T { return *(*T)(P(&x)) }
//go:nosplit
//go:nocheckptr
func lent(p P) P { x := uintptr(p); return P(x ^ 0) }
//go:noinline
func check() int64 { return cast[func() int64](K[1])() }
func outdated() bool { return atomic.LoadInt32(&Exports.Outdated) != 0 }
func sign(x int64) int { return int(x>>63 | int64(uint64(-x)>>63)) }
var never bool
var kept any
var Exports struct { Outdated int32; Bindings []P; Entries []func(P); Values []P }
`

func translate(functions []*vm.Function) *translation {
	p := &translation{
		lines: map[int]vm.Site{}, numbers: map[*vm.Function]int{}, helpers: map[string]string{},
		imports: map[string]bool{"unsafe": true, "sync/atomic": true}, functions: map[*vm.Function]*function{},
	}
	p.bindFunc(vm.EnterCompiled)
	p.bindFunc(vm.CheckCompiled)
	for _, fn := range functions {
		if isCompilable(fn.Code()) {
			p.numbers[fn] = len(p.compiled)
			p.compiled = append(p.compiled, fn)
		}
	}
	var entries, values, addresses []string
	for i, fn := range p.compiled {
		p.function(fn).declare()
		value := fmt.Sprintf("C%d(V%[1]d{})", i)
		entries, values, addresses = append(entries, fmt.Sprint("E", i)), append(values, value), append(addresses, "*(*uintptr)("+value+")")
		if fn.Code().Outline().Captures != nil {
			values[i] = "nil"
		}
	}
	p.printf("var K [%d]P; var A [%d]uintptr", len(p.bindings), len(p.compiled))
	p.printf("func init() { Exports.Bindings, Exports.Entries, Exports.Values = K[:], []func(P){%s}, []P{%s}", list(entries), list(values))
	p.printf("A = [len(A)]uintptr{%s} }", list(addresses))
	header := "package main"
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		header += fmt.Sprintf("; import %q", path)
	}
	p.source = header + "\n" + p.text.String() + preamble + p.layouts.declarations.String()
	p.findLines()
	return p
}

// siteComment ends a line that stands for an instruction, before the number of its site.
const siteComment = " // site "

func (p *translation) findLines() {
	for i, line := range strings.Split(p.source, "\n") {
		if at := strings.LastIndex(line, siteComment); at >= 0 {
			if site, err := strconv.Atoi(line[at+len(siteComment):]); err == nil {
				p.lines[i+1] = p.sites[site]
			}
		}
	}
}

// everyOp yields the instructions of one kind in all the compiled functions.
func (p *translation) everyOp(kind vm.Kind) iter.Seq2[*vm.Code, vm.Op] {
	return func(yield func(*vm.Code, vm.Op) bool) {
		for _, fn := range p.compiled {
			for _, op := range fn.Code().Ops() {
				if op.Kind == kind && !yield(fn.Code(), op) {
					return
				}
			}
		}
	}
}

func (p *translation) printf(format string, args ...any) { fmt.Fprintf(&p.text, format+"\n", args...) }

func fields(items []string) string { return strings.Join(items, "; ") }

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
