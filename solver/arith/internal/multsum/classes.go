package multsum

import (
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/factor"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// classes numbers the residues that are coprime to a modulus, from 0 for the residue 1.
type classes struct {
	modulus  uint64
	residues []uint64
	index    []int // by residue; −1 if it is not coprime
}

func newClasses(modulus uint64) *classes {
	c := &classes{modulus: modulus, index: make([]int, modulus)}
	for r := uint64(1); r <= modulus; r++ {
		if c.index[r%modulus] = -1; wide.GCD(r, modulus) == 1 {
			c.index[r%modulus], c.residues = len(c.residues), append(c.residues, r%modulus)
		}
	}
	return c
}

func (c *classes) count() int { return len(c.residues) }

func (c *classes) has(n uint64) bool { return c.index[n%c.modulus] >= 0 }

// of is the class of n, which must have one.
func (c *classes) of(n uint64) int { return c.index[n%c.modulus] }

// characters lists the Dirichlet characters. Each gives, by class, the exponent of a
// root of unity whose order is the number of classes. They are extended from a subgroup
// to one more class g at a time: if g^r is its first power there, χ(g) is any r-th root of χ(g^r).
func (c *classes) characters() [][]int {
	order := c.count()
	all, subgroup := [][]int{make([]int, order)}, []uint64{c.residues[0]}
	for _, g := range c.residues {
		size, r, power := len(subgroup), 1, g
		for ; !slices.Contains(subgroup[:size], power); r, power = r+1, power*g%c.modulus {
			for _, h := range subgroup[:size] {
				subgroup = append(subgroup, h*power%c.modulus)
			}
		}
		var extended [][]int
		for _, old := range all {
			for root := range r {
				character := slices.Clone(old)
				for i := size; i < len(subgroup); i++ {
					character[c.of(subgroup[i])] = (character[c.of(subgroup[i-size])] + (old[c.of(power)]+root*order)/r) % order
				}
				extended = append(extended, character)
			}
		}
		all = extended
	}
	return all
}

// areReal reports whether every character has only the values ±1.
func (c *classes) areReal() bool { return 24%c.modulus == 0 }

// hasRoots reports whether the characters' values can be found modulo an odd m.
func (c *classes) hasRoots(m uint64) bool {
	return c.areReal() || (m-1)%uint64(c.count()) == 0 && factor.IsPrimeWord(m)
}

// roots lists the powers of the root of unity for the characters, where hasRoots.
func (c *classes) roots(m wide.Modulus) []uint64 {
	order := uint64(c.count())
	powers := slices.Repeat([]uint64{1 % m.M}, c.count())
	if c.areReal() {
		if order > 1 {
			powers[order/2] = m.M - 1
		}
		return powers
	}
	for base := uint64(2); slices.Contains(powers[1:], 1); base++ {
		for e, root := 1, m.Pow(base, (m.M-1)/order); e < len(powers); e++ {
			powers[e] = m.Mul(powers[e-1], root)
		}
	}
	return powers
}
