package cell

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/rtype"
	"github.com/bezout-lab/bezout/internal/vm"
)

func (f *function) call(op vm.Op) (string, bool) {
	switch op.Kind {
	case vm.OpCall:
		callee := op.Detail.(*vm.Function)
		if n, ok := f.numbers[callee]; ok {
			return assign(f.all(op.Out), fmt.Sprintf("F%d(t, d, %s)", n, list(f.all(op.In)))), true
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
		return assign(f.all(op.Out), callee+"("+args+")") + "; " + f.guard(), true
	case vm.OpApply:
		signature := f.layouts.signature(typesOf(f.code, op.In), typesOf(f.code, op.Out))
		callee := convert(f.bind(rtype.FuncPointer(reflect.ValueOf(op.Detail))), "P", signature)
		return assign(f.all(op.Out), callee+"("+list(f.all(op.In))+")"), true
	case vm.OpClosure:
		return f.at(op.Out[0]) + " = " + f.closure(op.Detail.(*vm.Function), op.In), true
	case vm.OpBox:
		dst, x := op.Out[0], op.In[0]
		text, data := fmt.Sprintf("x := new(%s); *x = %s; ", f.layout(x), f.at(x)), "P(x)"
		if rtype.IsDirect(f.typeOf(x)) {
			text, data = "", f.as(x, "P")
		}
		return fmt.Sprintf("{ %s%s = cast[%s](words{%s, %s}) }", text, f.at(dst), f.layout(dst), f.bind(op.Detail.(vm.Boxing).Table()), data), true
	case vm.OpMethod:
		return fmt.Sprintf("{ w := %s; _ = *(*struct{})(w.table); %s = %s(w.table, %d), w.data }",
			f.as(op.In[0], "words"), list(f.all(op.Out)), f.helper("method", rtype.MethodAt), op.Detail), true
	}
	return "", false
}

// inlinable matches the library functions that are worth importing, since the
// compiler turns many of them into single instructions.
var inlinable = regexp.MustCompile(`^(math|math/bits)\.[A-Z]\w*$`)

// arithmetic returns the name of the constant func in s, if the plugin should call it directly.
func (f *function) arithmetic(s vm.Slot) (string, bool) {
	info := f.code.Slot(s)
	if !info.Constant || *(*unsafe.Pointer)(info.Bound) == nil {
		return "", false
	}
	name := runtime.FuncForPC(rtype.At(info.Type, info.Bound).Value().Pointer()).Name()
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

func (f *function) closure(fn *vm.Function, captured []vm.Slot) string {
	n, compiled := f.numbers[fn]
	var addresses []string
	for _, s := range captured {
		if compiled {
			addresses = append(addresses, "&"+f.at(s))
		} else {
			addresses = append(addresses, "P(&"+f.at(s)+")")
		}
	}
	if compiled {
		return fmt.Sprintf("C%d(%s)", n, list(addresses))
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
