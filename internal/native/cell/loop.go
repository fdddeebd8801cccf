package cell

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A loop is a run of instructions that is entered only at its head, and is
// written as a for statement. Go puts what an iteration allocates on the stack
// only if the variables that point to it are declared inside the loop.
type loop struct{ head, last int }

// findLoops returns the loops by label. One that a goto enters halfway is left out.
func (f *flow) findLoops() map[vm.Label]loop {
	loops := map[vm.Label]loop{}
	for i, op := range f.ops {
		if jumps(op) && f.marked[op.Label] <= i {
			loops[op.Label] = loop{f.marked[op.Label], i}
		}
	}
	for i, op := range f.ops {
		if jumps(op) {
			to := f.marked[op.Label]
			maps.DeleteFunc(loops, func(_ vm.Label, l loop) bool { return !l.holds(i) && l.holds(to) && to != l.head })
		}
	}
	return loops
}

func (l loop) holds(i int) bool { return l.head <= i && i <= l.last }

// ownVariables returns those of a loop's variables that may point somewhere,
// and carry no value into an iteration or out of the loop.
func (f *flow) ownVariables(l loop) []vm.Slot {
	borders, set := []int{l.head}, map[vm.Slot]bool{}
	for i := l.head; i <= l.last; i++ {
		borders = append(borders, slices.DeleteFunc(f.next(i), l.holds)...)
		for s, sets := range f.accesses(i) {
			if sets && (!f.code.Slot(s).Local || f.typeOf(s).Kind() > reflect.Complex128) {
				set[s] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(s vm.Slot) bool { return f.isLive(s, borders...) })
}

// jump returns the statement with which instruction i goes to its label.
func (f *function) jump(i int) string {
	label := f.ops[i].Label
	if l, ok := f.loops[label]; ok && l.holds(i) {
		return fmt.Sprintf("continue L%d", label)
	}
	return fmt.Sprintf("goto L%d", label)
}

// nest puts the statements of each loop in its block.
func (f *function) nest(statements []string) {
	for _, label := range slices.Sorted(maps.Keys(f.loops)) {
		l := f.loops[label]
		statements[l.head] = fmt.Sprintf("L%d: for { %s%s", label, f.declarations(f.ownVariables(l)), statements[l.head])
		statements[l.last] += "; break }"
	}
}
