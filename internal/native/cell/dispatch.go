package cell

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A func value must look up its goroutine's task at each call, which costs more
// than a short function. So a call through a value or an interface first compares
// the code's address with those of the likely callees, and calls a match directly.

const (
	mostCandidates = 8
	// mostInlined is the most candidates whose bodies a call may hold.
	mostInlined = 3
	// mostCaptures is as many words as Go copies into a closure from one variable.
	mostCaptures = 16
)

// A candidate is a function that a func value may be, if its code is at address.
type candidate struct {
	fn      *vm.Function
	address string
}

// dispatch writes instruction i, a call of a func value. slowly calls any value.
func (f *function) dispatch(i int, op vm.Op, slowly string) string {
	var candidates []candidate
	if method, ok := f.methods[op.In[0]]; ok {
		candidates = f.likelyMethods(method)
	} else if !f.code.Slot(op.In[0]).Constant {
		candidates = f.likelyFuncs(f.typeOf(op.In[0]))
	}
	if candidates == nil {
		return slowly
	}
	candidates = candidates[:min(len(candidates), mostCandidates)]
	var cases strings.Builder
	check := ""
	for _, c := range candidates {
		callee := f.function(c.fn)
		check += f.before(callee)
		args := callee.captured(fmt.Sprintf("(*V%d)(unsafe.Add(callee, unsafe.Sizeof(callee)))", callee.number))
		for j, s := range op.In[1:] { // a receiver may be a struct of one pointer
			args = append(args, f.as(s, callee.layout(callee.Params[j])))
		}
		call := f.direct(callee, args, len(candidates) <= mostInlined)
		fmt.Fprintf(&cases, "case %s: %s\n", c.address, f.locate(assign(f.all(op.Out), call), i))
	}
	header := fmt.Sprintf("%sswitch callee := %s; *(*uintptr)(callee) {", check, f.at(op.In[0]))
	return fmt.Sprintf("%s\n%sdefault: %s }", f.locate(header, i), cases.String(), slowly)
}

// likelyFuncs returns the functions of type t that the plugin makes values of.
func (f *function) likelyFuncs(t reflect.Type) (candidates []candidate) {
	for _, op := range f.everyOp(vm.OpClosure) {
		fn := op.Detail.(*vm.Function)
		n, compiled := f.numbers[fn]
		o := fn.Code().Outline()
		c := candidate{fn, fmt.Sprintf("A[%d]", n)}
		switch {
		case !compiled || len(o.Captures) > mostCaptures || slices.Contains(candidates, c):
		case !slices.Equal(typesOf(fn.Code(), o.Params), slices.Collect(t.Ins())):
		case !slices.Equal(typesOf(fn.Code(), o.Results), slices.Collect(t.Outs())):
		case fn == f.fn:
			candidates = slices.Insert(candidates, 0, c)
		default:
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// likelyMethods returns what an OpMethod gives for the types that the plugin puts in its interface.
func (f *function) likelyMethods(method vm.Op) (candidates []candidate) {
	for code, box := range f.everyOp(vm.OpBox) {
		if code.Slot(box.Out[0]).Type != f.typeOf(method.In[0]) {
			continue
		}
		boxing := box.Detail.(vm.Boxing)
		entry := *(*rtype.Entry)(unsafe.Add(boxing.Table(), rtype.MethodOffset(method.Detail.(int))))
		for _, fn := range boxing.Methods {
			_, compiled := f.numbers[fn]
			if compiled && fn.Entry == entry && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.fn == fn }) {
				candidates = append(candidates, candidate{fn, "uintptr(" + f.bind(unsafe.Pointer(entry)) + ")"})
			}
		}
	}
	return candidates
}

// method writes an OpMethod.
func (f *function) method(op vm.Op) string {
	value := fmt.Sprintf("%s(w.table, %d)", f.helper("method", rtype.MethodAt), op.Detail)
	if _, ok := f.methods[op.Out[0]]; ok { // a func value is the address of a code pointer
		value = fmt.Sprintf("unsafe.Add(w.table, %d)", rtype.MethodOffset(op.Detail.(int)))
	}
	return fmt.Sprintf("{ w := %s; _ = *(*struct{})(w.table); %s = %s, w.data }", f.as(op.In[0], "words"), list(f.all(op.Out)), value)
}
