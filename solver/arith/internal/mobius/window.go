package mobius

import (
	"encoding/binary"

	"github.com/bezout-lab/bezout/solver/arith/internal/sieve"
)

const (
	windowCells = 512
	windowSlots = 1 << 17 // at least the integers in windowCells

	// Below floatLimit, ⌊x/n⌋ is the integer part of (x+½)·(1/n) in float64.
	// The exact product is ½/n or more from an integer, and two roundings move
	// it by less than 2^−52·x/n < ¼/n.
	floatLimit = 1 << 50
)

// A window tabulates M′(q) + μ·C(q) for one μ and a short range of q.
type window struct {
	origin uint64 // the first q
	base   int64  // what each entry lacks
	// Sixteen bits an entry, little-endian, so that fill can store four at once.
	// A window has under 24,000 rough numbers, and each moves the value by 2 at most.
	entries [2 * windowSlots]byte
}

func (w *window) at(q int64) int64 {
	i := 2 * ((uint64(q) - w.origin) % windowSlots)
	return int64(binary.LittleEndian.Uint16(w.entries[i : i+2]))
}

// spread has the bits of its index in its bytes.
var spread = func() (t [256]uint64) {
	for i := 1; i < len(t); i++ {
		t[i] = t[i>>1]<<8 | uint64(i&1)
	}
	return t
}()

// fill tabulates the cells that start at the one with index first.
func (w *window) fill(first uint64, cells []sieve.Cell, mu int64) {
	const lanes = 0x0001000100010001
	w.origin = first * sieve.CellSpan
	start := 32000 * (1 - mu) // the values rise for μ = 1, and fall for μ = −1
	w.base = cells[0].Before + mu*sieve.Count(w.origin) - start
	value := uint64(start) * lanes
	put := binary.LittleEndian.PutUint64
	put(w.entries[:], value)
	for i, c := range cells {
		plus, minus, rough := c.Plus, c.Minus, sieve.RoughBits(first+uint64(i))
		for turn := range 8 {
			// Byte b is 16 plus the change up to the turn's b-th number.
			steps := (16 + spread[uint8(plus)] - spread[uint8(minus)] + uint64(mu)*spread[uint8(rough)]) * 0x0101010101010101
			plus, minus, rough = plus>>8, minus>>8, rough>>8
			value -= 16 * lanes
			after := func(b int) uint64 { return value + steps>>(8*b)&0xff*lanes }
			out := (*[66]byte)(w.entries[2*(i*sieve.CellSpan+30*turn):])
			put(out[2*1:], after(0))
			put(out[2*5:], after(0))
			put(out[2*7:], after(1))
			put(out[2*11:], after(2))
			put(out[2*13:], after(3))
			put(out[2*17:], after(4))
			put(out[2*19:], after(5))
			put(out[2*23:], after(6))
			put(out[2*27:], after(6))
			value = after(7)
			put(out[2*29:], value)
		}
	}
}

// sumRowGo is the sum of the entries at x·r for each r in inverse. Those
// quotients must lie in the window, with x = ½ + an integer below floatLimit.
func (w *window) sumRowGo(x float64, inverse []float64) (sum int64) {
	for ; len(inverse) >= 4; inverse = inverse[4:] {
		sum += w.at(int64(x*inverse[0])) + w.at(int64(x*inverse[1])) + w.at(int64(x*inverse[2])) + w.at(int64(x*inverse[3]))
	}
	for _, r := range inverse {
		sum += w.at(int64(x * r))
	}
	return sum
}

// sumWideRow is sumRow for any x. The float quotient is one off at most, as it
// is far below 2^50, and the remainder tells which way.
func (w *window) sumWideRow(x uint64, values []uint32, inverse []float64) (sum int64) {
	estimate := float64(x)
	for i, r := range inverse[:len(values)] {
		n, q := int64(values[i]), int64(estimate*r)
		rest := int64(x) - q*n
		sum += w.at(q + rest>>63 - (n-1-rest)>>63)
	}
	return sum
}

// addColumn adds to each sum the value at its x times r, under sumRowGo's bounds.
func (w *window) addColumn(sums []int64, xs []float64, r float64) {
	base := w.base
	for i, x := range xs[:len(sums)] {
		sums[i] += base + w.at(int64(x*r))
	}
}
