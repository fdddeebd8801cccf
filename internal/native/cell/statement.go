package cell

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// statement writes instruction i as Go.
func (f *function) statement(i int, op vm.Op) string {
	for _, family := range []func(int, vm.Op) (string, bool){f.localFunc, f.control, f.call} {
		if text, ok := family(i, op); ok {
			return text
		}
	}
	for _, family := range []func(vm.Op) (string, bool){f.operation, f.memory, f.sliceOperation, f.mapOperation} {
		if text, ok := family(op); ok {
			return text
		}
	}
	switch op.Kind {
	case vm.OpAssert:
		return f.assertion(op, f.perform(i, op))
	case vm.OpMakeMap:
		return f.makeMap(op, f.perform(i, op))
	case vm.OpSelect:
		return f.selection(op, f.perform(i, op))
	}
	return f.perform(i, op)
}

// perform has the interpreter do an instruction, on copies of its operands.
func (f *function) perform(i int, op vm.Op) string {
	var fields, values, addresses, results, copies []string
	for n, s := range slices.Concat(op.Out, op.In) {
		if s == vm.None {
			continue
		}
		field := fmt.Sprint("f", s)
		addresses = append(addresses, "P(&x."+field+")")
		if declaration := field + " " + f.layout(s); !slices.Contains(fields, declaration) {
			fields = append(fields, declaration)
		}
		if value := field + ": " + f.at(s); n < len(op.Out) {
			results, copies = append(results, f.at(s)), append(copies, "x."+field)
		} else if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	text := fmt.Sprintf("{ x := &struct{ %s }{%s}; _ = x; %s([]P{%s})", strings.Join(fields, "; "), list(values), f.bindFunc(f.code.Performer(i)), list(addresses))
	if results != nil {
		text += "; " + assign(results, list(copies))
	}
	return text + " }"
}

// selection performs a case that is ready, and leaves waiting to slowly.
func (f *function) selection(op vm.Op, slowly string) string {
	selection, chosen := op.Detail.(vm.Selection), f.at(op.Out[0])
	text := "select { "
	for i, c := range selection.Cases {
		elem := f.layouts.inner(f.typeOf(c.Channel).Elem())
		if channel := f.as(c.Channel, "chan "+elem); c.Send {
			text += fmt.Sprintf("case %s <- %s: ", channel, f.as(c.Value, elem))
		} else {
			text += fmt.Sprintf("case x, ok := <-%s: %s, %s = %s, ok; ", channel, f.at(c.Value), f.at(c.OK), convert("x", elem, f.layout(c.Value)))
		}
		text += fmt.Sprintf("%s = %d; ", chosen, i)
	}
	if !selection.Block {
		slowly = fmt.Sprint(chosen, " = ", len(selection.Cases))
	}
	return text + "default: " + slowly + " }"
}

func (f *function) control(i int, op vm.Op) (string, bool) {
	switch op.Kind {
	case vm.OpMark:
		if !f.jumpedTo[op.Label] {
			return "", true
		}
		f.checked = false
		return fmt.Sprintf("L%d: ;", op.Label), true
	case vm.OpLoop:
		f.checked = false
		if _, ok := f.loops[op.Label]; ok {
			return f.guard(), true
		}
		return fmt.Sprintf("L%d: %s", op.Label, f.guard()), true
	case vm.OpJump:
		return f.jump(i), true
	case vm.OpBranch:
		condition := f.at(op.In[0])
		if op.Token != token.ILLEGAL {
			condition = fmt.Sprint(condition, " ", op.Token, " ", f.at(op.In[1]))
		}
		return fmt.Sprintf("if %s { %s }", condition, f.jump(i)), true
	case vm.OpDefer:
		return fmt.Sprintf("%s = append(%[1]s, %s)", f.at(op.In[0]), f.at(op.In[1])), true
	}
	return "", false
}

func (f *function) operation(op vm.Op) (string, bool) {
	var right string
	switch op.Kind {
	case vm.OpMove:
		right = f.as(op.In[0], f.layout(op.Out[0]))
	case vm.OpUnary:
		right = op.Token.String() + f.at(op.In[0])
	case vm.OpBinary: // the conversion forbids a fused multiply-add, which the interpreter lacks
		right = fmt.Sprintf("%s(%s %s %s)", f.layout(op.Out[0]), f.at(op.In[0]), op.Token, f.at(op.In[1]))
	case vm.OpIsNil:
		right = f.at(op.In[0]) + " == nil"
	case vm.OpConvert:
		right = fmt.Sprintf("%s(%s)", f.layout(op.Out[0]), f.at(op.In[0]))
	case vm.OpZero:
		return fmt.Sprintf("{ var zero %s; %s = zero }", f.layout(op.Out[0]), f.at(op.Out[0])), true
	default:
		return "", false
	}
	return f.at(op.Out[0]) + " = " + right, true
}

func (f *function) memory(op vm.Op) (string, bool) {
	switch op.Kind {
	case vm.OpFresh:
		if op.Out[0] == f.Defers {
			f.at(f.Defers)
			return "", true
		}
		text := f.point(op.Out[0], "P(new("+f.layout(op.Out[0])+"))")
		if size := f.typeOf(op.Out[0]).Size(); size >= task.SmallAllocation {
			text = fmt.Sprintf("%s(1, %d); %s", f.helper("reserve", task.Reserve), size, text)
		}
		return text, true
	case vm.OpPart:
		if _, ok := f.views[op.Out[0]]; ok {
			return "", true
		}
		return f.point(op.Out[0], fmt.Sprintf("unsafe.Add(P(&%s), %d)", f.at(op.In[0]), op.Detail)), true
	case vm.OpDeref:
		pointer := f.at(op.In[0])
		return fmt.Sprintf("_ = *(*struct{})(%s); %s", pointer, f.point(op.Out[0], fmt.Sprintf("unsafe.Add(%s, %d)", pointer, op.Detail))), true
	case vm.OpAddress:
		return fmt.Sprintf("%s = P(&%s)", f.at(op.Out[0]), f.at(op.In[0])), true
	}
	return "", false
}
