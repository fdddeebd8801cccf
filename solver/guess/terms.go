package guess

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
)

const (
	// maxTerms keeps a search to a few seconds.
	maxTerms = 1 << 20
	maxFirst = 1e18
)

// Terms are the first terms of a sequence.
type Terms struct {
	Values []*big.Int
	// First is the index of Values[0].
	First int
	// Modulus is nil for a sequence of integers, and otherwise positive.
	Modulus *big.Int
}

// Sequence is [Terms.Formula] for ints that are indexed from 0.
func Sequence(ctx context.Context, terms []int) (Formula, error) { return ints(terms).Formula(ctx) }

// Formula looks for the simplest formula that gives the terms. If there is none,
// the result is not Found and there is no error. The package's comment lists the kinds.
//
// There may be 2^20 terms; a hundred take some tens of milliseconds. If they all fit
// an int64, and a formula fails only among those above 2^53, the result says that
// they may have overflowed.
func (t Terms) Formula(ctx context.Context) (Formula, error) {
	t, err := t.checked()
	switch {
	case err != nil:
		return Formula{}, err
	case t.Modulus != nil:
		return wrap(sequence.FindModular(ctx, t.Values, t.First, t.Modulus))
	case !slices.ContainsFunc(t.Values, func(x *big.Int) bool { return !x.IsInt64() }):
		return wrap(sequence.FindInts(ctx, t.Values, t.First))
	}
	return wrap(sequence.Find(ctx, t.Values, t.First))
}

func ints(terms []int) Terms {
	values := make([]*big.Int, len(terms))
	for i, term := range terms {
		values[i] = big.NewInt(int64(term))
	}
	return Terms{Values: values}
}

// checked returns a copy of t that a formula may keep, with residues reduced.
func (t Terms) checked() (Terms, error) {
	switch {
	case len(t.Values) > maxTerms:
		return t, fmt.Errorf("%d terms are more than the limit of %d; a few hundred are usually plenty", len(t.Values), maxTerms)
	case slices.Contains(t.Values, nil):
		return t, errors.New("a term is nil")
	case t.First < -maxFirst || t.First > maxFirst:
		return t, fmt.Errorf("the first index must be from -1e18 to 1e18, got %d", t.First)
	case t.Modulus != nil && t.Modulus.Sign() <= 0:
		return t, errors.New("the modulus must be positive")
	case t.Modulus != nil:
		t.Modulus = new(big.Int).Set(t.Modulus)
	}
	t.Values = slices.Clone(t.Values)
	for i, value := range t.Values {
		if t.Values[i] = new(big.Int).Set(value); t.Modulus != nil {
			t.Values[i].Mod(value, t.Modulus)
		}
	}
	return t, nil
}
