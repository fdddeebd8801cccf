package multsum

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// primeSumBits bounds Σ p^k up to n. There are fewer than 1.26·n/ln n primes (Rosser and Schoenfeld, 1962).
func primeSumBits(n uint64, k int) float64 {
	x := float64(n) + 3
	return float64(k+1)*math.Log2(x) + math.Log2(1.26/math.Log(x))
}

// PrimeSums has Σ p^k over the primes up to each quotient of n.
type PrimeSums struct {
	quotients
	sums crt.List // by cell; the even prime has the cell of 1
}

// NewPrimeSums takes O(n^⅔/log n) time for each 240 bits of the sums, for n ≤ MaxGeneralN.
func NewPrimeSums(ctx context.Context, n uint64, k int) (*PrimeSums, error) {
	if bytes := 6 * math.Sqrt(float64(n)) * math.Ceil(primeSumBits(n, k)/lanes.Bits); bytes > maxBytes {
		return nil, fmt.Errorf("k is too large for this n: the sums would take %.0f GB", bytes/1e9)
	}
	return newGrid(n, largeCount(n)).sumPrimes(ctx, k)
}

func (g *grid) sumPrimes(ctx context.Context, k int) (*PrimeSums, error) {
	basis := crt.New(lanes.Bits, primeSumBits(g.n, k))
	meter := work.NewMeter(ctx, "primeSums", g.cost(passes(len(basis.Moduli))))
	defer meter.Close()
	if err := g.start(meter); err != nil {
		return nil, err
	}
	s, x := &PrimeSums{g.quotients, basis.NewList(int(g.mirror))}, &extension{grid: g}
	for first := 0; first < len(basis.Moduli); first += lanes.Width {
		moduli := basis.Moduli[first:min(first+lanes.Width, len(basis.Moduli))]
		rows := s.sums.Rows[first:][:len(moduli)]
		x.setFunction(newEasyFactor(k, 1).periodic(lanes.NewRing(moduli)))
		x.keep = func(part *segment, sums []lanes.Vec) {
			for lane, row := range rows {
				x.ring.Residues(row[part.origin:], sums, lane)
			}
		}
		v, atLimit, err := x.run()
		if err != nil {
			return nil, err
		}
		tails := x.primeTails(v, atLimit)[1:]
		slices.Reverse(tails)
		x.segments = append(x.segments, segment{hi: g.n, origin: g.mirror - g.large, primesBelow: atLimit})
		x.keep(&x.segments[len(x.segments)-1], tails)
		if err := meter.Each(meter.Threads(), len(x.segments), func(_, job int) { x.addBelow(rows, moduli, &x.segments[job], k) }); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// addBelow adds to a segment's cells the sums over the rough primes before it, and over the other primes.
func (x *extension) addBelow(rows [][]uint32, moduli []uint64, s *segment, k int) {
	for lane, row := range rows {
		m := wide.NewModulus(moduli[lane])
		var below [1]uint32
		x.ring.Residues(below[:], []lanes.Vec{s.primesBelow}, lane)
		sum, rest := uint64(below[0]), sieve.WheelPrimes[:]
		for cell, end := s.origin, x.cell(s.hi)+1; cell < end; cell++ {
			for ; len(rest) > 0 && rest[0] <= x.n && x.cell(rest[0]) <= cell; rest = rest[1:] {
				sum = m.Add(sum, m.Pow(rest[0], uint64(k)))
			}
			row[cell] = uint32(trim(uint64(row[cell])+sum, m.M))
		}
	}
}

// At is the sum up to v, which must be 0 or a quotient of n.
func (s *PrimeSums) At(v uint64) (*big.Int, error) {
	switch {
	case v > s.n || v > 0 && s.n/(s.n/v) != v:
		return nil, fmt.Errorf("v must be a quotient %d/i, got %d", s.n, v)
	case v < 2:
		return new(big.Int), nil
	}
	return s.sums.At(int(s.cell(v))), nil
}
