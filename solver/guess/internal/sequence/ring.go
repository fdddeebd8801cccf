package sequence

import (
	"context"
	"math/big"
	"slices"
)

// maxRingOrder bounds a recurrence modulo a number that is composite or large.
const maxRingOrder = 64

// ringRecurrence returns the coefficients of the shortest linear recurrence that
// gives the later terms, for any modulus, or nil. It adds shifts of the terms to a
// lattice until that holds the terms themselves, in O(order³) multiplications.
func (s sample) ringRecurrence(ctx context.Context) []*big.Int {
	most := min((len(s.terms)-1)/2, maxRingOrder)
	rows := min(len(s.terms)-most, 2*maxRingOrder)
	// shifted has the terms, and then says which shift it is.
	shifted := func(k int) polynomial {
		v := slices.Concat(polynomial(s.terms[len(s.terms)-rows-k:][:rows]).clone(), zeros(most))
		if k > 0 {
			v[rows+k-1].SetInt64(-1)
		}
		return v
	}
	l := lattice{s.modulus, make([]polynomial, rows)}
	for i := range l.basis {
		l.basis[i] = zeros(rows + most)
		l.basis[i][i].Set(s.modulus)
	}
	for order := 1; order <= most && ctx.Err() == nil; order++ {
		l.add(shifted(order))
		if rest := l.remove(shifted(0)); rest != nil {
			return rest[:order]
		}
	}
	return nil
}

// A lattice holds the multiples of a modulus, and has a triangular basis, as in
// Hermite's normal form. Its vectors carry further entries along.
type lattice struct {
	modulus *big.Int
	basis   []polynomial
}

// combine returns a·u + b·v, reduced.
func (l lattice) combine(a *big.Int, u polynomial, b *big.Int, v polynomial) polynomial {
	sum, product := zeros(len(u)), new(big.Int)
	for i, z := range sum {
		z.Mod(z.Add(z.Mul(a, u[i]), product.Mul(b, v[i])), l.modulus)
	}
	return sum
}

func (l lattice) add(v polynomial) {
	for i, b := range l.basis {
		if !isZero(v[i]) {
			var g, x, y, p, q big.Int
			g.GCD(&x, &y, b[i], v[i])
			l.basis[i], v = l.combine(&x, b, &y, v), l.combine(p.Quo(b[i], &g), v, q.Neg(q.Quo(v[i], &g)), b)
		}
	}
}

// remove subtracts basis vectors from v until only its further entries are left,
// and returns those. It is nil if v is not in the lattice.
func (l lattice) remove(v polynomial) polynomial {
	for i, b := range l.basis {
		times, rest := new(big.Int).QuoRem(v[i], b[i], new(big.Int))
		if !isZero(rest) {
			return nil
		} else if !isZero(times) {
			v = l.combine(integer(1), v, times.Neg(times), b)
		}
	}
	return v[len(l.basis):]
}
