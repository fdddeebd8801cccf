package guess

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/rule"
)

// A Rule is a condition on one, two or three piles, which it calls a, b and c.
type Rule struct {
	// Found is whether a condition agrees with the whole table, and is too short to do so by chance.
	Found bool

	rule rule.Rule
}

// FindRule looks for the simplest condition that agrees with p wherever the given
// number of piles are each from 1 to n. If there is none, the result is not Found
// and there is no error.
//
// A condition speaks of residues, lines, Beatty pairs, the gcd, xor, powers of 2 and
// the sequences of [Terms.Formula], joined by "and" and "or", with a few exceptions
// among the small piles. It is fitted to the smaller positions and tested on the rest.
//
// p is called once for each position, of which there may be 2^24, on the calling
// goroutine. The search takes about a second at most.
func FindRule(ctx context.Context, piles, n int, p func(piles ...int) bool) (Rule, error) {
	r, err := rule.Find(ctx, piles, n, p)
	return Rule{r.Found, r}, err
}

// At is the rule at piles of any size from 1 up, in exact arithmetic.
func (r Rule) At(ctx context.Context, piles ...*big.Int) (bool, error) { return r.rule.At(ctx, piles) }

// Count returns the number of pairs a, b ≥ 1 with a + b ≤ n that meet the rule, or
// for a rule on one pile the number of a from 1 to n.
//
// Residues and lines take O(log n) steps, by floor sums. A condition on the gcd
// takes O(n^⅔) time, with the limits of [arith.Count]. For any other rule the error
// names the part that cannot be counted.
func (r Rule) Count(ctx context.Context, n *big.Int) (*big.Int, error) { return r.rule.Count(ctx, n) }

// String gives the rule and how it was tested, or how close the best condition came and where it fails.
func (r Rule) String() string { return r.rule.Text(notation.Plain) }

// LaTeX is String for typesetting, without the signs that open and close mathematics.
func (r Rule) LaTeX() string { return r.rule.Text(notation.LaTeX) }
