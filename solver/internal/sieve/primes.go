package sieve

import (
	"iter"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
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
		end := n/2 + n%2
		buffer := make([]byte, (min(end, max(1<<15, wide.Sqrt(n)))+63)&^63)
		for lo := uint64(1); lo < end; lo += uint64(len(buffer)) {
			clear(buffer)
			for i := range strikers {
				s := &strikers[i]
				j, step := s.next-lo, s.step
				for ; j < uint64(len(buffer)); j += step {
					buffer[j] = 1
				}
				s.next = lo + j
			}
			for j := 0; j < len(buffer); j += 64 {
				for mask := ^pack((*[64]byte)(buffer[j:])); mask != 0; mask &= mask - 1 {
					half := lo + uint64(j+bits.TrailingZeros64(mask))
					if half >= end || !yield(2*half+1) {
						return
					}
				}
			}
		}
	}
}

// pack makes bits of bytes that are 0 or 1, which spares a branch for each.
func pack(flags *[64]byte) (mask uint64) {
	for i := range 8 {
		mask |= word(flags, i) * 0x0102040810204080 >> 56 << (8 * i)
	}
	return mask
}
