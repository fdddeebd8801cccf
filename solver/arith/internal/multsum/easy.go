package multsum

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// An easyFactor is χ(i)·i^degree, where χ is the Kronecker symbol (character/i); or
// it is μ. An easy function is the convolution of up to two, as d, σ and φ are.
type easyFactor struct {
	degree    int
	character int64  // 0 for μ
	signs     []int8 // one period of χ
}

func newEasyFactor(degree int, character int64) easyFactor {
	period := max(character, -character)
	signs := make([]int8, period)
	for r := range period {
		if odd := r + period*(1-r%2); odd%2 == 1 {
			signs[r] = int8(big.Jacobi(big.NewInt(character), big.NewInt(odd)))
		}
	}
	return easyFactor{degree, character, signs}
}

func (f easyFactor) isMobius() bool { return f.character == 0 }

// sign is χ(i), or μ at a prime.
func (f *easyFactor) sign(i uint64) int8 {
	switch f.character {
	case 0:
		return -1
	case 1:
		return 1
	}
	return f.signs[i%uint64(len(f.signs))]
}

func (f easyFactor) equals(g easyFactor) bool {
	return f.degree == g.degree && f.character == g.character
}

// at is the value at i. It is not for μ.
func (f *easyFactor) at(m wide.Modulus, i uint64) uint64 {
	value := min(1, m.M-1)
	for range f.degree {
		value = mul(m, value, i)
	}
	switch f.sign(i) {
	case 0:
		return 0
	case 1:
		return value
	}
	return m.Sub(0, value)
}

// periodic is not for μ.
func (f easyFactor) periodic(r *lanes.Ring) *periodic {
	return newPeriodic(r, uint64(len(f.signs)), f.degree, func(_ int, m, residue uint64, degree int) uint64 {
		if degree < f.degree {
			return 0
		}
		return m + uint64(f.sign(residue))
	})
}

// easyRule is the rule that the convolution of the factors follows at primes.
func easyRule(factors []easyFactor, c *classes, modulus *big.Int) *rule {
	r := &rule{classes: c, denominator: big.NewInt(1), modulus: modulus}
	terms := 1
	for _, f := range factors {
		terms = max(terms, f.degree+1)
	}
	for _, residue := range c.residues {
		polynomial := newPolynomial(terms)
		for _, f := range factors {
			polynomial[f.degree].Add(polynomial[f.degree], big.NewInt(int64(f.sign(residue))))
		}
		r.polynomials = append(r.polynomials, polynomial)
	}
	return r
}

// findEasy looks for an easy function that agrees with f at the primes that the
// rule was fitted to. It goes by values, since several polynomials may give the same
// function modulo a composite number.
func (s *samples) findEasy() ([]easyFactor, bool) {
	var factors []easyFactor
	period := int64(s.rule.classes.modulus)
	for degree := range s.rule.polynomials[0] {
		for character := -period; character <= period; character++ {
			if character != 0 && character&3 <= 1 && period%character == 0 {
				factors = append(factors, newEasyFactor(degree, character))
			}
		}
	}
	candidates := [][]easyFactor{{}}
	for _, f := range factors {
		candidates = append(candidates, []easyFactor{f})
	}
	for i, f := range factors {
		for _, other := range factors[:i+1] {
			candidates = append(candidates, []easyFactor{f, other})
		}
	}
	candidates = append(candidates, []easyFactor{{}}, []easyFactor{{}, {}})
	for _, f := range factors {
		candidates = append(candidates, []easyFactor{f, {}})
	}
	i := slices.IndexFunc(candidates, func(factors []easyFactor) bool {
		return s.firstMisfit(easyRule(factors, s.rule.classes, s.modulus), anyClass) == nil
	})
	if i < 0 {
		return nil, false
	}
	return candidates[i], true
}
