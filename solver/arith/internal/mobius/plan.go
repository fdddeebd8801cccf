package mobius

import (
	"errors"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// Limits decide which terms a sum has, and how each is found. All but Step are
// in the sieve's cells. Plans and checkpoints store them, and Jobs: a change to what
// either means needs a new version of those formats.
type Limits struct {
	Listed uint64 `json:"listed"` // the lists hold n below this
	Near   uint64 `json:"near"`   // quotients below this are near
	Sieved uint64 `json:"sieved"` // u
	Step   uint64 `json:"step"`   // a term whose quotient is under Step·k goes by pairs
}

// A Plan divides the work for one N. It is made in integers, so that every machine makes the same.
type Plan struct {
	Limits
	n      size
	wanted uint64 // the percentage of the k that have a weight
}

// MaxVariant is the last variant of a plan.
const MaxVariant = 9

// The factors in these plans are measured. The time hardly changes within 30% of them.

// newPlan returns the fastest plan for a Stream as variant 0. The others move every limit.
func newPlan(n size, wanted, variant uint64) Plan {
	third := n.cbrt() * wide.Cbrt(wanted*1e7) / 1000
	u, root := third*third*(21+2*variant)/100, n.sqrt()
	listed := min(root/2, 160*wide.Sqrt(u)) * (20 - variant) / 20
	near := max(root, min(root*24/10, 1000*n.cbrt())) * (20 + variant) / 20 // a large N has few terms to a window there
	return makePlan(n, wanted, listed, near, u, 14*wanted/100-variant%2)
}

// fullPlan is the plan that finds M′ at each large quotient, and so has no pairs.
func fullPlan(n uint64) Plan {
	third, root := wide.Cbrt(n), wide.Sqrt(n)
	u := third * third * 55 / 100
	return makePlan(size{0, n}, 100, min(root/2, 128*wide.Sqrt(u)), root*18/10, u, 0)
}

// makePlan rounds limits to cells and moves them to what the formulas need:
// √N < Near ≤ Sieved, K < Listed, and Step·K < Listed.
func makePlan(n size, wanted, listed, near, sieved, step uint64) Plan {
	cells := func(limit uint64) uint64 { return limit/sieve.CellSpan + 1 }
	p := Plan{n: n, wanted: wanted}
	p.Near = cells(max(near, n.sqrt()))
	p.Sieved = max(cells(sieved), p.Near)
	p.Listed = min(cells(max(listed, p.top())), p.Sieved)
	p.Step = min(step, p.longestStep())
	return p
}

func (p Plan) longestStep() uint64 { return (p.Listed*sieve.CellSpan - 1) / max(1, p.top()) }

// WithLimits returns p with limits that were stored, if the engine can follow them.
func (p Plan) WithLimits(l Limits) (Plan, error) {
	usual := p.Sieved
	p.Limits = l
	if l.Sieved < usual/4 || l.Sieved > 4*usual || l.Near > l.Sieved || l.Near <= p.n.sqrt()/sieve.CellSpan ||
		l.Listed > min(l.Sieved, 1<<31/sieve.CellSpan) || l.Listed <= p.top()/sieve.CellSpan || l.Step > p.longestStep() {
		return p, errors.New("its limits do not suit its sum")
	}
	return p, nil
}

// top is K.
func (p Plan) top() uint64 { return p.above(p.Sieved) }

// above is the last j whose quotient N/j is in the given cell or later.
func (p Plan) above(cell uint64) uint64 { return p.n.over(max(1, cell*sieve.CellSpan)) }

// A Job takes the terms with quotients in the cells [First, End), all near or all
// far, for k in (After, Last]. Of the jobs that share a cell, one has After = 0. Those
// with First = 0 also take the terms that need no sieve.
// A job that is cut in two, either way, has the sum of the two values.
type Job struct {
	First uint64 `json:"first"`
	End   uint64 `json:"end"`
	After uint64 `json:"after"`
	Last  uint64 `json:"last"`
}

// whole is all the work.
func (p Plan) whole() []Job {
	jobs := []Job{{0, p.Near, 0, p.top()}}
	if p.Near < p.Sieved {
		jobs = append(jobs, Job{p.Near, p.Sieved, 0, p.top()})
	}
	return jobs
}

// Allows reports whether all the jobs are within the plan.
func (p Plan) Allows(jobs []Job) bool {
	return !slices.ContainsFunc(jobs, func(j Job) bool {
		return j.First >= j.End || j.End > p.Sieved || j.First < p.Near && j.End > p.Near ||
			j.After >= max(j.Last, 1) || j.Last > p.top()
	})
}

// IsCoveredBy reports whether the jobs take each term once. Rectangles tile another
// just when their corners, counted with alternating signs, add up to its own.
func (p Plan) IsCoveredBy(jobs []Job) bool {
	corners := map[[2]uint64]int{}
	add := func(j Job, sign int) {
		first := j.After + min(j.After, 1) // k = 0 stands for the work that goes with After = 0
		corners[[2]uint64{j.First, first}] += sign
		corners[[2]uint64{j.End, first}] -= sign
		corners[[2]uint64{j.First, j.Last + 1}] -= sign
		corners[[2]uint64{j.End, j.Last + 1}] += sign
	}
	add(Job{0, p.Sieved, 0, p.top()}, -1)
	for _, j := range jobs {
		add(j, 1)
	}
	maps.DeleteFunc(corners, func(_ [2]uint64, count int) bool { return count == 0 })
	return len(corners) == 0 && p.Allows(jobs)
}

// leastRough is the least rough number above 1.
const leastRough = 17

// trimmed is j without the last k, which have nothing in its cells. A k with pairs has
// no terms before its corner, and none where kn cannot reach 17·k.
func (p Plan) trimmed(j Job) Job {
	if j.First > 0 && p.Step > 0 {
		last := min(j.End*sieve.CellSpan/p.Step, p.above(j.First)/leastRough)
		j.Last = max(j.After, min(j.Last, max(last, p.unpaired())))
	}
	return j
}

// An extent is how far some jobs read the tables.
type extent struct {
	after, last uint64 // of k
	cells       uint64 // of the lists
	near        bool   // far jobs read no floats
}

func (p Plan) extent(jobs []Job) (x extent) {
	most := uint64(0)
	x.after = p.top()
	for _, j := range jobs { // n is at most its quotient, √(N/k), and kn/k
		k := j.After + 1
		most = max(most, min(j.End*sieve.CellSpan, p.n.quotient(k).sqrt(), p.above(j.First)/k))
		if j.First == 0 {
			most = max(most, p.top()/k, p.Step*j.Last)
		}
		x.after, x.last = min(x.after, j.After), max(x.last, p.trimmed(j).Last)
		x.near = x.near || j.First < p.Near
	}
	x.cells = min(p.Listed, most/sieve.CellSpan+1)
	return x
}
