package pages

import (
	"slices"
	"testing"
)

func TestMakeGivesZeros(t *testing.T) {
	for _, n := range []int{0, 1, smallest/4 - 1, smallest / 4, 9<<20 + 1} {
		if table := Make[int32](n); !slices.Equal(table, make([]int32, n)) {
			t.Errorf("a table of %d has length %d, or is not all zeros", n, len(table))
		}
	}
}
