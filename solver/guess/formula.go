package guess

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
)

// A Formula is the result of a guess.
type Formula struct {
	// Found is whether a formula fits with enough terms to spare.
	Found bool
	// Spare is the number of terms that it predicted, beyond those that determine it.
	Spare int
	// More is, if none was found, how many more terms could help. It is 0 if
	// nothing suggests that any would.
	More int

	formula sequence.Formula
}

func wrap(f sequence.Formula, err error) (Formula, error) {
	if err != nil {
		return Formula{}, err
	}
	return Formula{f.Found, f.Spare, f.More, f}, nil
}

// Recurrence returns the sequence with a(n) = c[0]·a(n−1) + c[1]·a(n−2) + … that
// starts with the initial terms, at index 0. There must be at least as many of
// those as of the coefficients. If modulus is not nil, its terms are residues.
func Recurrence(c, initial []*big.Int, modulus *big.Int) (Formula, error) {
	if len(c) == 0 {
		return Formula{}, errors.New("a recurrence needs a coefficient")
	} else if len(initial) < len(c) {
		return Formula{}, fmt.Errorf("a recurrence of order %d needs %[1]d initial terms, got %d", len(c), len(initial))
	}
	coefficients, err := Terms{Values: c}.checked()
	if err != nil {
		return Formula{}, err
	}
	terms, err := Terms{Values: initial, Modulus: modulus}.checked()
	if err != nil {
		return Formula{}, err
	}
	return wrap(sequence.Linear(coefficients.Values, terms.Values, terms.Modulus), nil)
}

// At returns the term at index n, of up to 2^24 bits, or its residue if the terms
// were residues.
//
// A quasi-polynomial costs a multiplication for each degree, and a linear recurrence
// O(order²·log n) of them. A line or a k-regular sequence costs O(log n), and a
// multiplicative function the factoring of n. A recurrence with polynomial
// coefficients takes n steps, and an infinite product n²; past their limits, the
// error says so.
func (f Formula) At(ctx context.Context, n *big.Int) (*big.Int, error) { return f.formula.At(ctx, n) }

// AtMod returns the term at index n modulo m, from 0 to m − 1. A linear recurrence
// takes O(order²·log n) steps for any n and m. One with polynomial coefficients
// takes n ≤ 2·10^9 steps in words, or else the exact value if it must divide by a
// factor of m. If the terms were residues, m must divide their modulus.
func (f Formula) AtMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	return f.formula.AtMod(ctx, n, m)
}

// QuasiPolynomial returns f in the form that [arith.CoprimeCount] sums fastest.
// It reports false for any other kind of formula, and if none was found.
func (f Formula) QuasiPolynomial() (arith.QuasiPolynomial, bool) { return f.formula.QuasiPolynomial() }

// String gives the formula and its evidence, or says why there is none.
func (f Formula) String() string { return f.formula.String() }

// LaTeX is String for typesetting, without the signs that open and close mathematics.
func (f Formula) LaTeX() string { return f.formula.Text(notation.LaTeX) }
