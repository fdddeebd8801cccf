package rule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// maxPositions is the size of the largest table.
const maxPositions = 1 << 24

// A Rule is a condition on the piles, or the reason why none was found.
type Rule struct {
	Found bool

	condition // without Found, the closest
	count, n  int
	symmetric bool
	fitted    int   // the largest pile of the positions that it was fitted to
	failures  int   // in the whole table
	failure   piles // the first
}

// Find looks for a rule that agrees with p wherever count piles are each from 1 to n.
func Find(ctx context.Context, count, n int, p func(piles ...int) bool) (Rule, error) {
	switch {
	case p == nil:
		return Rule{}, errors.New("the function is nil")
	case count < 1 || count > 3:
		return Rule{}, fmt.Errorf("there must be 1, 2 or 3 piles, got %d", count)
	case n < 4:
		return Rule{}, fmt.Errorf("n must be at least 4, got %d; 30 to 60 is usual", n)
	case math.Pow(float64(n), float64(count)) > maxPositions:
		return Rule{}, fmt.Errorf("n = %d gives more than the limit of 2^24 positions; a few thousand are usually plenty", n)
	}
	t, err := tabulate(ctx, count, n, p)
	if err != nil {
		return Rule{}, err
	}
	var misses []Rule
	// If what is simplest on a part fails on the rest, a larger part may know better.
	var s *sample
	for _, size := range slices.Compact([]int{min(n*2/3, t.sizeFor(3000)), min(n*5/6, t.sizeFor(8000))}) {
		s = newSample(ctx, t, size)
		// A condition that is longer than the sample is no more than a copy of it.
		if c, ok := s.shortest(ctx, s.tally(s.all, s.all).information()+margin); ok {
			r, err := t.test(ctx, c, size)
			if err != nil || r.Found {
				return r, err
			}
			misses = append(misses, r)
		}
	}
	rough, err := t.test(ctx, s.closest(), s.size)
	if err != nil || rough.Found {
		return rough, err
	}
	return slices.MinFunc(append(misses, rough), func(a, b Rule) int { return cmp.Compare(a.length(), b.length()) }), nil
}

// length is the bits that it takes to write a condition and list where it fails.
// The atoms count twice, since a patchwork is no help to a reader.
func (r Rule) length() float64 {
	return 2*r.bits + float64(margin*min(r.failures, 1)) + tally{r.failures, power(r.n, r.count) - r.failures}.information()
}

// At is the rule at piles of any size from 1 up.
func (r Rule) At(ctx context.Context, p []*big.Int) (bool, error) {
	switch {
	case !r.Found:
		return false, errors.New(r.Text(notation.Plain))
	case len(p) != r.count:
		return false, fmt.Errorf("the rule is for %s, got %d", []string{1: "1 pile", 2: "2 piles", 3: "3 piles"}[r.count], len(p))
	case slices.ContainsFunc(p, func(pile *big.Int) bool { return pile == nil || pile.Sign() <= 0 }):
		return false, errors.New("the rule is for piles from 1 up")
	}
	var x piles
	for i, pile := range p {
		if pile.IsInt64() {
			x[i] = int(pile.Int64())
		}
	}
	value, err := r.usually(ctx, p)
	return err == nil && value != slices.Contains(r.everyException(), x), err
}

// everyException lists the exceptions, in each order that they stand for.
func (r Rule) everyException() (all []piles) {
	for _, x := range r.exceptions {
		all = append(all, x.orders(r.count, r.symmetric)...)
	}
	return all
}

// Text gives the rule and its evidence, or how close the best condition came.
func (r Rule) Text(n notation.Notation) string {
	if r.count == 0 {
		return n.Words("no rule")
	}
	text := r.write(n)
	if len(r.exceptions) > 0 {
		var listed []string
		for _, x := range slices.SortedFunc(slices.Values(r.exceptions), func(x, y piles) int { return slices.Compare(x[:], y[:]) }) {
			listed = append(listed, list(x[:r.count]))
		}
		text += n.Words(", except at ") + strings.Join(listed, ", ")
		if len(r.everyException()) > len(r.exceptions) {
			text += n.Words(" in any order")
		}
	}
	all := power(r.n, r.count)
	switch {
	case r.Found:
		return text + n.Aside(fmt.Sprintf("guessed from piles up to %d, and right on the other %d positions up to %d", r.fitted, all-power(r.fitted, r.count), r.n))
	case r.failures == 0:
		return n.Words("no rule: “") + text + n.Words("” fits, but on so small a table that may be chance; try a larger n")
	}
	return n.Words("no rule: the closest, “") + text + n.Words(fmt.Sprintf("”, fails at %d of %d positions, first at %s", r.failures, all, list(r.failure[:r.count])))
}
