package rule

import (
	"iter"
	"math/bits"
)

// A bitset is a set of a sample's positions, by their indexes.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

func (s bitset) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s bitset) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

// within returns the members of s that are in t, or else those that are not.
func (s bitset) within(t bitset, in bool) bitset {
	result, flip := make(bitset, len(s)), uint64(side(in))-1
	for i, word := range s {
		result[i] = word & (t[i] ^ flip)
	}
	return result
}

func (s bitset) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// hash is equal for equal sets, and for others all but never.
func (s bitset) hash() (h uint64) {
	for _, word := range s {
		high, low := bits.Mul64(h^word^0x9e3779b97f4a7c15, 0xd1342543de82ef95)
		h = high ^ low
	}
	return h
}
