package prelude

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess"
)

// Guess looks for the simplest formula that gives terms.
//
// The terms are a []int, a []Int or a []Mod. They are indexed from 0, or from a
// second argument. It tries quasi-polynomials; linear recurrences, also modulo any
// number; recurrences with polynomial coefficients; ⌊αn + β⌋ for a quadratic
// irrational α; multiplicative functions; k-regular sequences for k up to 10; sums
// and differences of those; and products such as that for the partitions.
//
// A guess is no proof: it says how many terms it predicted without having been
// fitted to them. If those are too few, or hold too few bits, it is not Found, and
// says how many more would help. There may be 2^20 terms; 30 to 80 are usually enough.
//
//	> guess(seq(0, 30, func(n int) int { return n * n / 8 }))
//	⌊n²/8⌋  (guessed, with 25 terms to spare)
//	> guess([]int{0, 1, 1, 2, 3, 5, 8, 13}).At(100)
//	354224848179261915075
//	> guess([]int{1, 1, 2, 5, 14, 42, 132, 429, 1430, 4862})
//	(n + 1)·a(n) = 2(2n − 1)·a(n−1), with a(0) = 1  (guessed, with 6 terms to spare)
//	> guess(seq(1, 30, totient), 1)
//	a(n) is multiplicative, with a(pᵉ) = (p − 1)pᵉ⁻¹  (guessed, with 25 terms to spare)
//	> guess(seq(0, 20, func(n int) Mod { return pow(Mod(1234, 1e9+7), n) + 1 })).At(1e18)
//	11846854
//	> guess([]int{0, 1, 4, 9, 16})
//	no formula: a polynomial of degree 2 fits, but with only 2 terms to spare; try 2 more
//
//help:group formulas
//prelude:overloads Guess GuessExact GuessResidues
func Guess(terms []int) Formula { return GuessExact(exactTerms(terms)) }

// GuessExact is Guess for Ints, with the index of the first.
func GuessExact(terms []Int, first ...int) Formula {
	return guessFrom(guess.Terms{Values: bigTerms(terms)}, first)
}

// GuessResidues is Guess for residues, with the index of the first.
func GuessResidues(terms []Mod, first ...int) Formula {
	return guessFrom(residueTerms("guess", terms), first)
}

func guessFrom(terms guess.Terms, first []int) Formula {
	if len(first) > 1 {
		task.Failf("guess: it takes the terms and one index, got %d indexes", len(first))
	} else if len(first) == 1 {
		terms.First = first[0]
	}
	f, err := terms.Formula(task.Context())
	checkNamed("guess", err)
	return wrapFormula(f)
}

func exactTerms(terms []int) []Int {
	values := make([]Int, len(terms))
	for i, term := range terms {
		values[i] = exact.FromInt(term)
	}
	return values
}

func bigTerms(terms []Int) []*big.Int {
	values := make([]*big.Int, len(terms))
	for i, term := range terms {
		values[i] = term.Big()
	}
	return values
}

// residueTerms takes the modulus from those terms that have met one.
func residueTerms(name string, terms []Mod) (t guess.Terms) {
	var modulus Int
	for _, term := range terms {
		t.Values = append(t.Values, exact.Residue(term).Big())
		if m := term.Modulus(); exact.Sign(modulus) == 0 {
			modulus = m
		} else if exact.Sign(m) != 0 && m != modulus {
			task.Failf("%s: the terms have two moduli, %s and %s", name, exact.Brief(modulus), exact.Brief(m))
		}
	}
	if exact.Sign(modulus) != 0 {
		t.Modulus = modulus.Big()
	}
	return t
}

// Linrec is the sequence with a(n) = c₀·a(n−1) + c₁·a(n−2) + … that starts with the initial terms.
//
// Both are a []int, a []Int or a []Mod. The first term has index 0. There must be
// at least as many initial terms as coefficients; the recurrence holds after the last.
//
//	> fibonacci := linrec([]int{1, 1}, []int{0, 1})
//	> fibonacci.At(100)
//	354224848179261915075
//	> fibonacci.AtMod(1e18, 1e9+7)
//	209783453
//
//help:group formulas
//prelude:overloads Linrec LinrecExact LinrecResidues
func Linrec(coefficients, initial []int) Formula {
	return LinrecExact(exactTerms(coefficients), exactTerms(initial))
}

// LinrecExact is Linrec for Ints.
func LinrecExact(coefficients, initial []Int) Formula {
	return linrec(bigTerms(coefficients), bigTerms(initial), nil)
}

// LinrecResidues is Linrec for residues.
func LinrecResidues(coefficients, initial []Mod) Formula {
	all := residueTerms("linrec", slices.Concat(coefficients, initial))
	return linrec(all.Values[:len(coefficients)], all.Values[len(coefficients):], all.Modulus)
}

func linrec(coefficients, initial []*big.Int, modulus *big.Int) Formula {
	f, err := guess.Recurrence(coefficients, initial, modulus)
	checkNamed("linrec", err)
	return wrapFormula(f)
}

// A Formula is the result of guess or linrec.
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

// At is the term at index n, or its residue if the terms were residues.
//
// It fails if no formula was found. The term may have 2^24 bits. A linear
// recurrence takes O(order² · log n) multiplications, and one with polynomial
// coefficients n steps, up to about a million. A multiplicative function factors n.
//
//	> guess([]int{0, 1, 3, 6, 10, 15, 21}).At(1e12)
//	500000000000500000000000
func (f Formula) At(n Int) Int {
	value, err := f.formula.At(task.Context(), n.Big())
	checkNamed("At", err)
	return exact.FromBig(value)
}

// AtMod is the term at index n modulo m, from 0 to m − 1.
//
// A linear recurrence takes O(order² · log n) steps, for any n and m. One with
// polynomial coefficients takes n steps, up to 2e9; if it must divide by a factor
// of m, it goes only as far as At. For residues, m must divide their modulus.
//
//	> guess([]int{1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880}).AtMod(1e6, 1e9+7)
//	641102369
func (f Formula) AtMod(n, m Int) Int {
	value, err := f.formula.AtMod(task.Context(), n.Big(), m.Big())
	checkNamed("AtMod", err)
	return exact.FromBig(value)
}

// String gives the formula and its evidence, or says why there is none.
func (f Formula) String() string { return f.formula.String() }

// Render gives the formula as text and as LaTeX.
func (f Formula) Render() display.Data { return typeset(f.formula, f.formula.Found) }

// typeset shows a guess as text, and as LaTeX too if it was found.
func typeset(guessed interface {
	String() string
	LaTeX() string
}, found bool) display.Data {
	d := display.Data{Data: display.MIMEMap{display.Plain: guessed.String()}}
	if found {
		d.Data[display.Latex] = `$\displaystyle ` + guessed.LaTeX() + "$"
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
