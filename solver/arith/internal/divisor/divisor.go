// Package divisor counts the lattice points under a hyperbola, which is the sum of
// the number of divisors, in O(n^⅓ log n) time and almost no memory.
//
// The sum is 2·Σ ⌊n/y⌋ − ⌊√n⌋², over y ≤ √n. The points above the hyperbola xy = n are
// a convex set, and its hull has few edges where the curve is nearly straight. A walk
// along the hull finds each slope in the Stern–Brocot tree, near the last, and counts
// the points beside each edge at once (Vinogradov's method; see Sladkey, 2012).
package divisor

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// Estimates in cycles.
const (
	divisionCost = 8
	octaveCost   = 50 // over n^⅓, for walking from y to y/2
)

// Sum returns Σ d(i) over i ≤ n, for 0 ≤ n ≤ 10^24.
func Sum(ctx context.Context, n *big.Int) (*big.Int, error) {
	size, _ := n.Float64()
	// Below this y, the edges are so short that dividing is quicker.
	return sumFrom(ctx, n, uint64(6*math.Cbrt(size))+1)
}

func sumFrom(ctx context.Context, n *big.Int, walkFrom uint64) (*big.Int, error) {
	size, _ := n.Float64()
	root := new(big.Int).Sqrt(n).Uint64()
	h := hyperbola{new(big.Int).Rsh(n, 64).Uint64(), new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64)).Uint64()}
	walkFrom = min(walkFrom, root)
	cost := func(y uint64) float64 { // of the rows up to y
		return divisionCost*float64(min(y, walkFrom)) + octaveCost*math.Cbrt(size)*math.Log2(float64(max(y, walkFrom)+1)/float64(walkFrom+1))
	}
	const jobCost = 3e6
	cuts := []uint64{0}
	for y := uint64(0); y < root; cuts = append(cuts, y) {
		if y < walkFrom {
			y = min(walkFrom, y+jobCost/divisionCost)
		} else {
			y = min(root, y+1+uint64(float64(y)*min(1, jobCost/octaveCost/math.Cbrt(size))))
		}
	}
	m := work.NewMeter(ctx, "sigmaSum", cost(root))
	defer m.Close()
	var mu sync.Mutex
	var total wide.Sum
	err := m.Each(m.Threads(), len(cuts)-1, func(_, job int) {
		rows := h.walk
		if cuts[job] < walkFrom {
			rows = h.divide
		}
		sum := rows(cuts[job], cuts[job+1])
		m.Add(cost(cuts[job+1]) - cost(cuts[job]))
		mu.Lock()
		defer mu.Unlock()
		total = total.Add(sum)
	})
	if err != nil {
		return nil, err
	}
	return total.Times(2).PlusScaled(root, -int64(root)).Big(), nil
}

// A hyperbola is n, in two words.
type hyperbola struct{ hi, lo uint64 }

// divide is Σ ⌊n/y⌋ over after < y ≤ last.
func (h hyperbola) divide(after, last uint64) (sum wide.Sum) {
	y := after + 1
	for ; y <= min(last, h.hi); y++ { // the quotient has two words
		low, _ := bits.Div64(h.hi%y, h.lo, y)
		sum = sum.Add(wide.Sum{}.PlusUnsigned(h.hi/y, 1<<63).Times(2)).PlusUnsigned(low, 1)
	}
	for ; y <= last; y++ {
		quotient, _ := bits.Div64(h.hi, h.lo, y)
		sum = sum.PlusUnsigned(quotient, 1)
	}
	return sum
}

// A step goes dx to the right and dy down.
type step struct{ dx, dy int64 }

// walk is divide by the hull, for after ≥ n^⅓ and last ≤ √n.
//
// The point (x, y) is always the first above the curve in its row, and excess is
// xy − n − 1, which is small, so products may wrap around on the way to it. The stack holds neighbours in the Stern–Brocot tree,
// with the steepest on top.
func (h hyperbola) walk(after, last uint64) wide.Sum {
	quotient, rest := bits.Div64(h.hi, h.lo, last)
	x, y, excess, floor := int64(quotient+1), int64(last), int64(last-rest-1), int64(after)
	// moved is the excess after a step, or negative if that leaves the rows.
	moved := func(s step) int64 { return (excess + s.dx*(y-s.dy) - s.dy*x) | (y-s.dy-floor)>>63 }
	stack := append(make([]step, 0, 256), step{1, 0})
	s := step{0, 1}
	var sum wide.Sum
	for {
		for next := moved(s); next >= 0; next = moved(s) {
			// The rows from y down to y − dy + 1, as far as the edge.
			sum = sum.PlusUnsigned(uint64(x-1), uint64(s.dy)).Plus((s.dx + 1) * (s.dy - 1) >> 1)
			x, y, excess = x+s.dx, y-s.dy, next
		}
		if y == floor {
			return sum
		}
		// s is too steep now. Find the steepest neighbour that is not, and search between them.
		flat := stack[len(stack)-1]
		for moved(flat) < 0 {
			stack = stack[:len(stack)-1]
			s, flat = flat, stack[len(stack)-1]
		}
		if flat.dy == 0 { // the tree is a long chain here, so go straight to the next row's first point
			dx := (x - excess + y - 2) / (y - 1)
			s, flat = step{dx - 1, 1}, step{dx, 1}
			stack = append(stack, flat)
		}
		for {
			mediant := step{s.dx + flat.dx, s.dy + flat.dy}
			if moved(mediant) >= 0 {
				stack, flat = append(stack, mediant), mediant
			} else if y-mediant.dy < floor || flat.dx*(y-mediant.dy)-flat.dy*(x+mediant.dx) <= 0 {
				break // adding flat can only lead further below the curve
			} else {
				s = mediant
			}
		}
		s, stack = flat, stack[:len(stack)-1]
	}
}
