package arith

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// smallBits is the size of the values that their residues determine.
const smallBits = modulusBits - 2

// A column is a sequence at each quotient, held as one member of each row. The
// rows hold residues, so only the values too large to be told by those are kept too.
type column struct {
	rows   [][3]uint64
	member int
	// modulus is 0 until the first reduce. Till then a row has the value as an
	// int64, or if it is large 2^smallBits plus its bit length.
	modulus uint64
	large   []largeValue
	words   []big.Word // of the large values, in order
}

type largeValue struct {
	row   uint32
	words int32 // their number, with the value's sign
}

// tabulate stops early if the meter says so.
func (c *column) tabulate(m *work.Meter, s Sequence, quotients mobius.Quotients) {
	var z big.Int
	for i := 1; i < len(c.rows) && m.Add(evalCost); i++ {
		if s.Eval(&z, quotients.Value(uint64(i))); z.BitLen() <= smallBits {
			c.rows[i][c.member] = uint64(z.Int64())
			continue
		}
		if left := len(c.rows) - i; c.large == nil { // the rest are likely large too
			c.large, c.words = slices.Grow(c.large, left), slices.Grow(c.words, 2*left)
		}
		c.rows[i][c.member] = 1<<smallBits + uint64(z.BitLen())
		c.large = append(c.large, largeValue{uint32(i), int32(z.Sign() * len(z.Bits()))})
		c.words = append(c.words, z.Bits()...)
	}
}

// bitLen is that of the value in row i. It must come before any reduce.
func (c *column) bitLen(i uint64) int {
	value := int64(c.rows[i][c.member])
	if value > 1<<smallBits {
		return int(value - 1<<smallBits)
	}
	return bits.Len64(uint64(max(value, -value)))
}

// reduce sets the rows to the values modulo a prime above 2^(smallBits+1). It
// stops early if the meter says so.
func (c *column) reduce(m *work.Meter, modulus uint64) {
	const pollEvery = 1 << 12
	for i := 0; i < len(c.rows) && (i%pollEvery != 0 || m.Err() == nil); i++ {
		if cell := &c.rows[i][c.member]; *cell >= 1<<smallBits { // it is negative, or set below
			*cell += modulus - c.modulus
		}
	}
	c.modulus = modulus
	words := c.words
	for i, v := range c.large {
		if i%pollEvery == 0 && m.Err() != nil {
			return
		}
		size, residue := max(v.words, -v.words), uint64(0)
		for _, word := range slices.Backward(words[:size]) {
			_, residue = bits.Div64(residue>>(64-bits.UintSize), residue<<(bits.UintSize-1)<<1|uint64(word), modulus)
		}
		if v.words < 0 {
			residue = (modulus - residue) % modulus
		}
		c.rows[v.row][c.member], words = residue, words[size:]
	}
}
