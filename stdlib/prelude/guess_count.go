package prelude

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess"
)

// GuessCount looks for a formula for a count with a condition of coprimality.
//
// Given F(0), F(1) and so on as ints or Ints, it forms Q(n) = Σ F(⌊n/g⌋) over all g, then over
// odd g, then skipping other small primes, until Q is a quasi-polynomial or obeys a
// linear recurrence. The result is that Q's coprimeCount, so its At takes O(n^(2/3)) time. Terms with
// a formula of their own get that instead, and a first term other than 0 is kept
// as a constant. Last it tries a quasi-polynomial plus such a count, as for the
// pairs that are not coprime. If nothing fits, the result is not Found. The limits
// are those of guess and coprimeCount.
//
//	> guessCount(counts(60, func(a, b int) bool { return bezoutGame.Win(a, b) })).At(1e9)
//	202642367520564145
//	> guessCount(counts(60, func(a, b int) bool { return !bezoutGame.Win(a, b) })).At(1e9)
//	297357631979435855
//	> guessCount(seq(0, 40, totientSum)).At(1e9)
//	303963551173008414
//
//help:group formulas
//prelude:overloads GuessCount GuessCountExact
func GuessCount(terms []int) *Count { return GuessCountExact(exactTerms(terms)) }

// GuessCountExact is GuessCount for Ints.
func GuessCountExact(values []Int) *Count {
	terms := guess.Terms{Values: bigTerms(values)}
	direct, err := terms.Formula(task.Context())
	checkNamed("guessCount", err)
	inversion, err := terms.Count(task.Context())
	checkNamed("guessCount", err)
	// Other kinds of formula, such as a running sum of totients, are slower than an inversion.
	if _, ok := direct.QuasiPolynomial(); ok && (!inversion.Q.Found || direct.Spare >= inversion.Q.Spare) {
		return directCount(direct)
	}
	if inversion.Q.Found {
		c := invertedCount(inversion)
		if first := terms.Values[0]; first.Sign() != 0 {
			c.plain = arith.Func(func(z *big.Int, _ uint64) { z.Set(first) })
			c.note += fmt.Sprintf("\nAt and Sum add the first term, %d, to F", first)
		}
		return c
	}
	mixture, err := terms.MixedCount(task.Context())
	checkNamed("guessCount", err)
	switch {
	case mixture.Q.Found:
		c := invertedCount(mixture.Inversion)
		c.plain = wrapFormula(mixture.P).sequence("guessCount")
		c.note += "\nAt and Sum add P to F\n" + equation("P(n)", mixture.P)
		return c
	case direct.Found:
		return directCount(direct)
	case inversion.Q.More > 0 && (direct.More == 0 || inversion.Q.More <= direct.More):
		return noCount(inversion.Q.String())
	}
	return noCount(direct.String())
}

func directCount(f guess.Formula) *Count {
	return &Count{Found: true, plain: wrapFormula(f).sequence("guessCount"), note: equation("F(n)", f)}
}

func invertedCount(inversion guess.Inversion) *Count {
	return newCount(wrapFormula(inversion.Q).sequence("guessCount"), inversion.Skip, equation("Q(n)", inversion.Q))
}

// equation names a formula, and keeps one of several lines aligned.
func equation(name string, f guess.Formula) string {
	if strings.Contains(f.String(), "a(") {
		return name + " = a(n), where " + f.String()
	}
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
