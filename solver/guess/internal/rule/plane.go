package rule

import (
	"context"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
)

// A halfPlane is the lattice points with a·x + b·y ≤ c.
type halfPlane struct{ a, b, c *big.Int }

func newHalfPlane(a, b int, c *big.Int) halfPlane { return halfPlane{integer(a), integer(b), c} }

func (h halfPlane) complement() halfPlane {
	return halfPlane{new(big.Int).Neg(h.a), new(big.Int).Neg(h.b), new(big.Int).Not(h.c)}
}

// height is where the border is at x/2, for b ≠ 0.
func (h halfPlane) height(twiceX *big.Int) *big.Rat {
	above := new(big.Int).Lsh(h.c, 1)
	return new(big.Rat).SetFrac(above.Sub(above, new(big.Int).Mul(h.a, twiceX)), new(big.Int).Lsh(h.b, 1))
}

// A region is a set of lattice points that lines and residues mark out.
type region struct {
	bounds  []halfPlane // a convex polygon that holds it
	cuts    []halfPlane
	modulus int
	// has decides a point by which of the cuts hold it, and by its residues.
	has func(inside []bool, x, y int) bool
}

// count returns the number of points. Between two x at which lines cross, the lines
// lie in one order and bound strips, and a floor sum counts a residue class below a
// line. That is O(lines³·modulus²) floor sums.
func (r region) count(ctx context.Context) (*big.Int, error) {
	// Each line becomes the top or the right side of its half-plane.
	lines := slices.Concat(r.bounds, r.cuts)
	flipped := make([]bool, len(lines))
	var crossings []*big.Int
	for i, h := range lines {
		if flipped[i] = h.b.Sign() < 0 || h.b.Sign() == 0 && h.a.Sign() < 0; flipped[i] {
			lines[i] = h.complement()
		}
		for _, g := range lines[:i] {
			if d := determinant(g.a, g.b, lines[i].a, lines[i].b); d.Sign() != 0 {
				x := new(big.Rat).SetFrac(determinant(g.c, g.b, lines[i].c, lines[i].b), d)
				crossings = append(crossings, new(big.Int).Div(x.Num(), x.Denom()))
			}
		}
	}
	slices.SortFunc(crossings, (*big.Int).Cmp)
	crossings = slices.CompactFunc(crossings, func(x, y *big.Int) bool { return x.Cmp(y) == 0 })

	total, inside := new(big.Int), make([]bool, len(lines))
	for k := 1; k < len(crossings); k++ {
		from, to := new(big.Int).Add(crossings[k-1], integer(1)), crossings[k]
		var sloping []int
		heights := make([]*big.Rat, len(lines))
		for i, h := range lines {
			if inside[i] = !flipped[i]; h.b.Sign() != 0 {
				sloping, heights[i] = append(sloping, i), h.height(new(big.Int).Add(from, to))
			} else if new(big.Int).Mul(h.a, to).Cmp(h.c) > 0 {
				inside[i] = flipped[i]
			}
		}
		slices.SortFunc(sloping, func(i, j int) int { return heights[i].Cmp(heights[j]) })
		for place, i := range sloping[:len(sloping)-1] {
			if inside[i] = flipped[i]; !slices.Contains(inside[:len(r.bounds)], false) {
				r.addStrip(ctx, total, inside[len(r.bounds):], lines[i], lines[sloping[place+1]], from, to)
			}
		}
	}
	return total, ctx.Err()
}

// addStrip counts the region's points above one line and up to another, for x from from to to, unless ctx ends.
func (r region) addStrip(ctx context.Context, total *big.Int, inside []bool, low, high halfPlane, from, to *big.Int) {
	m := integer(r.modulus)
	for first, k := new(big.Int).Set(from), 0; k < r.modulus && first.Cmp(to) <= 0 && ctx.Err() == nil; first, k = first.Add(first, integer(1)), k+1 {
		columns := new(big.Int).Sub(to, first)
		columns.Add(columns.Quo(columns, m), integer(1))
		x := int(new(big.Int).Mod(first, m).Int64())
		for y := range r.modulus {
			if !r.has(inside, x, y) {
				continue
			}
			for i, h := range []halfPlane{high, low} {
				// Σ ⌊((c − a·x)/b − y)/m⌋ over x = first, first + m and so on.
				start := new(big.Int).Mul(h.a, first)
				start.Sub(start.Sub(h.c, start), new(big.Int).Mul(h.b, integer(y)))
				sum, err := arith.FloorSum(ctx, columns, new(big.Int).Mul(h.b, m), new(big.Int).Mul(h.a, integer(-r.modulus)), start)
				if err != nil {
					return
				}
				total.Add(total, sum.Mul(sum, integer(1-2*i)))
			}
		}
	}
}

func determinant(a, b, c, d *big.Int) *big.Int {
	product := new(big.Int).Mul(a, d)
	return product.Sub(product, new(big.Int).Mul(b, c))
}
