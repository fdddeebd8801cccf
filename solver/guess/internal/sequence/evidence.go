package sequence

import (
	"math"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

const (
	// A guess must predict minSpare terms, which for most kinds must hold enoughBits.
	minSpare   = 4
	enoughBits = 20
	// Fewer terms will do if they hold ampleBits.
	minSpareIfAmple = 2
	ampleBits       = 64
)

// log2 is log₂(1 + |x|).
func log2(x *big.Int) float64 {
	if !x.IsInt64() {
		return wide.Log2(x)
	}
	return math.Log2(1 + math.Abs(float64(x.Int64())))
}

// bitsOf is about the length of numbers in Elias's gamma code.
func bitsOf(numbers ...*big.Int) (bits float64) {
	for _, x := range numbers {
		bits += 2 * log2(x)
	}
	return bits
}

// evidence is the bits that the last spare terms hold for someone who has no
// formula. Smooth or repetitive terms hold few, however large they are, so it takes
// the least over differences of low order and step. A difference costs its length,
// or its surprise if it recurs.
func (s sample) evidence(spare int) float64 {
	const window, maxOrder, maxStep = 256, 4, 4
	least := math.Inf(1)
	terms := s.terms[max(len(s.terms)-window, 0):]
	if s.modulus != nil {
		terms = s.centred(terms)
	}
	for step := 1; step <= maxStep; step++ {
		for order, row := 0, terms; order <= maxOrder && len(row) >= min(spare, window/2); order++ {
			least = min(least, surprise(row, min(spare, window/2)))
			row = differences(row, step)
		}
	}
	// Terms that nearly obey a simple recurrence hold only the bits by which they miss it.
	for _, c := range [][]*big.Int{{integer(1), integer(1)}, {ratio(terms)}} {
		var misses []*big.Int
		for i := len(c); i < len(terms); i++ {
			miss := (&recurrence{coefficients: c}).next(terms[:i])
			misses = append(misses, miss.Sub(terms[i], miss))
		}
		for ; len(misses) >= max(min(spare, window/2), len(terms)-maxOrder, 1); misses = differences(misses, 1) {
			least = min(least, surprise(misses, min(spare, window/2)))
		}
	}
	if s.modulus != nil {
		return min(least, float64(spare)*wide.Log2(s.modulus))
	}
	return least
}

// ratio is the integer nearest to the last term over the one before, or 0.
func ratio(terms []*big.Int) *big.Int {
	if len(terms) < 2 || isZero(terms[len(terms)-2]) {
		return new(big.Int)
	}
	twice := new(big.Int).Lsh(terms[len(terms)-1], 1)
	return twice.Rsh(twice.Add(twice.Div(twice, terms[len(terms)-2]), integer(1)), 1)
}

func surprise(row []*big.Int, last int) (bits float64) {
	residues, count := large.Reduce(row), map[uint64]float64{}
	for _, r := range residues {
		count[r]++
	}
	for i := len(row) - last; i < len(row); i++ {
		cost := 1 + log2(row[i])
		if seen := count[residues[i]]; seen > 1 {
			cost = min(cost, math.Log2(float64(len(row))/seen))
		}
		bits += cost
	}
	return bits
}

// differences returns terms[i + step] − terms[i].
func differences(terms []*big.Int, step int) []*big.Int {
	row := make([]*big.Int, max(len(terms)-step, 0))
	for i := range row {
		row[i] = new(big.Int).Sub(terms[i+step], terms[i])
	}
	return row
}

// lacks estimates how many more terms would make spare of them hold the needed bits.
func (s sample) lacks(spare int, needed float64) int {
	bits := s.evidence(spare)
	if spare >= minSpareIfAmple && bits >= ampleBits-enoughBits+needed {
		return 0
	}
	// Sparse terms may never get there, so the estimate stops at twice as many.
	return max(minSpare-spare, int(min(math.Ceil((needed-bits)*float64(spare)/bits), float64(len(s.terms)))), 0)
}

// growsTooFast reports whether the last terms gain digits faster than those of
// any kind of formula, whose lengths grow no faster than n·log n.
func (s sample) growsTooFast() bool {
	count := len(s.terms)
	if count < 6 {
		return false
	}
	gain := func(i int) float64 { return log2(s.terms[i]) - log2(s.terms[i-1]) }
	gains := []float64{gain(count - 3), gain(count - 2), gain(count - 1)}
	// Terms like n!^k gain k·log₂ n bits, which rises by 1.44·k/n.
	return slices.IsSorted(gains) && gains[0] > 2 && gains[2]-gains[0] > 2*1.44*maxDegree/2/float64(count)
}
