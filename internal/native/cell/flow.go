package cell

import (
	"iter"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A flow says where a function's instructions lead, and what they read and set.
// It speaks of Go's variables: that of an alias is the pointer.
type flow struct {
	code   *vm.Code
	ops    []vm.Op
	marked map[vm.Label]int
	views  map[vm.Slot]view
	// pinned has the variables whose address is taken.
	pinned map[vm.Slot]bool
}

// A view is an alias that is written as a variable, or as a field of one.
// To take the address instead would keep the variable out of registers.
type view struct {
	of    vm.Slot
	field string // with its dots, or empty for the whole
}

func newFlow(code *vm.Code, l *layouts) flow {
	f := flow{code: code, marked: map[vm.Label]int{}, views: map[vm.Slot]view{}, pinned: map[vm.Slot]bool{}}
	for i, op := range code.Ops() {
		f.ops = append(f.ops, op)
		switch op.Kind {
		case vm.OpMark, vm.OpLoop:
			f.marked[op.Label] = i
		case vm.OpPart:
			base := f.viewOf(op.In[0])
			if field, ok := l.selector(f.typeOf(op.In[0]), op.Detail.(uintptr), f.typeOf(op.Out[0])); ok {
				f.views[op.Out[0]] = view{base.of, base.field + field}
			} else {
				f.pin(op.In[0])
			}
		case vm.OpIndex, vm.OpSlice:
			if f.typeOf(op.In[0]).Kind() == reflect.Array {
				f.pin(op.In[0])
			}
		}
	}
	return f
}

func (f *flow) typeOf(s vm.Slot) reflect.Type { return f.code.Slot(s).Type }

func (f *flow) viewOf(s vm.Slot) view {
	if v, ok := f.views[s]; ok {
		return v
	}
	return view{of: s}
}

func (f *flow) pin(s vm.Slot) {
	if s = f.viewOf(s).of; f.code.Slot(s).Local {
		f.pinned[s] = true
	}
}

func jumps(op vm.Op) bool { return op.Kind == vm.OpJump || op.Kind == vm.OpBranch }

// next returns the instructions that may follow i. The end counts as one.
func (f *flow) next(i int) []int {
	switch op := f.ops[i]; op.Kind {
	case vm.OpJump:
		return []int{f.marked[op.Label]}
	case vm.OpBranch:
		return []int{f.marked[op.Label], i + 1}
	}
	return []int{i + 1}
}

// accesses yields the variables that instruction i mentions, each with whether it
// only sets it. Those that it reads come first.
func (f *flow) accesses(i int) iter.Seq2[vm.Slot, bool] {
	return func(yield func(vm.Slot, bool) bool) {
		op := f.ops[i]
		points := slices.Contains([]vm.Kind{vm.OpFresh, vm.OpPart, vm.OpDeref, vm.OpIndex}, op.Kind)
		if op.Kind == vm.OpPart && f.viewOf(op.Out[0]).of != op.Out[0] { // it only names a view
			return
		}
		for _, s := range op.In {
			if s != vm.None && !yield(f.viewOf(s).of, false) {
				return
			}
		}
		for _, s := range op.Out {
			if v := f.viewOf(s); s != vm.None && !yield(v.of, points || v.field == "" && f.code.Slot(v.of).Local) {
				return
			}
		}
	}
}

// isLive reports whether the value that s has on reaching any of the given
// instructions may be read. The results and the like always may.
func (f *flow) isLive(s vm.Slot, from ...int) bool {
	if o := f.code.Outline(); f.pinned[s] || s == o.Defers || slices.Contains(o.Results, s) {
		return true
	}
	seen := map[int]bool{len(f.ops): true}
	for pending := slices.Clone(from); len(pending) > 0; {
		i := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[i] {
			continue
		}
		seen[i] = true
		isSet := false
		for variable, sets := range f.accesses(i) {
			if variable == s && !sets {
				return true
			}
			isSet = isSet || variable == s
		}
		if !isSet {
			pending = append(pending, f.next(i)...)
		}
	}
	return false
}

// mentioning returns the instructions that mention the variable s.
func (f *flow) mentioning(s vm.Slot) (found []int) {
	for i := range f.ops {
		for variable := range f.accesses(i) {
			if variable == s {
				found = append(found, i)
			}
		}
	}
	return found
}
