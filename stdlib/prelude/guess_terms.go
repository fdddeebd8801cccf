package prelude

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/progress"
)

// Seq gives f(lo), f(lo+1) and so on up to f(hi).
//
// f may return an int, an Int, a Mod, a Rat or a GameValue, and the terms have that
// type. It is empty if hi < lo. Its length is bound by the memory limit. guess
// counts terms from 0, unless it is given lo too.
//
//	> seq(1, 5, func(n int) int { return n * n })
//	[1 4 9 16 25]
//	> seq(1, 10, H)
//	[0 1 3 5 7 9 13 17 19 23]
//	> seq(1, 3, func(n int) Rat { return Rat(n, n+1) })
//	[1/2 2/3 3/4]
//
//help:group formulas
//prelude:overloads Seq SeqExact SeqResidues SeqRats SeqGameValues
func Seq(lo, hi int, f func(int) int) []int { return tabulate(lo, hi, f) }

// SeqExact is Seq for Ints.
func SeqExact(lo, hi int, f func(int) Int) []Int { return tabulate(lo, hi, f) }

// SeqResidues is Seq for Mods.
func SeqResidues(lo, hi int, f func(int) Mod) []Mod { return tabulate(lo, hi, f) }

// SeqRats is Seq for Rats.
func SeqRats(lo, hi int, f func(int) Rat) []Rat { return tabulate(lo, hi, f) }

func tabulate[T any](lo, hi int, f func(int) T) []T {
	if f == nil {
		task.Failf("seq: the function is nil")
	}
	if hi < lo {
		return []T{}
	}
	if uint(hi-lo) >= maxTabulated {
		task.Failf("seq: %d to %d is more than the limit of %d terms", lo, hi, maxTabulated)
	}
	task.Reserve(int64(hi-lo+1), int64(reflect.TypeFor[T]().Size()))
	terms := make([]T, hi-lo+1)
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
	checkCases("counts", n, p == nil)
	task.Reserve(int64(n+1), 8)
	totals := make([]int, n+1)
	meter := caseMeter{label: "counts", total: float64(n) * float64(n-1) / 2}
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

// Check tries a claim on one, two or three ints, each from 1 to n, and stops where it is first false.
//
// They are tried by rising sum, then by rising a and b, so the counterexample is a
// smallest one. p is called up to n, n² or n³ times.
//
//	> check(100, func(a, b int) bool { return wythoff.Win(a, b) == wythoff.Win(b, a) })
//	true for all 1 ≤ a, b ≤ 100: checked, not proved
//	> check(100, func(a, b int) bool { return euclidGame.Win(a, b) == (a >= 2*b || b >= 2*a || a == b) })
//	false at a = 3, b = 5
//	> check(100, func(n int) bool { return isPrime(n*n + n + 41) })
//	false at n = 40
//	> check(20, func(a, b, c int) bool { return a*a+b*b != c*c })
//	false at a = 3, b = 4, c = 5
//
//help:group formulas
//prelude:overloads Check CheckOne CheckThree
func Check(n int, p func(a, b int) bool) Result {
	return checkAll(n, 2, p == nil, func(x []int) bool { return p(x[0], x[1]) })
}

// CheckOne is Check for a claim on one int.
func CheckOne(n int, p func(n int) bool) Result {
	return checkAll(n, 1, p == nil, func(x []int) bool { return p(x[0]) })
}

// CheckThree is Check for a claim on three ints.
func CheckThree(n int, p func(a, b, c int) bool) Result {
	return checkAll(n, 3, p == nil, func(x []int) bool { return p(x[0], x[1], x[2]) })
}

func checkAll(n, count int, isNil bool, p func([]int) bool) Result {
	checkCases("check", n, isNil)
	meter := caseMeter{label: "check", total: math.Pow(float64(n), float64(count))}
	defer meter.finish()
	x := make([]int, count)
	// holds tries every way for x[i:] to add up to sum, and leaves a counterexample in x.
	var holds func(i, sum int) bool
	holds = func(i, sum int) bool {
		others := count - 1 - i
		for x[i] = max(1, sum-others*n); x[i] <= min(n, sum-others); x[i]++ {
			if others > 0 && !holds(i+1, sum-x[i]) {
				return false
			} else if others > 0 {
				continue
			}
			if meter.step(); !p(x) {
				return false
			}
		}
		return true
	}
	for sum := count; sum <= count*n; sum++ {
		if !holds(0, sum) {
			return Result{Counterexample: x, n: n, count: count}
		}
	}
	return Result{OK: true, n: n, count: count}
}

// A Result is what check found.
//
//help:group formulas
type Result struct {
	OK             bool  // whether the claim held wherever it was tried
	Counterexample []int // the first arguments for which it did not; empty if OK

	n, count int
}

// String gives the counterexample, or how far the claim was checked.
func (r Result) String() string {
	names := [][]string{{"a", "b"}, {"n"}, {"a", "b"}, {"a", "b", "c"}}[r.count]
	if r.OK {
		return fmt.Sprintf("true for all 1 ≤ %s ≤ %d: checked, not proved", strings.Join(names, ", "), r.n)
	} else if len(r.Counterexample) != len(names) {
		return "not checked"
	}
	for i, value := range r.Counterexample {
		names[i] += fmt.Sprint(" = ", value)
	}
	return "false at " + strings.Join(names, ", ")
}

func checkCases(name string, n int, isNil bool) {
	switch {
	case isNil:
		task.Failf("%s: the function is nil", name)
	case n < 0:
		task.Failf("%s: n must not be negative, got %d", name, n)
	case n > maxTabulated:
		task.Failf("%s: n must be at most 1e9, got %d; it tries every case", name, n)
	}
}

// A caseMeter reports progress through a list of cases, and notices an interrupt.
type caseMeter struct {
	label string
	total float64
	done  int
}

const casesPerReport = 1 << 12

func (m *caseMeter) step() {
	task.ExitIfStopped()
	if m.done++; m.done%casesPerReport == 0 && float64(m.done) < m.total {
		progress.From(task.Context())(m.label, float64(m.done)/m.total)
	}
}

func (m *caseMeter) finish() {
	if m.done >= casesPerReport {
		progress.From(task.Context())(m.label, 1)
	}
}
