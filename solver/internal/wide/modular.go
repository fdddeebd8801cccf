package wide

import "math/bits"

// GCD is the greatest common divisor, by Stein's binary method.
func GCD(a, b uint64) uint64 {
	if a == 0 || b == 0 {
		return a | b
	}
	twos := bits.TrailingZeros64(a | b)
	for a >>= bits.TrailingZeros64(a); b != 0; {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return a << twos
}

// InvMod returns the inverse of a modulo m > 0, and whether there is one.
func InvMod(a, m uint64) (uint64, bool) {
	// Euclid's cofactors alternate in sign, so only their sizes are kept.
	x, next, negative := uint64(0), uint64(1), true
	g := m
	for a %= m; a != 0; negative = !negative {
		q := g / a
		g, a, x, next = a, g-q*a, next, x+q*next
	}
	if negative && x != 0 {
		x = m - x
	}
	return x, g == 1
}

// A Modulus does arithmetic on the residues from 0 to M − 1. It divides by
// multiplying with a reciprocal (Möller and Granlund, 2011).
type Modulus struct {
	M          uint64
	reciprocal uint64 // of M shifted to fill a word
}

// NewModulus returns the modulus m > 0.
func NewModulus(m uint64) Modulus {
	d := m << bits.LeadingZeros64(m)
	reciprocal, _ := bits.Div64(^d, ^uint64(0), d)
	return Modulus{m, reciprocal}
}

// Add is x + y.
func (m Modulus) Add(x, y uint64) uint64 { return m.Sub(x, m.M-y) }

// Sub is x − y.
func (m Modulus) Sub(x, y uint64) uint64 {
	difference, borrow := bits.Sub64(x, y, 0)
	return difference + m.M&-borrow
}

// Mul is x·y. One of the two need not be reduced.
func (m Modulus) Mul(x, y uint64) uint64 { return m.Reduce(bits.Mul64(x, y)) }

// Reduce is the residue of hi·2^64 + lo, for hi < M.
func (m Modulus) Reduce(hi, lo uint64) uint64 {
	shift := uint(bits.LeadingZeros64(m.M)) & 63
	d := m.M << shift
	hi, lo = hi<<shift|lo>>1>>(63-shift), lo<<shift
	q, fraction := bits.Mul64(m.reciprocal, hi)
	fraction, carry := bits.Add64(fraction, lo, 0)
	q, _ = bits.Add64(q, hi, carry)
	r := lo - (q+1)*d
	_, over := bits.Sub64(fraction, r, 0)
	if r += d & -over; r >= d {
		r -= d
	}
	return r >> shift
}

// Pow is x to the power e.
func (m Modulus) Pow(x, e uint64) uint64 {
	power := 1 % m.M
	for x %= m.M; e > 0; e >>= 1 {
		if e&1 == 1 {
			power = m.Mul(power, x)
		}
		x = m.Mul(x, x)
	}
	return power
}

// Sqrt returns a square root of the residue a, and whether there is one. M must
// be prime. It is Tonelli and Shanks's method, in O(log² M) steps at worst.
func (m Modulus) Sqrt(a uint64) (uint64, bool) {
	if a < 2 {
		return a, true
	}
	twos := bits.TrailingZeros64(m.M - 1)
	odd := (m.M - 1) >> twos
	half := m.Pow(a, odd/2)
	root := m.Mul(half, a)
	excess := m.Mul(root, half) // root² = a·excess, and the order of excess divides 2^twos
	var generator uint64        // of the elements of such orders
	for excess != 1 {
		order := 0
		for x := excess; x != 1; x = m.Mul(x, x) {
			if order++; order == twos {
				return 0, false
			}
		}
		for z := uint64(2); generator == 0; z++ {
			if m.Pow(z, m.M/2) != 1 {
				generator = m.Pow(z, odd)
			}
		}
		step := m.Pow(generator, 1<<(twos-order-1))
		twos, generator = order, m.Mul(step, step)
		root, excess = m.Mul(root, step), m.Mul(excess, generator)
	}
	return root, true
}

// A Montgomery multiplies modulo an odd N, with x held as x·2^64 mod N. A chain
// of its products is quicker than one of a Modulus.
type Montgomery struct {
	N, One  uint64
	inverse uint64
}

// NewMontgomery returns the arithmetic modulo the odd n.
func NewMontgomery(n uint64) Montgomery { return Montgomery{n, -n % n, OddInverse(n)} }

// OddInverse is the inverse of the odd n modulo 2^64.
func OddInverse(n uint64) uint64 {
	inverse := n // right to 3 bits; each of Newton's steps doubles that
	for range 5 {
		inverse *= 2 - n*inverse
	}
	return inverse
}

// From is the form in which x is held.
func (m Montgomery) From(x uint64) uint64 { return MulMod(x, m.One, m.N) }

// Mul is x·y.
func (m Montgomery) Mul(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x, y)
	excess, _ := bits.Mul64(lo*m.inverse, m.N)
	return m.Sub(hi, excess)
}

// Sub is x − y.
func (m Montgomery) Sub(x, y uint64) uint64 {
	difference, borrow := bits.Sub64(x, y, 0)
	return difference + m.N&-borrow
}
