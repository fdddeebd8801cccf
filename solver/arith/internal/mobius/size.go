package mobius

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// MaxN is the largest N for a Stream. It keeps the lists' n below 2^31, and each
// job's sum for one k, in which the signs of μ′ cancel, below 2^63.
var MaxN = new(big.Int).Exp(big.NewInt(10), big.NewInt(21), nil)

// A size is an N up to MaxN. Only its first few quotients pass 64 bits.
type size struct{ hi, lo uint64 }

func sizeOf(n *big.Int) size {
	hi, lo := new(big.Int).QuoRem(n, new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	return size{hi.Uint64(), lo.Uint64()}
}

// quotient is N/d.
func (n size) quotient(d uint64) size {
	if n.hi < d {
		return size{0, n.over(d)}
	}
	lo, _ := bits.Div64(n.hi%d, n.lo, d)
	return size{n.hi / d, lo}
}

// over is N/d, or the largest uint64 if that is less or d is 0.
func (n size) over(d uint64) uint64 {
	if n.hi >= d {
		return math.MaxUint64
	}
	q, _ := bits.Div64(n.hi, n.lo, d)
	return q
}

// split returns N/d, which must fit, and the remainder.
func (n size) split(d uint64) (q, r uint64) { return bits.Div64(n.hi, n.lo, d) }

// count is C(N) modulo 2^64.
func (n size) count() int64 {
	if n.hi == 0 {
		return sieve.Count(n.lo)
	}
	turns, rest := n.split(sieve.Primorial)
	return int64(turns)*sieve.Count(sieve.Primorial) + sieve.Count(rest)
}

func (n size) sqrt() uint64 {
	if n.hi == 0 {
		return wide.Sqrt(n.lo)
	}
	root := uint64(math.Sqrt(n.float())) + 1
	for n.over(root) < root {
		root--
	}
	return root
}

// cbrt is the cube root, less up to 8 if N passes 64 bits.
func (n size) cbrt() uint64 {
	if n.hi == 0 {
		return wide.Cbrt(n.lo)
	}
	return 8 * wide.Cbrt(n.over(512))
}

func (n size) float() float64 { return float64(n.hi)*(1<<64) + float64(n.lo) }
