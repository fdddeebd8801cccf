package multsum

import "github.com/bezout-lab/bezout/solver/internal/wide"

// An eulerFactor is Σ g(p^e)·z^e for one prime, modulo a word. It is
//
//	(1 − z)^mobius / ((1 − a·z)·(1 − b·z)),
//
// where a and b are the ratios. The zero value is 1.
type eulerFactor struct {
	ratios [2]uint64
	mobius int
}

// expand sets series to the first terms of g.
func (g eulerFactor) expand(m wide.Modulus, series []uint64) {
	clear(series)
	series[0] = min(1, m.M-1)
	for _, ratio := range g.ratios {
		overLinear(m, series, ratio)
	}
	for range g.mobius {
		timesLinear(m, series, 1)
	}
}

// square is g(p²) alone.
func (g eulerFactor) square(m wide.Modulus) uint64 {
	a, b := g.ratios[0], g.ratios[1]
	switch g.mobius {
	case 0:
		return trim(mul(m, a, trim(a+b, m.M))+mul(m, b, b), m.M)
	case 1: // one ratio at most
		return m.Sub(mul(m, a+b, a+b), a+b)
	}
	return min(1, m.M-1)
}

// divide divides a series by g.
func (g eulerFactor) divide(m wide.Modulus, series []uint64) {
	for _, ratio := range g.ratios {
		timesLinear(m, series, ratio)
	}
	for range g.mobius {
		overLinear(m, series, 1)
	}
}

// timesLinear multiplies a series by 1 − ratio·z.
func timesLinear(m wide.Modulus, series []uint64, ratio uint64) {
	for e := len(series) - 1; e > 0 && ratio != 0; e-- {
		series[e] = m.Sub(series[e], mul(m, ratio, series[e-1]))
	}
}

// overLinear undoes timesLinear.
func overLinear(m wide.Modulus, series []uint64, ratio uint64) {
	for e := 1; e < len(series) && ratio != 0; e++ {
		series[e] = trim(series[e]+mul(m, ratio, series[e-1]), m.M)
	}
}
