package prelude

import (
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/internal/exact"
)

func TestCheckTriesEachTripleOnceByRisingSum(t *testing.T) {
	const n = 5
	var tried [][]int
	result := CheckThree(n, func(a, b, c int) bool {
		tried = append(tried, []int{a + b + c, a, b, c})
		return max(a, b, c) <= n && min(a, b, c) >= 1
	})
	if !result.OK || !slices.IsSortedFunc(tried, slices.Compare) || len(slices.CompactFunc(tried, slices.Equal)) != n*n*n {
		t.Errorf("%v, after trying %v", result, tried)
	}
}

// A table of Mods often starts with zeros that have met no modulus.
func TestGuessTakesTheModulusFromAnyTerm(t *testing.T) {
	terms := make([]Mod, 20)
	for n := 2; n < len(terms); n++ {
		terms[n] = exact.NewMod(exact.FromInt(n*(n-1)), exact.FromInt(101))
	}
	if got := GuessResidues(terms).At(exact.FromInt(1000)); got != exact.FromInt(999_000%101) {
		t.Errorf("got %v", got)
	}
}
