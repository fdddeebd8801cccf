package multsum

import (
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// The commonest pairs are i^k for k ≤ 3 with 1 or μ, which make d, σₖ, φ and Jordan's totients.
// On the odd numbers, two words hold a batch of their hyperbola's terms, which is three times
// as quick as lanes. The first c odd numbers have these sums of powers:
//
//	c,  c²,  c·(4c² − 1)/3,  c²·(2c² − 1).
const (
	commonLimit = 1<<30 - 1 // the largest x/i for that
	commonCost  = 5         // cycles for each i
)

func isCommon(factors []easyFactor) bool {
	return len(factors) == 2 && factors[0].character == 1 && factors[0].degree <= 3 &&
		factors[1].degree == 0 && (factors[1].character == 1 || factors[1].isMobius() && factors[0].degree > 0)
}

// commonTerms sums the terms for a range of the room's numbers.
func (h *hyperbola) commonTerms(room *hyperbolaRoom, x uint64, first, end int) lanes.Vec {
	var quotients [batch]uint32
	qs, i, degree := quotients[:end-first], room.numbers[first], h.factors[0].degree
	if x < 1<<50 {
		lanes.Quotients(qs, x, room.inverses[first:])
	} else {
		for j, number := range room.numbers[first:end] {
			qs[j] = uint32(quotient(x, number))
		}
	}
	var sum wide.Sum
	switch t := h.mertens; {
	case t == nil:
		sum = sigmaTerms(qs, i, degree)
	case degree == 1 && uint64(qs[0]) <= t.root:
		sum = wide.From(totientTerms(qs, int64(i), t.small))
	default:
		sum = t.jordanTerms(qs, i, t.n/x, degree)
	}
	terms := h.ring.From(func(_ int, m uint64) uint64 { return sum.Mod(m) })
	if degree == 2 {
		return h.ring.Mul(terms, h.third)
	}
	return terms
}

// sigmaTerms is given x/i for the odd numbers from i on. For degree 2, it returns three times their terms.
func sigmaTerms(quotients []uint32, i uint64, degree int) (sum wide.Sum) {
	switch degree {
	case 0:
		var total uint64
		for _, q := range quotients {
			total += uint64(q+1) &^ 1
		}
		return sum.PlusUnsigned(total, 1)
	case 1:
		for _, q := range quotients {
			c := uint64(q+1) / 2
			sum, i = sum.PlusUnsigned(c, c+i), i+2
		}
	case 2:
		for _, q := range quotients {
			c := uint64(q+1) / 2
			sum, i = sum.PlusUnsigned(c, 4*c*c-1+3*i*i), i+2
		}
	default:
		for _, q := range quotients {
			c := uint64(q+1) / 2
			sum, i = sum.PlusUnsigned(c*c, 2*c*c-1).PlusUnsigned(i*i, i*c), i+2
		}
	}
	return sum
}

// jordanTerms is sigmaTerms with μ for 1, where x is n/k.
func (t *mertens) jordanTerms(quotients []uint32, i, k uint64, degree int) (sum wide.Sum) {
	for _, q := range quotients {
		var m int64
		c, mu := int64(q+1)/2, int64(t.small[i/2+1]-t.small[i/2])
		if uint64(q) > t.root {
			m = int64(t.large[k*i])
		} else {
			m = int64(t.small[c])
		}
		switch degree {
		case 1:
			sum = sum.Plus(mu*c*c + int64(i)*m)
		case 2:
			sum = sum.PlusScaled(uint64(4*c*c-1), mu*c).PlusScaled(3*i*i, m)
		default:
			sum = sum.PlusScaled(uint64(2*c*c-1), mu*c*c).PlusScaled(i*i, int64(i)*m)
		}
		i += 2
	}
	return sum
}

// totientTerms is jordanTerms for degree 1, once x/i is at most √n and a word holds the sum.
//
//go:noinline
func totientTerms(quotients []uint32, i int64, small []int32) (sum int64) {
	before, after := small[i/2], small[i/2+1:][:len(quotients)]
	for j, q := range quotients {
		c := int64(q+1) >> 1
		sum += int64(after[j]-before)*c*c + i*int64(small[c])
		before, i = after[j], i+2
	}
	return sum
}
