package prelude

import (
	"fmt"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/progress"
)

// Seq gives f(lo), f(lo+1) and so on up to f(hi).
//
// It is empty if hi < lo. Its length is bound by the memory limit. Note that
// guess counts terms from 0, whatever lo was.
//
//	> seq(1, 5, func(n int) int { return n * n })
//	[1 4 9 16 25]
//
//help:group formulas
func Seq(lo, hi int, f func(int) int) []int {
	if f == nil {
		task.Failf("seq: the function is nil")
	}
	if hi < lo {
		return []int{}
	}
	if uint(hi-lo) >= maxTabulated {
		task.Failf("seq: %d to %d is more than the limit of %d terms", lo, hi, maxTabulated)
	}
	task.Reserve(int64(hi-lo+1), 8)
	terms := make([]int, hi-lo+1)
	for i := range terms {
		task.ExitIfStopped()
		terms[i] = f(lo + i)
	}
	return terms
}

// maxTabulated keeps sums and counts of pairs well inside an int.
const maxTabulated = 1_000_000_000

// Counts gives, at each index k up to n, the number of pairs a, b ≥ 1 with
// a + b ≤ k for which p is true.
//
// p is called once for each of the n(n − 1)/2 pairs, by rising a + b.
//
//	> counts(6, func(a, b int) bool { return gcd(a, b) == 1 })
//	[0 0 1 3 5 9 11]
//
//help:group formulas
func Counts(n int, p func(a, b int) bool) []int {
	checkPairs("counts", n, p)
	task.Reserve(int64(n+1), 8)
	totals := make([]int, n+1)
	meter := pairMeter{label: "counts", total: float64(n) * float64(n-1) / 2}
	defer meter.finish()
	for k := 2; k <= n; k++ {
		totals[k] = totals[k-1]
		for a := 1; a < k; a++ {
			if meter.step(); p(a, k-a) {
				totals[k]++
			}
		}
	}
	return totals
}

// Check tries a claim on every pair 1 ≤ a, b ≤ n, and stops at the first for which it is false.
//
// Pairs are tried by rising a + b, then rising a, so the counterexample is a
// smallest one. p is called up to n² times.
//
//	> check(100, func(a, b int) bool { return wythoff.Win(a, b) == wythoff.Win(b, a) })
//	true for all 1 ≤ a, b ≤ 100: checked, not proved
//	> check(100, func(a, b int) bool { return euclidGame.Win(a, b) == (a >= 2*b || b >= 2*a || a == b) })
//	false at a = 3, b = 5
//
//help:group formulas
func Check(n int, p func(a, b int) bool) Result {
	checkPairs("check", n, p)
	meter := pairMeter{label: "check", total: float64(n) * float64(n)}
	defer meter.finish()
	for sum := 2; sum <= 2*n; sum++ {
		for a := max(1, sum-n); a <= min(n, sum-1); a++ {
			if meter.step(); !p(a, sum-a) {
				return Result{Counterexample: []int{a, sum - a}, n: n}
			}
		}
	}
	return Result{OK: true, n: n}
}

// A Result is what check found.
//
//help:group formulas
type Result struct {
	OK             bool  // whether the claim held for every pair that was tried
	Counterexample []int // the first a and b for which it did not; empty if OK

	n int
}

// String gives the counterexample, or how far the claim was checked.
func (r Result) String() string {
	switch {
	case r.OK:
		return fmt.Sprintf("true for all 1 ≤ a, b ≤ %d: checked, not proved", r.n)
	case len(r.Counterexample) == 2:
		return fmt.Sprintf("false at a = %d, b = %d", r.Counterexample[0], r.Counterexample[1])
	}
	return "not checked"
}

func checkPairs(name string, n int, p func(a, b int) bool) {
	switch {
	case p == nil:
		task.Failf("%s: the function is nil", name)
	case n < 0:
		task.Failf("%s: n must not be negative, got %d", name, n)
	case n > maxTabulated:
		task.Failf("%s: n must be at most 1e9, got %d; it tries every pair", name, n)
	}
}

// A pairMeter reports progress through a list of pairs, and notices an interrupt.
type pairMeter struct {
	label string
	total float64
	done  int
}

const pairsPerReport = 1 << 12

func (m *pairMeter) step() {
	task.ExitIfStopped()
	if m.done++; m.done%pairsPerReport == 0 && float64(m.done) < m.total {
		progress.From(task.Context())(m.label, float64(m.done)/m.total)
	}
}

func (m *pairMeter) finish() {
	if m.done >= pairsPerReport {
		progress.From(task.Context())(m.label, 1)
	}
}
