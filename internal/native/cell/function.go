package cell

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A function is the translation of one vm.Function.
type function struct {
	*translation
	flow
	vm.Outline
	fn     *vm.Function
	number int

	// places has the expression for each variable that has been mentioned.
	places map[vm.Slot]string
	// variables has the declarations that those need.
	variables map[vm.Slot]string
	jumpedTo  map[vm.Label]bool
	loops     map[vm.Label]loop
	localFuncs
	// stops is set once the body may go to the label stop.
	stops bool
	// checked is set while the statements that follow a check of the stack are written.
	checked bool

	// text is the signature and the body. It is empty until the rest is final.
	text string
	cost
}

// A cost is what a function's callers must know of it.
type cost struct {
	// size counts the operations in its text.
	size int
	// steps counts those that a call may take between two guards.
	steps int
	// frame is no less than the stack that a call takes. If it is more, that only
	// brings the exact check sooner.
	frame uintptr
	// recurses is set if it may lead to calls of any depth.
	recurses    bool
	callsItself bool
}

// function returns the translation of fn, which is unfinished if fn led here.
func (p *translation) function(fn *vm.Function) *function {
	if f := p.functions[fn]; f != nil {
		return f
	}
	f := p.newFunction(fn)
	p.functions[fn] = f
	// A small function takes in one level of its own calls, and so makes half as many.
	if f.text = f.write(); f.callsItself && f.isSmall() {
		f = p.newFunction(fn)
		f.text = f.write()
		p.functions[fn] = f
	}
	return f
}

func (p *translation) newFunction(fn *vm.Function) *function {
	f := &function{
		translation: p, flow: newFlow(fn.Code(), &p.layouts), Outline: fn.Code().Outline(), fn: fn, number: p.numbers[fn],
		places: map[vm.Slot]string{}, variables: map[vm.Slot]string{}, jumpedTo: map[vm.Label]bool{},
	}
	for _, op := range f.ops {
		if jumps(op) {
			f.jumpedTo[op.Label] = true
		}
	}
	f.loops = f.findLoops()
	f.findLocalFuncs()
	return f
}

func (f *function) write() string {
	statements := make([]string, len(f.ops))
	for i, op := range f.ops {
		statements[i] = f.statement(i, op)
		if !slices.Contains([]vm.Kind{vm.OpMark, vm.OpJump, vm.OpMove, vm.OpPart}, op.Kind) {
			f.size++
			f.steps++
		}
	}
	f.nest(statements)
	inputs, returned := slices.Concat(f.Captures, f.Params), list(f.all(f.Results))
	f.all(inputs)
	f.frame += f.ownFrame()

	var body strings.Builder
	for _, s := range inputs {
		fmt.Fprintf(&body, "%s = p%d; ", name(s), s)
	}
	for i, statement := range statements {
		body.WriteString("\n" + f.locate(statement, i))
	}
	variables := slices.Sorted(maps.Keys(f.variables))
	text := f.declarations(variables) + body.String() + "\nreturn " + returned + f.stop()
	if f.Defers != vm.None { // the results are read after the deferred calls
		variables = slices.DeleteFunc(variables, func(s vm.Slot) bool { return slices.Contains(f.Results, s) })
		text = f.declarations(f.Results) + f.deferring(f.declarations(variables), body.String()+"\nreturn"+f.stop()) + "\nreturn " + returned
	}
	captures, params, results := f.signature()
	return fmt.Sprintf("(t *int64, d int64, %s) (%s) { d += %d; %s\n}", list(slices.Concat(captures, params)), list(results), f.frame, text)
}

// locate makes call chains show the position of instruction i for the last line of text.
func (f *function) locate(text string, i int) string {
	f.sites = append(f.sites, vm.Site{Code: f.code, Index: i})
	return fmt.Sprint(text, siteComment, len(f.sites)-1)
}

func (f *function) signature() (captures, params, results []string) {
	for _, s := range f.Captures {
		captures = append(captures, fmt.Sprintf("p%d *%s", s, f.layout(s)))
	}
	for _, s := range f.Params {
		params = append(params, fmt.Sprintf("p%d %s", s, f.layout(s)))
	}
	for _, s := range f.Results {
		results = append(results, f.layout(s))
	}
	return captures, params, results
}

// ownFrame bounds the stack for the variables, and for a copy of each.
func (f *function) ownFrame() uintptr {
	size := uintptr(128)
	for s := range f.places {
		largest := uintptr(largestOnStack)
		if f.code.Slot(s).Local { // it may be a parameter, which has no such limit
			largest = f.typeOf(s).Size()
		}
		size += 8 + 2*min(f.typeOf(s).Size(), largest)
	}
	return size
}

// largestOnStack is the size above which Go keeps a variable on the heap.
const largestOnStack = 128 << 10

// guard leaves the function if the task has been stopped.
func (f *function) guard() string {
	if f.Role == vm.Cleanup {
		return ""
	}
	f.stops = true
	return "if atomic.LoadInt64(t) < 0 { goto stop }"
}

func (f *function) stop() string {
	if !f.stops {
		return ""
	}
	return "\nstop: check(); panic(0)"
}

// checkStack returns what goes before a call that may recurse. It is not at
// the top of the function, so that a base case costs nothing.
func (f *function) checkStack() string {
	f.recurses = true
	if f.checked {
		return ""
	}
	f.checked = true
	return "if d > atomic.LoadInt64(t) { d = check() }; "
}
