package sequence

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
)

// A polynomial has its coefficients from the constant up.
type polynomial []*big.Int

func zeros(count int) polynomial {
	p := make(polynomial, count)
	for i := range p {
		p[i] = new(big.Int)
	}
	return p
}

func (p polynomial) at(n *big.Int) *big.Int {
	value := new(big.Int)
	for _, c := range slices.Backward(p) {
		value.Add(value.Mul(value, n), c)
	}
	return value
}

func (p polynomial) equal(q polynomial) bool {
	return slices.EqualFunc(p, q, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
}

// A quasiPolynomial is numerators[n mod period](n) / denominator. The numerators
// have one length.
type quasiPolynomial struct {
	numerators  []polynomial
	denominator *big.Int
}

// interpolate returns the member of s whose terms from index start are given.
func interpolate(ctx context.Context, s shape, start int, terms []*big.Int) (*quasiPolynomial, error) {
	if err := ctx.Err(); err != nil {
		return nil, err // and the terms may have been cut short
	}
	terms = extendShape(s, terms)
	// Newton's form on the points first + k·period, over degree!·period^degree.
	q := &quasiPolynomial{numerators: make([]polynomial, s.period)}
	for i := range s.period {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		differences := make([]*big.Int, s.degree+1)
		for k := range differences {
			differences[k] = new(big.Int).Set(terms[i+k*s.period])
		}
		for k := 1; k <= s.degree; k++ {
			for j := s.degree; j >= k; j-- {
				differences[j].Sub(differences[j], differences[j-1])
			}
		}
		p, scale := polynomial{differences[s.degree]}, big.NewInt(1)
		for k := s.degree - 1; k >= 0; k-- {
			scale.Mul(scale, big.NewInt(int64((k+1)*s.period)))
			p = p.timesLinear(big.NewInt(int64(start + i + k*s.period)))
			p[0].Add(p[0], differences[k].Mul(differences[k], scale))
		}
		q.numerators[((start+i)%s.period+s.period)%s.period], q.denominator = p, scale
	}
	q.denominator = lowestTerms(q.denominator, q.numerators...)
	return q, nil
}

// extendShape returns enough terms of a member of s to interpolate on every residue.
func extendShape(s shape, terms []*big.Int) []*big.Int {
	// The coefficients of (xᵖ − 1)^varying · (x − 1)^rest, which is monic.
	weights := make([]int64, s.unknowns()+1)
	weights[0] = 1
	for k := range s.degree + 1 {
		step := 1
		if k < s.varying {
			step = s.period
		}
		for i := len(weights) - 1; i >= step; i-- {
			weights[i] -= weights[i-step]
		}
	}
	terms = slices.Clip(terms)
	for n := len(terms); n < s.period*(s.degree+1); n++ {
		next, product := new(big.Int), new(big.Int)
		for i, weight := range weights[1:] {
			if weight != 0 {
				next.Sub(next, product.Mul(product.SetInt64(weight), terms[n-1-i]))
			}
		}
		terms = append(terms, next)
	}
	return terms
}

// timesLinear returns p·(n − root).
func (p polynomial) timesLinear(root *big.Int) polynomial {
	product := append(polynomial{new(big.Int)}, p.clone()...)
	for i, c := range p {
		product[i].Sub(product[i], new(big.Int).Mul(c, root))
	}
	return product
}

func (p polynomial) clone() polynomial {
	q := make(polynomial, len(p))
	for i, c := range p {
		q[i] = new(big.Int).Set(c)
	}
	return q
}

// lowestTerms divides the numerators, in place, by what they share with the
// denominator, and returns the new denominator.
func lowestTerms(denominator *big.Int, numerators ...polynomial) *big.Int {
	common := new(big.Int).Set(denominator)
	for _, p := range numerators {
		for _, c := range p {
			common.GCD(nil, nil, common, c)
		}
	}
	for _, p := range numerators {
		for _, c := range p {
			c.Quo(c, common)
		}
	}
	return common.Quo(denominator, common)
}

func (q *quasiPolynomial) degree() int { return len(q.numerators[0]) - 1 }

func (q *quasiPolynomial) numeratorAt(n *big.Int) *big.Int {
	class := new(big.Int).Mod(n, big.NewInt(int64(len(q.numerators))))
	return q.numerators[class.Int64()].at(n)
}

func (q *quasiPolynomial) at(_ context.Context, n *big.Int) (*big.Int, error) {
	if n.BitLen()*q.degree() > maxBits {
		return nil, errTooLarge
	}
	value := q.numeratorAt(n)
	return value.Quo(value, q.denominator), nil
}

func (q *quasiPolynomial) atMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	period := new(big.Int).Mul(m, q.denominator)
	value, err := q.at(ctx, new(big.Int).Mod(n, period.Mul(period, integer(len(q.numerators)))))
	return reduce(value, m), err
}

func (q *quasiPolynomial) explains(ctx context.Context, terms []*big.Int, start int) bool {
	var n, scaled big.Int
	for i, term := range terms {
		if ctx.Err() != nil || q.numeratorAt(n.SetInt64(int64(start+i))).Cmp(scaled.Mul(term, q.denominator)) != 0 {
			return false
		}
	}
	return true
}

// line reports whether q is ⌊(rise·n + offset)/run⌋, where run is its period.
func (q *quasiPolynomial) line() (rise, offset *big.Int, ok bool) {
	run := integer(len(q.numerators))
	if q.degree() != 1 || isOne(run) || q.denominator.Cmp(run) != 0 {
		return nil, nil, false
	}
	rise = q.numerators[0][1]
	low, high := q.numerators[0][0], q.numerators[0][0]
	for _, p := range q.numerators {
		if p[1].Cmp(rise) != 0 {
			return nil, nil, false
		}
		low, high = slices.MinFunc([]*big.Int{low, p[0]}, (*big.Int).Cmp), slices.MaxFunc([]*big.Int{high, p[0]}, (*big.Int).Cmp)
	}
	return rise, high, new(big.Int).Sub(high, low).Cmp(run) < 0
}

func (q *quasiPolynomial) bits() float64 {
	if rise, offset, ok := q.line(); ok {
		return bitsOf(rise, offset, q.denominator)
	}
	bits := bitsOf(q.denominator)
	for k := range q.degree() + 1 {
		for class, p := range q.numerators {
			if class == 0 || p[k].Cmp(q.numerators[0][k]) != 0 {
				bits += bitsOf(p[k])
			}
		}
	}
	return bits + float64(len(q.numerators)-1)
}

// export returns q in the form that the counting engine takes.
func (q *quasiPolynomial) export() arith.QuasiPolynomial {
	p := arith.QuasiPolynomial{Denominator: new(big.Int).Set(q.denominator)}
	for _, numerator := range q.numerators {
		p.Numerators = append(p.Numerators, numerator.clone())
	}
	return p
}

// Interpolate returns the quasi-polynomial of a period and degree that has the
// given period·(degree + 1) values from n = 0 on.
func Interpolate(ctx context.Context, period, degree int, values []*big.Int) (arith.QuasiPolynomial, error) {
	q, err := interpolate(ctx, shape{period, degree, degree + 1}, 0, values)
	if err != nil {
		return arith.QuasiPolynomial{}, err
	}
	return q.export(), nil
}

func (q *quasiPolynomial) kind() string {
	if len(q.numerators) == 1 {
		return fmt.Sprintf("a polynomial of degree %d", q.degree())
	}
	return fmt.Sprintf("a quasi-polynomial of degree %d and period %d", q.degree(), len(q.numerators))
}
