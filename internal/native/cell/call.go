package cell

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

func (f *function) call(i int, op vm.Op) (string, bool) {
	switch op.Kind {
	case vm.OpCall:
		callee := op.Detail.(*vm.Function)
		if _, ok := f.numbers[callee]; ok {
			return f.callDirectly(f.function(callee), f.all(op.In), op.Out), true
		}
		value := f.bind(callee.Closure(funcType(callee.Code()), nil))
		return assign(f.all(op.Out), fmt.Sprintf("cast[%s](%s)(%s)", f.signatureOf(callee.Code()), value, list(f.all(op.In)))), true
	case vm.OpCallValue:
		args := list(f.all(op.In[1:]))
		if name, ok := f.arithmetic(op.In[0]); ok {
			return assign(f.all(op.Out), name+"("+args+")"), true
		}
		t := f.typeOf(op.In[0])
		callee := f.as(op.In[0], f.layouts.signature(slices.Collect(t.Ins()), slices.Collect(t.Outs())))
		return f.dispatch(i, op, assign(f.all(op.Out), callee+"("+args+")")+"; "+f.guard()), true
	case vm.OpApply:
		signature := f.layouts.signature(typesOf(f.code, op.In), typesOf(f.code, op.Out))
		callee := convert(f.bind(rtype.FuncPointer(reflect.ValueOf(op.Detail))), "P", signature)
		return f.shortenInt(op, assign(f.all(op.Out), callee+"("+list(f.all(op.In))+")")), true
	case vm.OpClosure:
		return f.at(op.Out[0]) + " = " + f.closure(op), true
	case vm.OpBox:
		return f.box(op), true
	case vm.OpMethod:
		return f.method(op), true
	}
	return "", false
}

const (
	// inlineSize is about the size up to which Go would inline the user's function.
	inlineSize = 24
	// mostSteps bounds the work of calls that go without a guard.
	mostSteps = 10_000
)

func (f *function) callDirectly(callee *function, args []string, results []vm.Slot) string {
	return f.before(callee) + assign(f.all(results), f.direct(callee, args, true))
}

// before returns the check that a call of callee needs, if any.
func (f *function) before(callee *function) string {
	if callee.text == "" || callee.recurses || f.steps+callee.steps > mostSteps {
		return f.checkStack()
	}
	f.steps += callee.steps
	return ""
}

// direct returns a call of callee, and counts what that adds to f.
func (f *function) direct(callee *function, args []string, inline bool) string {
	f.callsItself = f.callsItself || callee == f
	if callee.isSmall() { // Go may inline it unasked
		f.frame += callee.frame
		if inline {
			f.size += callee.size
		}
	}
	return callee.invoke(args, inline)
}

func (f *function) isSmall() bool { return f.text != "" && f.size <= inlineSize && f.Defers == vm.None }

// invoke returns a call of f. Go inlines a literal that is called once up to ten
// times the size of a declared function, which makes up for our temporaries.
func (f *function) invoke(args []string, inline bool) string {
	if inline && f.isSmall() {
		return fmt.Sprintf("func%s(t, d, %s)", f.text, list(args))
	}
	return fmt.Sprintf("F%d(t, d, %s)", f.number, list(args))
}

// inlinable matches the library functions that are worth importing, since the
// compiler turns many of them into single instructions.
var inlinable = regexp.MustCompile(`^(math|math/bits)\.[A-Z]\w*$`)

// arithmetic returns the name of the constant func in s, if the plugin should call it directly.
func (f *function) arithmetic(s vm.Slot) (string, bool) {
	fn := f.constant(s)
	if !fn.IsValid() || fn.IsNil() {
		return "", false
	}
	name := runtime.FuncForPC(fn.Pointer()).Name()
	match := inlinable.FindStringSubmatch(name)
	if match == nil {
		return "", false
	}
	f.imports[match[1]] = true
	return path.Base(name), true
}

func funcType(code *vm.Code) reflect.Type {
	o := code.Outline()
	return reflect.FuncOf(typesOf(code, o.Params), typesOf(code, o.Results), false)
}

func (p *translation) signatureOf(code *vm.Code) string {
	o := code.Outline()
	return p.layouts.signature(typesOf(code, o.Params), typesOf(code, o.Results))
}

func (f *function) closure(op vm.Op) string {
	fn := op.Detail.(*vm.Function)
	// The interpreter must be able to tell a Cleanup among the deferred calls.
	if f.isCompiled(op) && fn.Code().Outline().Role != vm.Cleanup {
		if op.In == nil {
			return fmt.Sprintf("Exports.Values[%d]", f.numbers[fn])
		}
		return fmt.Sprintf("C%d%s", f.numbers[fn], f.environment(op))
	}
	var addresses []string
	for _, s := range op.In {
		addresses = append(addresses, "P(&"+f.at(s)+")")
	}
	return f.interpreted(fn, addresses)
}

// interpreted returns an expression for a func value that enters the interpreter at fn.
func (p *translation) interpreted(fn *vm.Function, captured []string) string {
	t := funcType(fn.Code())
	if captured == nil {
		return p.bind(fn.Closure(t, nil))
	}
	enclose := func(captured []unsafe.Pointer) unsafe.Pointer { return fn.Closure(t, captured) }
	return fmt.Sprintf("%s([]P{%s})", p.bindFunc(enclose), list(captured))
}

func (f *function) box(op vm.Op) string {
	dst, x := op.Out[0], op.In[0]
	text, data := "", fmt.Sprintf("cast[words](any(%s)).data", f.at(x)) // which spares small numbers an allocation
	switch t := f.typeOf(x); {
	case rtype.IsDirect(t):
		data = f.as(x, "P")
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Array:
		text, data = fmt.Sprintf("x := new(%s); *x = %s; ", f.layout(x), f.at(x)), "P(x)"
	}
	f.frame += min(f.typeOf(x).Size(), largestOnStack)
	return fmt.Sprintf("{ %s%s = cast[%s](words{%s, %s}) }", text, f.at(dst), f.layout(dst), f.bind(op.Detail.(vm.Boxing).Table()), data)
}

// assertion decides the usual cases itself, and leaves the others to slowly.
func (f *function) assertion(op vm.Op, slowly string) string {
	shortcut := op.Detail.(vm.Shortcut)
	if shortcut.Holds == nil {
		return slowly
	}
	dst, ok := op.Out[0], op.Out[1]
	held := fmt.Sprintf("*(*%s)(w.data)", f.layout(dst))
	if rtype.IsDirect(f.typeOf(dst)) {
		held = convert("w.data", "P", f.layout(dst))
	}
	text := fmt.Sprintf("if w := %s; w.table == %s { %s = %s", f.as(op.In[0], "words"), f.bind(shortcut.Holds), f.at(dst), held)
	if ok != vm.None {
		text += fmt.Sprintf("; %[1]s = true } else if %s(w.table) { var zero %s; %s, %[1]s = zero, false", f.at(ok), f.bindFunc(shortcut.Fails), f.layout(dst), f.at(dst))
	}
	return text + " } else " + slowly
}
