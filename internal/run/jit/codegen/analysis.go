package codegen

import (
	"math"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
)

// An analysis is what the allocator needs to know of a function. Positions number
// its values in the order of the source; each block has one before them and one after.
type analysis struct {
	f *ssa.Func
	// order has the hot blocks, and then the cold.
	order []*ssa.Block

	// These are by block.
	starts, ends []int32
	liveIn       lists   // the IDs of values, in order, without the block's phis
	loops        []*loop // the innermost

	// These are by value.
	values []*ssa.Value
	uses   lists        // the positions of its uses in hot blocks, in order
	spans  []interval   // which cover all the positions at which it is live
	phis   []*ssa.Value // one that it is an argument of
}

type interval struct{ from, to int32 }

// A loop is the blocks from its head to the last that jumps there.
type loop struct {
	head      *ssa.Block
	last      int
	outer     *loop
	depth     int
	innermost bool
	// mayCall is set if any block of it makes a call, calls if a hot one does, and alwaysCalls if each turn does.
	mayCall, calls, alwaysCalls bool
}

func analyse(f *ssa.Func) *analysis {
	blocks, values := len(f.Blocks), f.Values
	a := &analysis{
		f: f, order: slices.Clone(f.Blocks),
		starts: make([]int32, blocks), ends: make([]int32, blocks), loops: make([]*loop, blocks),
		values: make([]*ssa.Value, values), spans: make([]interval, values), phis: make([]*ssa.Value, values),
	}
	rank := func(b *ssa.Block) int {
		if b.Cold {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(a.order, func(x, y *ssa.Block) int { return rank(x) - rank(y) })
	a.findLiveness()
	a.findLoops()
	return a
}

func (a *analysis) cover(v *ssa.Value, position int32) {
	if span := &a.spans[v.ID]; a.values[v.ID] == nil {
		a.values[v.ID], *span = v, interval{position, position}
	} else {
		*span = interval{min(span.from, position), max(span.to, position)}
	}
}

func (a *analysis) findLiveness() {
	uses, distant := make([]pair, 0, 2*len(a.values)), make([]pair, 0, len(a.values))
	position := int32(0)
	note := func(b *ssa.Block, args ...*ssa.Value) {
		for _, x := range args {
			if a.cover(x, position); !b.Cold {
				uses = append(uses, pair{x.ID, position})
			}
			if x.Block != b && !x.IsFloating() {
				distant = append(distant, pair{x.ID, int32(b.Index)})
			}
		}
	}
	for _, b := range a.f.Blocks {
		a.starts[b.Index] = position
		for _, phi := range b.Phis {
			a.cover(phi, position)
		}
		for _, v := range b.Values {
			position++
			a.cover(v, position)
			note(b, v.Args...)
		}
		position++
		a.ends[b.Index] = position
		note(b, b.Operands...)
		for _, succ := range b.Succs {
			for _, phi := range succ.Phis {
				x := phi.Args[succ.PredIndex(b)]
				note(b, x)
				a.cover(phi, position) // the edge sets it
				a.phis[x.ID] = phi
			}
		}
		position++
	}
	a.uses = group(uses, len(a.values))
	a.findLiveIn(group(distant, len(a.values)))
}

// findLiveIn walks back to each value's definition, from the other blocks that use it.
func (a *analysis) findLiveIn(users lists) {
	seen, live := make([]int32, len(a.f.Blocks)), make([]pair, 0, 8*len(a.f.Blocks))
	var pending []int32
	for id, v := range a.values {
		for pending = append(pending, users.of(id)...); len(pending) > 0; {
			b := a.f.Blocks[pending[len(pending)-1]]
			if pending = pending[:len(pending)-1]; b == v.Block || seen[b.Index] == v.ID+1 {
				continue
			}
			seen[b.Index], live = v.ID+1, append(live, pair{int32(b.Index), v.ID})
			a.cover(v, a.starts[b.Index])
			for _, pred := range b.Preds {
				a.cover(v, a.ends[pred.Index])
				pending = append(pending, int32(pred.Index))
			}
		}
	}
	a.liveIn = group(live, len(a.f.Blocks))
}

// isLiveIn reports whether v is live at the start of b, and is not one of its phis.
func (a *analysis) isLiveIn(v *ssa.Value, b *ssa.Block) bool {
	_, found := slices.BinarySearch(a.liveIn.of(b.Index), v.ID)
	return found
}

func makesCall(b *ssa.Block) bool {
	return slices.ContainsFunc(b.Values, func(v *ssa.Value) bool { return v.Op == ssa.Call })
}

func (a *analysis) findLoops() {
	var current *loop
	for _, b := range a.f.Blocks {
		for current != nil && current.last < b.Index {
			current = current.outer
		}
		last := -1
		for _, pred := range b.Preds {
			last = max(last, pred.Index)
		}
		if last >= b.Index {
			inner := &loop{head: b, last: last, outer: current, depth: 1, innermost: true}
			if current != nil {
				inner.depth, current.innermost = current.depth+1, false
			}
			a.findCalls(inner)
			current = inner
		}
		a.loops[b.Index] = current
	}
}

func (a *analysis) findCalls(l *loop) {
	l.alwaysCalls = true
	reached := make([]bool, l.last-l.head.Index+1) // with no call
	reached[0] = true
	for i, b := range a.f.Blocks[l.head.Index : l.last+1] {
		calls := makesCall(b)
		if l.mayCall, l.calls = l.mayCall || calls, l.calls || calls && !b.Cold; calls || b.Cold {
			continue
		}
		for _, succ := range b.Succs {
			if j := succ.Index - l.head.Index; reached[i] && j == 0 {
				l.alwaysCalls = false
			} else if reached[i] && 0 < j && j < len(reached) {
				reached[j] = true
			}
		}
	}
}

// distance estimates how long it is from a position in block b to the next use of v.
func (a *analysis) distance(v *ssa.Value, b *ssa.Block, position int32) int32 {
	uses := a.uses.of(int(v.ID))
	next, _ := slices.BinarySearch(uses, position)
	if l := a.loops[b.Index]; l != nil && (next == len(uses) || uses[next] > a.ends[l.last]) {
		start, end := a.starts[l.head.Index], a.ends[l.last]
		if first, _ := slices.BinarySearch(uses, start); first < next {
			return end - position + uses[first] - start
		}
		return math.MaxInt32 - 1
	}
	if next == len(uses) {
		return math.MaxInt32
	}
	return uses[next] - position
}
