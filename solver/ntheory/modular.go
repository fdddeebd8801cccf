package ntheory

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// MulMod returns a·b modulo m > 0, from 0 to m − 1.
func MulMod(a, b, m *big.Int) (*big.Int, error) {
	if err := positive("m", m); err != nil {
		return nil, err
	}
	return mulMod(new(big.Int).Mod(a, m), new(big.Int).Mod(b, m), m), nil
}

// mulMod sets z to z·x modulo m.
func mulMod(z, x, m *big.Int) *big.Int { return z.Mod(z.Mul(z, x), m) }

// InvMod returns the x from 0 to m − 1 with a·x ≡ 1 modulo m > 0. It is an error
// if a and m have a common factor. It costs a gcd.
func InvMod(a, m *big.Int) (*big.Int, error) {
	if err := positive("m", m); err != nil {
		return nil, err
	}
	x := new(big.Int)
	if g := new(big.Int).GCD(x, nil, new(big.Int).Mod(a, m), m); g.Cmp(one) != 0 {
		return nil, fmt.Errorf("a = %s has no inverse modulo %s: both are multiples of %s", brief(a), brief(m), brief(g))
	}
	return x.Mod(x, m), nil
}

// PowMod returns x to the power n modulo m > 0, from 0 to m − 1. A negative n
// takes the inverse of x. It costs up to two products for each bit of n.
func PowMod(ctx context.Context, x, n, m *big.Int) (*big.Int, error) {
	if err := positive("m", m); err != nil {
		return nil, err
	}
	base := new(big.Int).Mod(x, m)
	if n.Sign() < 0 && base.ModInverse(base, m) == nil {
		return nil, fmt.Errorf("%s has no inverse modulo %s", brief(x), brief(m))
	}
	meter := work.NewMeter(ctx, "powmod", float64(n.BitLen())*factor.ProductCost(m))
	defer meter.Close()
	z := factor.PowMod(meter, base, new(big.Int).Abs(n), m)
	if err := meter.Err(); err != nil {
		return nil, err
	}
	return z, nil
}

// CRT returns the least x ≥ 0 with x ≡ residues[i] modulo moduli[i] for every i,
// or −1 if there is none. The moduli must be positive, and need not be coprime.
// It costs a gcd for each.
func CRT(ctx context.Context, residues, moduli []*big.Int) (*big.Int, error) {
	if len(residues) != len(moduli) {
		return nil, fmt.Errorf("residues and moduli must have the same length, got %d and %d", len(residues), len(moduli))
	}
	for i, m := range moduli {
		if positive("", m) != nil {
			return nil, positive(fmt.Sprintf("moduli[%d]", i), m)
		}
	}
	c := newCongruence()
	for i, m := range moduli {
		if !c.join(residues[i], m) {
			return big.NewInt(-1), nil
		}
		if c.modulus.BitLen() > MaxBits {
			return nil, errTooLarge
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return c.residue, nil
}

// A congruence is the numbers that have a residue, which is the least from 0 up.
type congruence struct{ residue, modulus *big.Int }

func newCongruence() congruence { return congruence{new(big.Int), big.NewInt(1)} }

// join keeps those that are also r modulo m, and reports whether there are any.
func (c congruence) join(r, m *big.Int) bool {
	var g, inverse, steps, rest big.Int
	g.GCD(&inverse, nil, new(big.Int).Mod(c.modulus, m), m)
	if steps.Sub(r, c.residue).Mod(&steps, m).QuoRem(&steps, &g, &rest); rest.Sign() != 0 {
		return false
	}
	growth := rest.Quo(m, &g)
	c.residue.Add(c.residue, steps.Mul(mulMod(&steps, &inverse, growth), c.modulus))
	c.modulus.Mul(c.modulus, growth)
	return true
}

// SqrtMod returns the least x ≥ 0 with x² ≡ a modulo the prime p, or −1 if there
// is none. It costs a few modular powers.
func SqrtMod(ctx context.Context, a, p *big.Int) (*big.Int, error) {
	if err := short("p", p); err != nil {
		return nil, err
	}
	if prime, err := factor.IsPrime(ctx, p); !prime {
		return nil, cmp.Or(err, fmt.Errorf("p must be prime, got %s", brief(p)))
	}
	if p.IsUint64() {
		m := wide.NewModulus(p.Uint64())
		if root, ok := m.Sqrt(wide.Residue(a, m.M)); ok {
			return fromWord(min(root, m.M-root)), nil
		}
		return big.NewInt(-1), nil
	}
	a = new(big.Int).Mod(a, p)
	if symbol := big.Jacobi(a, p); symbol <= 0 {
		return big.NewInt(int64(symbol)), nil
	}
	meter := work.NewMeter(ctx, "sqrtmod", 2*float64(p.BitLen())*factor.ProductCost(p))
	defer meter.Close()
	root := largeSqrt(meter, a, p)
	if err := meter.Err(); err != nil {
		return nil, err
	}
	if other := new(big.Int).Sub(p, root); other.Cmp(root) < 0 {
		return other, nil
	}
	return root, nil
}

// largeSqrt is a root of the square a ≠ 0. For p ≡ 1 modulo 4 it is Müller's form
// of Cipolla's method (2004). big.Int's ModSqrt cannot be stopped, and is slow
// where a high power of 2 divides p − 1.
func largeSqrt(meter *work.Meter, a, p *big.Int) *big.Int {
	quarter := new(big.Int).Rsh(p, 2)
	if p.Bit(1) == 1 {
		return factor.PowMod(meter, a, quarter.Add(quarter, one), p)
	}
	for t := big.NewInt(1); ; t.Add(t, one) {
		scaled := mulMod(power(t, 2), a, p)
		if big.Jacobi(new(big.Int).Sub(scaled, big.NewInt(4)), p) == -1 {
			v, _ := factor.Lucas(meter, scaled.Sub(scaled, big.NewInt(2)), quarter, p)
			return mulMod(v, t.ModInverse(t, p), p)
		}
	}
}
