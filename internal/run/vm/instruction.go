package vm

import (
	"fmt"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// An instruction is a statement in the text that yaegi compiles. Slot i is the variable vi there.
type instruction struct {
	op   *ir.Op
	text string
	// into is the slot in which the statement's right side is to be left, or None.
	into ir.Slot
	// step, if set, makes the statement's replacement, given the step that follows it.
	step func(next step) step
}

func (c *Code) instructions() []instruction {
	var body []instruction
	for i := range c.Ops {
		op := &c.Ops[i]
		if op.Overflow != ir.Unchecked && c.Runtime.Overflow != nil {
			body = append(body, supplied(op, c.checkOverflow(op)))
		}
		body = append(body, c.instruction(op))
	}
	return body
}

// supplied returns an instruction that do performs.
func supplied(op *ir.Op, do func(*Frame)) instruction {
	return instruction{op, "{}", ir.None, func(next step) step {
		return func(f *Frame) step {
			do(f)
			return next
		}
	}}
}

func (c *Code) instruction(op *ir.Op) instruction {
	statement := func(into ir.Slot, format string, args ...any) instruction {
		return instruction{op: op, text: fmt.Sprintf(format, args...), into: into}
	}
	switch op.Kind {
	case ir.OpMark:
		return statement(ir.None, "L%d: {}", op.Label)
	case ir.OpLoop:
		return instruction{op, fmt.Sprintf("L%d: {}", op.Label), ir.None, func(next step) step { return c.loopHead(op.Label, next) }}
	case ir.OpJump:
		return statement(ir.None, "goto L%d", op.Label)
	case ir.OpBranch:
		return statement(ir.None, "if v%d { goto L%d }", op.In[0], op.Label)
	case ir.OpCompare:
		return statement(ir.None, "if v%d %s v%d { goto L%d }", op.In[0], op.Token, op.In[1], op.Label)
	case ir.OpMove:
		if c.Type(op.Out[0]) == c.Type(op.In[0]) {
			return statement(ir.None, "v%d = v%d", op.Out[0], op.In[0])
		}
	case ir.OpUnary:
		return statement(ir.None, "v%d = %sv%d", op.Out[0], op.Token, op.In[0])
	case ir.OpBinary:
		return statement(ir.None, "v%d = v%d %s v%d", op.Out[0], op.In[0], op.Token, op.In[1])
	case ir.OpIndex:
		return statement(op.Out[0], "v%d = v%d[v%d]", op.Out[0], op.In[0], op.In[1])
	case ir.OpLen:
		return statement(op.Out[0], "v%d = len(v%d)", op.Out[0], op.In[0])
	case ir.OpCap:
		return statement(op.Out[0], "v%d = cap(v%d)", op.Out[0], op.In[0])
	case ir.OpCall:
		return instruction{op, "{}", ir.None, func(next step) step {
			return (&callSite{op.In, op.Out, next}).call(op.Callee.(*Function))
		}}
	case ir.OpCallValue:
		return instruction{op, "{}", ir.None, func(next step) step {
			return (&callSite{op.In[1:], op.Out, next}).callValue(c, op)
		}}
	}
	return supplied(op, suppliers[op.Kind](c, op))
}

// suppliers make the closures for the operations that yaegi does not perform.
var suppliers map[ir.Kind]func(*Code, *ir.Op) func(*Frame)

func init() {
	plain := func(supply func(*ir.Op) func(*Frame)) func(*Code, *ir.Op) func(*Frame) {
		return func(_ *Code, op *ir.Op) func(*Frame) { return supply(op) }
	}
	suppliers = map[ir.Kind]func(*Code, *ir.Op) func(*Frame){
		ir.OpPanic: plain(raise), ir.OpFault: plain(fault), ir.OpDefer: plain(deferCall), ir.OpRecover: plain(recoverPanic), ir.OpGo: plain(spawn),

		ir.OpMove: (*Code).move, ir.OpZero: plain(zero), ir.OpIsNil: plain(isNil), ir.OpConvert: (*Code).convert,
		ir.OpFresh: (*Code).fresh, ir.OpPart: plain(part), ir.OpDeref: plain(deref), ir.OpAddress: plain(address),

		ir.OpExact: plain(apply), ir.OpExactConvert: plain(apply), ir.OpExactMulMod: plain(apply),

		ir.OpSlice: (*Code).slice, ir.OpMakeSlice: (*Code).makeSlice, ir.OpSliceOf: (*Code).sliceOf, ir.OpAppend: (*Code).append,
		ir.OpAppendAll: (*Code).appendAll, ir.OpCopy: (*Code).copy, ir.OpClear: (*Code).clear,
		ir.OpArrayPointer: plain(arrayPointer), ir.OpNextRune: plain(nextRune),

		ir.OpMakeMap: (*Code).makeMap, ir.OpMapIndex: (*Code).mapIndex, ir.OpMapStore: (*Code).mapStore, ir.OpMapDelete: (*Code).mapDelete,
		ir.OpMapRange: (*Code).mapRange, ir.OpMapNext: (*Code).mapNext,
		ir.OpMakeChan: (*Code).makeChan, ir.OpClose: plain(closeChannel), ir.OpSelect: plain(selectCase),

		ir.OpBox: (*Code).box, ir.OpRebox: (*Code).rebox, ir.OpAssert: (*Code).assert, ir.OpMethod: plain(method),

		ir.OpCallLibrary: plain(callLibrary), ir.OpApply: plain(apply), ir.OpClosure: (*Code).makeClosure,
	}
}

func spawn(op *ir.Op) func(*Frame) {
	return func(f *Frame) { f.thread.task.Go(*at[func()](f, op.In[0])) }
}

func isNil(op *ir.Op) func(*Frame) {
	dst, x := op.Out[0], op.In[0]
	return func(f *Frame) { *at[bool](f, dst) = *at[unsafe.Pointer](f, x) == nil }
}
