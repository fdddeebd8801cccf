package work

import (
	"fmt"
	"math"
)

// AtMost returns an error if the named argument is past the limit, which is a power of ten.
func AtMost(name string, n, limit uint64) error {
	if n > limit {
		return fmt.Errorf("%s must be at most 1e%.0f, got %d", name, math.Log10(float64(limit)), n)
	}
	return nil
}
