package multsum

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A column is a list of integers, whose words lie end to end.
type column struct {
	words   []big.Word
	entries []entry
	z       big.Int
}

// An entry is twice the end of an integer's words, plus 1 if it is negative.
type entry uint64

func (c *column) len() int { return len(c.entries) }

// wordsFor estimates the words of more integers, which are up to so many times as long as the last.
func (c *column) wordsFor(more int, longer float64) int {
	return more * int(math.Ceil(longer*float64(c.at(c.len()-1).BitLen())/bits.UintSize))
}

// grow makes room. Unlike slices.Grow, make leaves the memory untouched until it is used.
func (c *column) grow(entries, words int) {
	c.entries = append(make([]entry, 0, len(c.entries)+entries), c.entries...)
	c.words = append(make([]big.Word, 0, len(c.words)+words), c.words...)
}

func (c *column) append(z *big.Int) {
	c.words = append(c.words, z.Bits()...)
	c.entries = append(c.entries, entry(2*len(c.words)-min(0, z.Sign())))
}

func (c *column) get(i int) (magnitude []big.Word, negative bool) {
	var start entry
	if i > 0 {
		start = c.entries[i-1] / 2
	}
	return c.words[start : c.entries[i]/2], c.entries[i]%2 == 1
}

// at must not be changed. It is valid until the next call, and serves one goroutine.
func (c *column) at(i int) *big.Int {
	magnitude, negative := c.get(i)
	if c.z.SetBits(magnitude); negative {
		c.z.Neg(&c.z)
	}
	return &c.z
}

func (c *column) residue(i int, m wide.Modulus) (r uint64) {
	magnitude, negative := c.get(i)
	for j := len(magnitude) - 1; j >= 0; j-- {
		if word := uint64(magnitude[j]); r == 0 && word < m.M {
			r = word
		} else {
			r = m.Reduce(r, word)
		}
	}
	if negative {
		return m.Sub(0, r)
	}
	return r
}
