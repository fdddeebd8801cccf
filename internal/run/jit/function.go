package jit

import (
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A function is one that is being translated into a unit: the unit's own, or an inlined one.
type function struct {
	*unit
	code *vm.Code
	// caller is the function that this one is inlined in, and calledAt the site of that call.
	caller   *function
	calledAt *stack.Site
	// closure is the func value, if the function has captured variables.
	closure *ssa.Value

	slots []slot
	// parts has the operation that points each alias which is a part of another slot.
	parts  []*ir.Op
	blocks []*ssa.Block // by label
	// initial, if set, gives what the slots hold when translation starts in the middle:
	// a leaf of a slot that is in variables, or if that is nil, a slot's address.
	initial func(s ir.Slot, l *leaf) *ssa.Value
	// protected is set in the body of a function that defers.
	protected *protection

	// update is an OpMapStore whose entry has been found already, at updated.
	update  *ir.Op
	updated place

	// op is the present operation, and at its index.
	op   *ir.Op
	at   int
	site *stack.Site // of op, once it is needed
}

func (u *unit) newFunction(code *vm.Code, caller *function) *function {
	f := &function{
		unit: u, code: code, caller: caller,
		slots: make([]slot, len(code.Slots)), parts: make([]*ir.Op, len(code.Slots)), blocks: make([]*ssa.Block, code.Labels),
	}
	for i := range code.Ops {
		if op := &code.Ops[i]; op.Kind == ir.OpPart {
			f.parts[op.Out[0]] = op
		}
	}
	if caller != nil {
		f.calledAt = caller.here()
	}
	return f
}

// here returns the site of the present operation, or nil before the first.
func (f *function) here() *stack.Site {
	if f.site == nil && f.op != nil {
		f.site = f.sites.New()
		*f.site = stack.Site{Function: f.code.Name, Role: f.code.Role, Pos: f.op.Pos, InlinedAt: f.calledAt}
	}
	return f.site
}

func (f *function) block(l ir.Label) *ssa.Block {
	if f.blocks[l] == nil {
		f.blocks[l] = f.NewBlock()
	}
	return f.blocks[l]
}

// marksOf returns the operation of each label.
func marksOf(code *ir.Code) []int {
	marks := make([]int, code.Labels)
	for i := range code.Ops {
		if op := &code.Ops[i]; op.Kind == ir.OpMark || op.Kind == ir.OpLoop {
			marks[op.Label] = i
		}
	}
	return marks
}

// reachable says which operations can run after the one at start, with no jump to one before it.
func reachable(code *ir.Code, start int) []bool {
	marks, reached := marksOf(code), make([]bool, len(code.Ops))
	for pending := []int{start}; len(pending) > 0; pending = pending[1:] {
		for i := pending[0]; i < len(reached) && !reached[i]; i++ {
			op := &code.Ops[i]
			if reached[i] = true; op.Kind.Jumps() && marks[op.Label] >= start {
				pending = append(pending, marks[op.Label])
			}
			if op.Kind == ir.OpJump || op.Kind == ir.OpPanic || op.Kind == ir.OpFault {
				break
			}
		}
	}
	return reached
}

// mostValues bounds the time and memory that compiling one function takes.
const mostValues = 400_000

// translate adds the operations that can run after the one at start. It leaves a block open if the function can end.
func (f *function) translate(start int) {
	for i, reached := range reachable(f.code.Code, start) {
		if !reached {
			continue
		} else if f.Size() > mostValues {
			panic(errTooLarge)
		}
		switch f.at, f.op, f.site = i, &f.code.Ops[i], nil; f.op.Kind {
		case ir.OpMark:
			f.Jump(f.block(f.op.Label))
			f.Start(f.block(f.op.Label))
		case ir.OpLoop:
			f.Jump(f.block(f.op.Label))
			f.StartLoop(f.block(f.op.Label))
			f.poll(true)
		default:
			translations[f.op.Kind](f, f.op)
		}
	}
}

var translations [ir.OpClosure + 1]func(*function, *ir.Op)

func init() {
	type f = function
	translations = [...]func(*f, *ir.Op){
		ir.OpJump: (*f).jump, ir.OpBranch: (*f).branch, ir.OpCompare: (*f).compare, ir.OpPanic: (*f).panic, ir.OpFault: (*f).fault,
		ir.OpDefer: (*f).deferCall, ir.OpRecover: (*f).zero, ir.OpGo: (*f).perform,

		ir.OpMove: (*f).move, ir.OpZero: (*f).zero, ir.OpUnary: (*f).unary, ir.OpBinary: (*f).binary, ir.OpIsNil: (*f).isNil,
		ir.OpConvert: (*f).convert, ir.OpFresh: (*f).fresh, ir.OpPart: (*f).part, ir.OpDeref: (*f).deref, ir.OpAddress: (*f).addressOf,

		ir.OpExact: (*f).exact, ir.OpExactConvert: (*f).exactConvert, ir.OpExactMulMod: (*f).exactMulMod,

		ir.OpIndex: (*f).index, ir.OpLen: (*f).length, ir.OpCap: (*f).length, ir.OpSlice: (*f).slice, ir.OpMakeSlice: (*f).makeSlice,
		ir.OpSliceOf: (*f).sliceOf, ir.OpAppend: (*f).append, ir.OpAppendAll: (*f).appendAll, ir.OpCopy: (*f).copy, ir.OpClear: (*f).clear,
		ir.OpArrayPointer: (*f).arrayPointer, ir.OpNextRune: (*f).nextRune,

		ir.OpMakeMap: (*f).makeMap, ir.OpMapIndex: (*f).mapIndex, ir.OpMapStore: (*f).mapStore, ir.OpMapDelete: (*f).mapDelete,
		ir.OpMapRange: (*f).mapRange, ir.OpMapNext: (*f).mapNext, ir.OpMakeChan: (*f).perform, ir.OpClose: (*f).perform, ir.OpSelect: (*f).selectCase,

		ir.OpBox: (*f).box, ir.OpRebox: (*f).rebox, ir.OpAssert: (*f).assert, ir.OpMethod: (*f).method,

		ir.OpCall: (*f).call, ir.OpCallValue: (*f).callValue, ir.OpCallLibrary: (*f).callLibrary, ir.OpApply: (*f).apply, ir.OpClosure: (*f).makeClosure,
	}
}

// poll lets the task stop or be held here, and at the head of a loop lets the scheduler preempt it.
func (f *function) poll(loop bool) {
	if f.role != ir.Cleanup {
		f.Poll(f.helper(vm.Poll), loop)
	}
}

func (f *function) jump(op *ir.Op) { f.Jump(f.block(op.Label)) }

func (f *function) branch(op *ir.Op) {
	f.jumpIf(machine.NotEqual, f.word(op.In[0]), f.Int(0), f.block(op.Label))
}

// jumpIf goes to target if a comparison holds, and else goes on.
func (u *unit) jumpIf(c machine.Cond, x, y *ssa.Value, target *ssa.Block) {
	next := u.NewBlock()
	u.Branch(c, x, y, target, next)
	u.Start(next)
}

// either returns the words of usual, unless that jumps to the block that it is given; then it returns those of rare.
func (u *unit) either(usual func(otherwise *ssa.Block) []*ssa.Value, rare func() []*ssa.Value) []*ssa.Value {
	return u.choose(true, usual, rare)
}

// choose is either for a second arm that need not be cold.
func (u *unit) choose(cold bool, first func(otherwise *ssa.Block) []*ssa.Value, second func() []*ssa.Value) []*ssa.Value {
	otherwise, end := u.NewBlock(), u.NewBlock()
	var results []ssa.Variable
	finish := func(words []*ssa.Value) {
		for i := 0; i < len(words) && u.Block != nil; i++ {
			if i == len(results) {
				results = append(results, u.NewVariable(words[i].Class, nil))
			}
			u.Write(results[i], words[i])
		}
		u.Jump(end)
	}
	finish(first(otherwise))
	if otherwise.Cold = cold; len(otherwise.Preds) > 0 {
		u.Start(otherwise)
		finish(second())
	}
	u.Start(end)
	words := make([]*ssa.Value, len(results))
	for i, result := range results {
		words[i] = u.Read(result)
	}
	return words
}

func words(values ...*ssa.Value) []*ssa.Value { return values }

func (f *function) panic(op *ir.Op) {
	f.callGo(vm.Panic, f.get(op.In[0])...)
	f.Halt()
}

func (f *function) fault(op *ir.Op) {
	f.callGo(vm.Fault, f.read(f.constant(reflect.ValueOf(&op.Text)))...)
	f.Halt()
}

// trapIfNil panics if the pointer p is nil.
func (f *function) trapIfNil(p *ssa.Value) {
	f.TrapIf(machine.Equal, p, f.Int(0), f.helper(vm.PanicNil))
}

// perform leaves an operation to the interpreter, on copies of its operands.
func (f *function) perform(op *ir.Op) {
	source, operands := f.code.Isolate(op)
	addresses := make([]*ssa.Value, len(operands))
	for i, s := range operands {
		copied := place{typ: f.code.Type(s), address: f.allocate(f.code.Type(s))}
		if addresses[i] = copied.address; slices.Contains(op.In, s) {
			f.copyTo(copied, f.place(s))
		}
	}
	f.callGo(vm.Perform, f.newClosure(f.Int(0), f.code.Runtime.NewCode(source), addresses))
	for i, s := range operands {
		if slices.Contains(op.Out, s) {
			f.copyTo(f.place(s), place{typ: f.code.Type(s), address: addresses[i]})
		}
	}
}
