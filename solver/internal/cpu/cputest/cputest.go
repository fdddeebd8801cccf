// Package cputest runs tests on each set of kernels that the processor has.
package cputest

import (
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/cpu"
)

// EachPath runs a test on the portable kernels, and on the vector ones if there are any.
func EachPath(t *testing.T, test func(t *testing.T)) {
	if cpu.AVX2 {
		t.Run("avx2", test)
		defer func() { cpu.AVX2 = true }()
	}
	cpu.AVX2 = false
	t.Run("portable", test)
}
