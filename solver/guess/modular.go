package guess

import (
	"math/big"
	"math/bits"
	"slices"
)

// A residue is a number modulo prime.
type residue uint64

const prime = 1<<61 - 1

func residuesOf(terms []*big.Int) []residue {
	residues := make([]residue, len(terms))
	modulus, r := big.NewInt(prime), new(big.Int)
	for i, term := range terms {
		residues[i] = residue(r.Mod(term, modulus).Uint64())
	}
	return residues
}

func (a residue) plus(b residue) residue {
	if a += b; a >= prime {
		a -= prime
	}
	return a
}

func (a residue) minus(b residue) residue { return a.plus(prime - b) }

func (a residue) times(b residue) residue {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return residue(high<<3 | low>>61).plus(residue(low & prime))
}

func (a residue) inverse() residue {
	result := residue(1)
	for e := uint64(prime - 2); e > 0; e, a = e>>1, a.times(a) {
		if e&1 == 1 {
			result = result.times(a)
		}
	}
	return result
}

// signed is the integer nearest to 0 with this residue.
func (a residue) signed() int64 {
	if a > prime/2 {
		return int64(a) - prime
	}
	return int64(a)
}

// berlekampMassey returns the c of the shortest recurrence s[n] = Σ c[i]·s[n−1−i]
// that holds from some n on, or false if that would pass maxOrder.
func berlekampMassey(s []residue) (c []residue, ok bool) {
	current, previous := []residue{1}, []residue{1}
	length, gap, scale := 0, 1, residue(1)
	for n := range s {
		var miss residue
		for i, coefficient := range current {
			miss = miss.plus(coefficient.times(s[n-i]))
		}
		if miss == 0 {
			gap++
			continue
		}
		next := make([]residue, max(len(current), len(previous)+gap))
		copy(next, current)
		factor := miss.times(scale)
		for i, coefficient := range previous {
			next[i+gap] = next[i+gap].minus(factor.times(coefficient))
		}
		if gap++; 2*length <= n {
			length, previous, scale, gap = n+1-length, current, miss.inverse(), 1
		}
		if current = trimZeros(next); length > maxOrder {
			return nil, false
		}
	}
	for _, coefficient := range current[1:] {
		c = append(c, residue(0).minus(coefficient))
	}
	return c, true
}

func trimZeros(p []residue) []residue {
	for len(p) > 0 && p[len(p)-1] == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// solveLinear solves equations whose rows end with their right-hand sides, by
// Gauss–Jordan elimination in place. Unknowns that they leave free are 0.
func solveLinear(rows [][]residue) (unknowns []residue, ok bool) {
	last := len(rows[0]) - 1
	var pivots []int // the column of each leading row
	for column := range last + 1 {
		i := slices.IndexFunc(rows[len(pivots):], func(row []residue) bool { return row[column] != 0 })
		if i < 0 {
			continue
		} else if column == last {
			return nil, false
		}
		at := len(pivots)
		rows[at], rows[at+i], pivots = rows[at+i], rows[at], append(pivots, column)
		scale := rows[at][column].inverse()
		for j, value := range rows[at] {
			rows[at][j] = value.times(scale)
		}
		for i, row := range rows {
			if factor := row[column]; i != at && factor != 0 {
				for j := column; j <= last; j++ {
					row[j] = row[j].minus(factor.times(rows[at][j]))
				}
			}
		}
	}
	unknowns = make([]residue, last)
	for i, column := range pivots {
		unknowns[column] = rows[i][last]
	}
	return unknowns, true
}
