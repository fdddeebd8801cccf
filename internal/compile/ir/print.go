package ir

import (
	"fmt"
	"go/token"
	"reflect"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

var kindNames = [...]string{
	OpMark: "mark", OpLoop: "loop", OpJump: "jump", OpBranch: "branch", OpCompare: "compare", OpPanic: "panic", OpFault: "fault",
	OpDefer: "defer", OpRecover: "recover", OpGo: "go",
	OpMove: "move", OpZero: "zero", OpUnary: "unary", OpBinary: "binary", OpIsNil: "isnil", OpConvert: "convert",
	OpFresh: "fresh", OpPart: "part", OpDeref: "deref", OpAddress: "address",
	OpExact: "exact", OpExactConvert: "exactconvert", OpExactMulMod: "exactmulmod",
	OpIndex: "index", OpLen: "len", OpCap: "cap", OpSlice: "slice", OpMakeSlice: "makeslice", OpSliceOf: "sliceof",
	OpAppend: "append", OpAppendAll: "appendall", OpCopy: "copy", OpClear: "clear", OpArrayPointer: "arraypointer", OpNextRune: "nextrune",
	OpMakeMap: "makemap", OpMapIndex: "mapindex", OpMapStore: "mapstore", OpMapDelete: "mapdelete", OpMapRange: "maprange",
	OpMapNext: "mapnext", OpMakeChan: "makechan", OpClose: "close", OpSelect: "select",
	OpBox: "box", OpRebox: "rebox", OpAssert: "assert", OpMethod: "method",
	OpCall: "call", OpCallValue: "callvalue", OpCallLibrary: "calllibrary", OpApply: "apply", OpClosure: "closure",
}

func (k Kind) String() string { return kindNames[k] }

// String prints the function: its slots, and then an operation on each line.
// Local slots are named v, aliases a and globals g; constants stand for themselves.
func (c *Code) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "func %q(%s) (%s)", c.Name, c.list(c.Params), c.list(c.Results))
	if c.Captures != nil {
		fmt.Fprintf(&text, " captures %s", c.list(c.Captures))
	}
	text.WriteString("\n")
	for s, info := range c.Slots {
		if info.Storage != Constant {
			fmt.Fprintf(&text, "\tvar %s %s\n", c.name(Slot(s)), info.Type)
		}
	}
	for i := range c.Ops {
		text.WriteString(c.line(&c.Ops[i]) + "\n")
	}
	return text.String()
}

func (c *Code) line(op *Op) string {
	switch op.Kind {
	case OpMark:
		return fmt.Sprintf("L%d:", op.Label)
	case OpLoop:
		return fmt.Sprintf("L%d: loop", op.Label)
	}
	var words []string
	add := func(present bool, format string, args ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(op.Kind.PointsAlias(), "&%s =", c.list(op.Out))
	add(!op.Kind.PointsAlias() && len(op.Out) > 0, "%s =", c.list(op.Out))
	add(true, "%s", op.Kind)
	add(op.Token != token.ILLEGAL, "%s", op.Token)
	if op.Callee != nil {
		add(true, "%q", op.Callee.Name())
	}
	add(op.Text != "", "%q", op.Text)
	add(op.Type != nil, "%v", op.Type)
	add(op.Sends != nil, "sends%v", op.Sends)
	add(len(op.In) > 0, "%s", c.list(op.In))
	add(op.Offset != 0, "+%d", op.Offset)
	add(op.N != 0, "#%d", op.N)
	add(op.Kind.Jumps(), "L%d", op.Label)
	add(op.Overflow == Checked, "checked")
	add(op.Overflow == CountChecked, "count checked")
	return "\t" + strings.Join(words, " ")
}

func (c *Code) list(slots []Slot) string {
	names := make([]string, len(slots))
	for i, s := range slots {
		names[i] = c.name(s)
	}
	return strings.Join(names, ", ")
}

func (c *Code) name(s Slot) string {
	if s == None {
		return "_"
	}
	info := c.Slots[s]
	if info.Storage != Constant {
		return fmt.Sprintf("%c%d", "vag"[info.Storage], s)
	}
	switch v := rtype.At(info.Type, info.Address).Value(); {
	case v.Kind() == reflect.String:
		return fmt.Sprintf("%q", v)
	case v.Kind() == reflect.Func && !v.IsNil():
		return "func"
	default:
		return fmt.Sprint(v)
	}
}
