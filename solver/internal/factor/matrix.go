package factor

import (
	"crypto/subtle"
	"iter"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/work"
)

// squares yields sets of relations in which each prime occurs an even number of
// times, by Gaussian elimination modulo 2. A row is a prime and a column a
// relation. The rarest primes go first, each with its shortest relation for a
// pivot, so most of the elimination meets a sparse matrix.
func squares(m *work.Meter, relations []relation, primes int) iter.Seq[[]relation] {
	return func(yield func([]relation) bool) {
		slices.SortFunc(relations, func(a, b relation) int { return len(a.factors) - len(b.factors) })
		rows := make([][]byte, primes)
		for i := range rows {
			rows[i] = make([]byte, (len(relations)+7)/8)
		}
		for column, r := range relations {
			for _, i := range r.factors {
				rows[i][column/8] ^= 1 << (column % 8)
			}
		}
		pivots := make([]int, primes)
		bound := make([]bool, len(relations))
		for i, row := range slices.Backward(rows) {
			if m.Err() != nil {
				return
			}
			at := slices.IndexFunc(row, func(b byte) bool { return b != 0 })
			if pivots[i] = -1; at < 0 {
				continue
			}
			bit := row[at] & -row[at]
			pivots[i] = 8*at + bits.TrailingZeros8(bit)
			bound[pivots[i]] = true
			for _, other := range rows[:i] {
				if other[at]&bit != 0 {
					subtle.XORBytes(other[at:], other[at:], row[at:])
				}
			}
		}
		for free := len(relations) - 1; free >= 0 && m.Err() == nil; free-- {
			if !bound[free] && !yield(solve(rows, pivots, relations, free)) {
				return
			}
		}
	}
}

// solve substitutes back, for the set that has only the given one of the free columns.
func solve(rows [][]byte, pivots []int, relations []relation, free int) []relation {
	chosen := make([]byte, len(rows[0]))
	var set []relation
	choose := func(column int) {
		chosen[column/8] |= 1 << (column % 8)
		set = append(set, relations[column])
	}
	choose(free)
	for i, row := range rows {
		if pivots[i] < 0 {
			continue
		}
		var common byte
		for j := pivots[i] / 8; j < len(row); j++ {
			common ^= row[j] & chosen[j]
		}
		if bits.OnesCount8(common)%2 == 1 {
			choose(pivots[i])
		}
	}
	return set
}
