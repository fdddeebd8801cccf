package sieve

import (
	"iter"

	"github.com/bezout-lab/bezout/solver/arith/internal/wide"
)

// Primes yields the primes up to n in order, by a segmented sieve of
// Eratosthenes on the odd numbers. It takes O(n log log n) time and O(√n) memory.
func Primes(n uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if n < 2 || !yield(2) {
			return
		}
		type striker struct{ step, next uint64 } // odd numbers go by their halves
		var strikers []striker
		for p := range Primes(wide.Sqrt(n)) {
			if p > 2 {
				strikers = append(strikers, striker{p, p * p / 2})
			}
		}
		end := (n + 1) / 2
		buffer := make([]bool, min(end, max(1<<15, wide.Sqrt(n))))
		for lo := uint64(1); lo < end; lo += uint64(len(buffer)) {
			composite := buffer[:min(uint64(len(buffer)), end-lo)]
			clear(composite)
			for i := range strikers {
				s := &strikers[i]
				j, step := s.next-lo, s.step
				for ; j < uint64(len(composite)); j += step {
					composite[j] = true
				}
				s.next = lo + j
			}
			for j, c := range composite {
				if !c && !yield(2*(lo+uint64(j))+1) {
					return
				}
			}
		}
	}
}
