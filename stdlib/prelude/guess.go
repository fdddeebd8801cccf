package prelude

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess"
)

// Guess looks for a quasi-polynomial or a linear recurrence that gives terms,
// which are indexed from 0.
//
// A guess is no proof: it says how many terms it predicted without having been
// fitted to them. With too few of those to spare (4, and more for a long period
// or recurrence) it is not Found, and says how many more would help.
//
// A quasi-polynomial may have degree 16 and period 2,520, and a recurrence order
// 512. Leading zeros and up to 8 further terms may be exceptions. There may be
// 2^20 terms; a hundred take about a millisecond.
//
//	> guess(seq(0, 30, func(n int) int { return n * n / 8 }))
//	⌊n²/8⌋  (guessed, with 25 terms to spare)
//	> guess([]int{0, 1, 1, 2, 3, 5, 8, 13}).At(100)
//	354224848179261915075
//	> guess([]int{0, 1, 4, 9, 16})
//	no formula: a polynomial of degree 2 fits, but with only 2 terms to spare; try 2 more
//
//help:group formulas
func Guess(terms []int) Formula {
	f, err := guess.Sequence(task.Context(), terms)
	checkNamed("guess", err)
	return wrapFormula(f)
}

// A Formula is the result of guess.
//
// It can be the Q of coprimeCount or the W of Count.Sum, and is then evaluated
// by compiled code.
//
//help:group formulas
type Formula struct {
	Found bool // whether a formula fits with enough terms to spare
	Spare int  // the terms that it predicted, beyond those that determine it

	formula guess.Formula
}

func wrapFormula(f guess.Formula) Formula { return Formula{f.Found, f.Spare, f} }

// At is the term at index n.
//
// It fails if no formula was found. The term may have 2^24 bits. A recurrence
// takes O(order² · log n) multiplications.
//
//	> guess([]int{0, 1, 3, 6, 10, 15, 21}).At(1e12)
//	500000000000500000000000
func (f Formula) At(n Int) Int {
	value, err := f.formula.At(task.Context(), n.Big())
	checkNamed("At", err)
	return exact.FromBig(value)
}

// String gives the formula and its evidence, or says what would help to find one.
func (f Formula) String() string { return f.formula.String() }

// Render gives the formula as text and as LaTeX.
func (f Formula) Render() display.Data {
	d := display.Data{Data: display.MIMEMap{display.Plain: f.String()}}
	if f.formula.Found {
		d.Data[display.Latex] = `$\displaystyle ` + f.formula.LaTeX() + "$"
	}
	return d
}

// sequence is f as the counting engine takes it, for the built-in of the given name.
func (f Formula) sequence(name string) arith.Sequence {
	if !f.formula.Found {
		task.Failf("%s: %v", name, f)
	}
	if q, ok := f.formula.QuasiPolynomial(); ok {
		return q
	}
	return arith.Func(func(z *big.Int, n uint64) {
		value, err := f.formula.At(task.Context(), new(big.Int).SetUint64(n))
		checkNamed(name, err)
		z.Set(value)
	})
}

// GuessCount looks for a formula for a count with a condition of coprimality.
//
// Given F(0), F(1) and so on, it forms Q(n) = Σ F(⌊n/g⌋) over all g, then over
// odd g, then skipping other small primes, until guess finds a formula for Q. The
// result is that Q's coprimeCount, so its At takes O(n^(2/3)) time. Terms with
// a formula of their own get that instead, and a first term other than 0 is kept
// as a constant. Last it tries a quasi-polynomial plus such a count, as for the
// pairs that are not coprime. If nothing fits, the result is not Found. The limits
// are those of guess and coprimeCount.
//
//	> guessCount(counts(60, func(a, b int) bool { return bezoutGame.Win(a, b) })).At(1e9)
//	202642367520564145
//	> guessCount(counts(60, func(a, b int) bool { return !bezoutGame.Win(a, b) })).At(1e9)
//	297357631979435855
//
//help:group formulas
func GuessCount(terms []int) *Count {
	direct, err := guess.Sequence(task.Context(), terms)
	checkNamed("guessCount", err)
	inversion, err := guess.Count(task.Context(), terms)
	checkNamed("guessCount", err)
	switch {
	case direct.Found && (!inversion.Q.Found || direct.Spare >= inversion.Q.Spare):
		return &Count{Found: true, plain: wrapFormula(direct).sequence("guessCount"), note: equation("F(n)", direct)}
	case !inversion.Q.Found:
		return guessMixture(terms, nearerMiss(direct, inversion.Q))
	}
	c := newCount(wrapFormula(inversion.Q).sequence("guessCount"), inversion.Skip, equation("Q(n)", inversion.Q))
	if first := int64(terms[0]); first != 0 {
		c.plain = arith.Func(func(z *big.Int, _ uint64) { z.SetInt64(first) })
		c.note += fmt.Sprintf("\nAt and Sum add the first term, %d, to F", first)
	}
	return c
}

// nearerMiss returns the failed guess whose advice is the more useful.
func nearerMiss(direct, q guess.Formula) guess.Formula {
	if direct.More < q.More {
		return direct
	}
	return q
}

// guessMixture is the last resort of guessCount. If it fails too, the reason is that of miss.
func guessMixture(terms []int, miss guess.Formula) *Count {
	m, err := guess.MixedCount(task.Context(), terms)
	checkNamed("guessCount", err)
	if !m.Q.Found {
		return noCount(miss.String())
	}
	c := newCount(wrapFormula(m.Q).sequence("guessCount"), m.Skip, equation("Q(n)", m.Q))
	c.plain = wrapFormula(m.P).sequence("guessCount")
	c.note += "\nAt and Sum add P to F\n" + equation("P(n)", m.P)
	return c
}

// equation keeps a formula of several lines aligned.
func equation(name string, f guess.Formula) string {
	return name + " = " + strings.ReplaceAll(f.String(), "\n", "\n"+strings.Repeat(" ", len(name)+3))
}

// plainAt is the part of F(n) that needs no inversion.
func (c *Count) plainAt(n uint64) Int {
	z := new(big.Int)
	if c.plain != nil {
		c.plain.Eval(z, n)
	}
	return exact.FromBig(z)
}

// plainSum is Sum for that part, by runs of g with one quotient.
func (c *Count) plainSum(n uint64, w arith.Sequence) Int {
	sum, f, before, after := new(big.Int), new(big.Int), new(big.Int), new(big.Int)
	for g := uint64(1); g <= n && c.plain != nil; g++ {
		task.ExitIfStopped()
		g = n / (n / g)
		c.plain.Eval(f, n/g)
		w.Eval(after, g)
		sum.Add(sum, f.Mul(f, before.Sub(after, before)))
		before, after = after, before
	}
	return exact.FromBig(sum)
}
