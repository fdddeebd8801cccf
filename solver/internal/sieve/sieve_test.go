package sieve

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/cpu/cputest"
)

func isRough(n uint64) bool {
	return !slices.ContainsFunc(WheelPrimes[:], func(p uint64) bool { return n%p == 0 })
}

// plainMobius is μ′ on [lo, hi), by dividing out every prime up to the root.
func plainMobius(lo, hi uint64) []int64 {
	mu, rest := make([]int64, hi-lo), make([]uint64, hi-lo)
	for i := range mu {
		if rest[i] = lo + uint64(i); isRough(rest[i]) {
			mu[i] = 1
		}
	}
	for p := range Primes(hi) {
		if p*p > hi {
			break
		}
		for n := max(p, (lo+p-1)/p*p); n < hi; n += p {
			mu[n-lo], rest[n-lo] = -mu[n-lo], rest[n-lo]/p
			if rest[n-lo]%p == 0 {
				mu[n-lo] = 0
			}
		}
	}
	for i := range mu {
		if rest[i] > 1 {
			mu[i] = -mu[i]
		}
	}
	return mu
}

func TestSegmentsMatchTrialDivision(t *testing.T) {
	// Each range is checked in its last cells, which the most rounds precede.
	ranges := []struct{ first, end, checked uint64 }{
		{0, 1, 1}, {0, 2, 2}, {1, 3, 2}, {0, 20, 20}, {3, 300, 297},
		{0, segmentCells + blockCells + 1, segmentCells + blockCells + 1},
		{1e6 - 1, 1e6 + 2*segmentCells, 600},
		{1e8 + 7, 1e8 + 11*segmentCells, 600}, // the tail is longer than a segment
		{1e10, 1e10 + 300, 300},
	}
	for _, r := range ranges {
		lo := (r.end - r.checked) * CellSpan
		want := plainMobius(lo, r.end*CellSpan)
		cputest.EachPath(t, func(t *testing.T) {
			got, sum := make([]int64, len(want)), int64(0)
			for s := range New(r.end).Segments(r.first, r.end) {
				for n, mu := range s.Mobius(s.Bounds()) {
					if n >= lo {
						got[n-lo] = mu
						if s.Sum(n) != sum+mu {
							t.Fatalf("cells %v: Sum(%d) = %d, want %d", r, n, s.Sum(n), sum+mu)
						}
					}
					sum += mu
				}
				if s.Total != sum {
					t.Fatalf("cells %v: Total = %d, want %d", r, s.Total, sum)
				}
			}
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("cells %v: μ′(%d) = %d, want %d", r, lo+uint64(i), got[i], want[i])
				}
			}
		})
	}
}

func TestCountAndRough(t *testing.T) {
	var rough []uint64
	for n := range uint64(2*periodCells*CellSpan + 500) {
		if isRough(n) {
			rough = append(rough, n)
		}
		if Count(n) != int64(len(rough)) {
			t.Fatalf("Count(%d) = %d, want %d", n, Count(n), len(rough))
		}
	}
	for after := range uint64(500) {
		for last := after; last < 750; last += 7 {
			if got, want := slices.Collect(Rough(after, last)), rough[Count(after):Count(last)]; !slices.Equal(got, want) {
				t.Fatalf("Rough(%d, %d) = %v, want %v", after, last, got, want)
			}
		}
	}
}

func TestPrimes(t *testing.T) {
	var want []uint64
	for n := range uint64(1<<16 + 50) {
		if new(big.Int).SetUint64(n).ProbablyPrime(0) {
			want = append(want, n)
		}
		if n < 300 || n > 1<<16-5 {
			if got := slices.Collect(Primes(n)); !slices.Equal(got, want) {
				t.Fatalf("Primes(%d) has %d primes, want %d", n, len(got), len(want))
			}
		}
	}
}

func TestClassifyMatchesItsDefinition(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		for threshold := uint8(1); threshold < 40; threshold++ {
			cells, logs, p := make([]Cell, 5), make([]byte, 5*cellBytes), patternsAt(random.Uint64N(1e9))
			want := make([]Cell, len(cells))
			for i := range logs {
				logs[i] = uint8(random.IntN(40) | random.IntN(2)*squareFlag)
				total := logs[i]
				for _, pattern := range p {
					total += pattern[i]
				}
				switch {
				case total >= squareFlag:
				case (total%2 == 1) != (total < threshold):
					want[i/64].Minus |= 1 << (i % 64)
				default:
					want[i/64].Plus |= 1 << (i % 64)
				}
			}
			classify(cells, logs, p, threshold)
			if !slices.Equal(cells, want) || slices.Max(logs) != 0 {
				t.Fatalf("threshold %d: got %x, want %x; bytes left up to %d", threshold, cells, want, slices.Max(logs))
			}
		}
	})
}

func BenchmarkSieve(b *testing.B) {
	const first, end = 5e5, 6e5 // the middle of H(1e13)'s range
	s := New(end)
	for b.Loop() {
		for range s.Segments(first, end) {
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*(end-first)*cellBytes), "ns/byte")
}

// The limit of striking is a few small primes, whose long loops never leave the
// first-level cache.
func BenchmarkStrike(b *testing.B) {
	bench := func(name string, from, to uint32, cells uint64) {
		b.Run(name, func(b *testing.B) {
			s := New(1e6)
			s.start(0, 1e6)
			strikers, end, hits := s.strikers[s.strikersBelow(from):s.strikersBelow(to)], cells*cellBytes, 0.0
			for i, k := range strikers {
				hits += 8 * float64(end) / float64(k.step)
				strikers[i].next = 0
			}
			for b.Loop() {
				strike(s.logs, strikers, end)
				for i := range strikers {
					strikers[i].next -= uint32(end)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/hits, "ns/hit")
		})
	}
	bench("block", 0, blockPrimeLimit, blockCells)
	bench("segment", blockPrimeLimit, segmentPrimeLimit, segmentCells)
	bench("limit", 128, 160, blockCells)
}
