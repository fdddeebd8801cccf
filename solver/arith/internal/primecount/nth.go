package primecount

import (
	"context"
	"math"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// Nth returns the k-th prime, for k ≥ 1. It counts the primes up to an estimate,
// which is off by less than its own root, and sieves from there.
func Nth(ctx context.Context, k uint64) (uint64, error) { return nthFrom(ctx, k, estimate(k)) }

func nthFrom(ctx context.Context, k, x uint64) (uint64, error) {
	total, err := Total(ctx, "nthPrime", x, Count)
	if err != nil {
		return 0, err
	}
	var bitmap sieve.Bitmap
	for count := total.Uint64(); ; {
		// The window reaches a little past where the prime is likely to be.
		span := uint64(1.02*math.Log(float64(x+3))*float64(max(count, k)-min(count, k))) + 1000
		after, last := x, x+span
		if count >= k {
			after, last = x-min(x, span), x
		}
		bitmap.Sieve(after, last, func(yield func(uint64) bool) {
			for p := range sieve.Primes(wide.Sqrt(last)) {
				if ctx.Err() != nil || !yield(p) {
					return
				}
			}
		})
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if count >= k {
			for range bitmap.Primes(after, last) {
				count--
			}
		}
		if x = after; count < k {
			for p := range bitmap.Primes(after, last) {
				if count++; count == k {
					return p, nil
				}
			}
			x = last
		}
	}
}

// li is the logarithmic integral of x > 1, given ln x: γ + ln ln x + Σ (ln x)^i/(i·i!).
func li(log float64) float64 {
	sum := 0.5772156649015329 + math.Log(log)
	for i, term := 1.0, log; i < 2*log+40; i, term = i+1, term*log/(i+1) {
		sum += term / i
	}
	return sum
}

// estimate solves R(x) = k by Newton's method, where R is Riemann's approximation
// to π. Its first terms are enough: li(x) − li(√x)/2 − li(∛x)/3.
func estimate(k uint64) uint64 {
	if k < 100 {
		return 5 * k
	}
	x := float64(k) * math.Log(float64(k))
	for range 8 {
		log := math.Log(x)
		x -= (li(log) - li(log/2)/2 - li(log/3)/3 - float64(k)) * log
	}
	return uint64(x)
}
