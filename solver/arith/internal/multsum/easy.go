package multsum

import (
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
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
func (f easyFactor) sign(i uint64) int8 {
	switch f.character {
	case 0:
		return -1
	case 1:
		return 1
	}
	return f.signs[i%uint64(len(f.signs))]
}

// at is the value at i, which for μ must be prime.
func (f easyFactor) at(m wide.Modulus, i uint64) uint64 {
	switch f.sign(i) {
	case 0:
		return 0
	case 1:
		return m.Pow(i, uint64(f.degree))
	}
	return m.Sub(0, m.Pow(i, uint64(f.degree)))
}

// series keeps sums up to tabled at hand, if they are slow to work out.
func (f easyFactor) series(m wide.Modulus, tabled uint64, table *mobius.Table) series {
	switch {
	case f.isMobius():
		return mertens{table, (1<<62/m.M + 1) * m.M}
	case f.character == 1 && f.degree == 0:
		return ones{}
	case f.character == 1 && f.degree == 1:
		return naturals{m}
	}
	period := lcm(uint64(max(f.character, -f.character)), denominators(m.M, f.degree))
	var residues []uint64
	for r := uint64(1); r <= period; r++ {
		if f.sign(r) != 0 {
			residues = append(residues, r)
		}
	}
	s := &twisted{easyFactor: f, table: make([]uint64, tabled+1)}
	s.closed = newPowerSum(m, f.degree, period, residues, func(r uint64) bool { return f.sign(r) < 0 })
	for i := uint64(1); i <= tabled; i++ {
		s.table[i] = m.Add(s.table[i-1], f.at(m, i))
	}
	return s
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
