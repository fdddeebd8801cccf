package mobius

import (
	"encoding/binary"
	"unsafe"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
)

const (
	windowCells = 512
	windowSlots = 1 << 16 // more than the odd numbers in windowCells

	// Below floatLimit, ⌊x/n⌋ is the integer part of (x+½)·(1/n) in float64.
	// The exact product is ½/n or more from an integer, and two roundings move
	// it by less than 2^−52·x/n < ¼/n.
	floatLimit = 1 << 50
)

// A window tabulates M′(q) + μ·C(q) for one μ and a short range of q. That
// changes only at odd q, so q has the entry (q − origin + 1)/2.
type window struct {
	origin uint64 // the first q
	base   int64  // what each entry lacks
	// A window has under 24,000 rough numbers, and each moves the value by 2 at most.
	entries [windowSlots]uint16
}

// at is the entry for q.
func (w *window) at(q int64) int64 { return int64(w.entries[(uint64(q)-w.origin+1)/2%windowSlots]) }

// stepBias keeps the change within a turn of the wheel from going negative.
const stepBias = 16

// Byte b of rising[i] is stepBias/2 plus the number of ones among bits 0 to b of
// i. In falling it is less that number.
var rising, falling = func() (up, down [256]uint64) {
	const ones = 0x0101010101010101
	var spread [256]uint64 // a bit to a byte
	for i := range spread {
		spread[i] = spread[i>>1]<<8 | uint64(i&1)
		up[i], down[i] = (stepBias/2+spread[i])*ones, (stepBias/2-spread[i])*ones
	}
	return up, down
}()

// fill tabulates the cells that start at the one with index first.
func (w *window) fill(first uint64, cells []sieve.Cell, mu int64) {
	w.origin = first * sieve.CellSpan
	start := 32000 * (1 - mu) // the values rise for μ = 1, and fall for μ = −1
	w.base = cells[0].Before + mu*sieve.Count(w.origin) - start
	w.entries[0] = uint16(start)
	var turns [8 * 32]uint64
	for done := 0; done < len(cells); done += len(turns) / 8 {
		batch := cells[done:min(done+len(turns)/8, len(cells))]
		for i, c := range batch {
			// A rough number's step μ′ + μ is the sum of two signed bits.
			rough := sieve.RoughBits(first + uint64(done+i))
			a, b, aSums, bSums := c.Plus, c.Minus, &rising, &falling
			switch mu {
			case 1:
				b, bSums = rough&^c.Minus, &rising
			case -1:
				a, aSums = rough&^c.Plus, &falling
			}
			for j := range (*[8]uint64)(turns[8*i:]) {
				turns[8*i+j] = aSums[uint8(a)] + bSums[uint8(b)]
				a, b = a>>8, b>>8
			}
		}
		expand(w.entries[done*sieve.CellSpan/2:], turns[:8*len(batch)])
	}
}

// expandGo writes 15 entries for each turn after the first entry, which it reads.
// Byte b of a turn is stepBias plus the change up to the turn's b-th number. It
// may overwrite the next three entries.
func expandGo(entries []uint16, turns []uint64) {
	const lanes = 0x0001000100010001
	put := func(b []byte, v uint64) { binary.NativeEndian.PutUint64(b, v) }
	value := uint64(entries[0]) * lanes
	for i, steps := range turns {
		value -= stepBias * lanes
		after := func(b int) uint64 { return value + steps>>(8*b)&0xff*lanes }
		out := (*[2 * 19]byte)(unsafe.Pointer((*[19]uint16)(entries[15*i:]))) // to store four at once
		put(out[2*1:], after(0))
		put(out[2*4:], after(1))
		put(out[2*6:], after(2))
		put(out[2*7:], after(3))
		put(out[2*9:], after(4))
		put(out[2*10:], after(5))
		put(out[2*12:], after(6))
		value = after(7)
		put(out[2*15:], value)
	}
}

// sumRowGo is the sum of the entries at x·r for each r in inverse. Those
// quotients must lie in the window, which is not checked, and
// x must be ½ + an integer below floatLimit.
func (w *window) sumRowGo(x float64, inverse []float64) (sum int64) {
	entries, half, shift := unsafe.Pointer(&w.entries), x/2, 0.5-float64(int64(w.origin))/2
	at := func(r float64) int64 { return int64(*(*uint16)(unsafe.Add(entries, 2*int64(r*half+shift)))) }
	for ; len(inverse) > 8; inverse = inverse[8:] {
		sum += at(inverse[0]) + at(inverse[1]) + at(inverse[2]) + at(inverse[3])
		sum += at(inverse[4]) + at(inverse[5]) + at(inverse[6]) + at(inverse[7])
	}
	for _, r := range inverse {
		sum += at(r)
	}
	return sum
}

// sumWideRowGo is sumRow for any x, given modulo 2^64 and as a float.
func (w *window) sumWideRowGo(x uint64, estimate float64, values []uint32, inverse []float64) (sum int64) {
	for i, r := range inverse[:len(values)] {
		sum += w.at(corrected(int64(estimate*r), x, values[i]))
	}
	return sum
}

// corrected is x/n, from a float quotient q. That is one off at most, as it is far
// below 2^50, and the remainder tells which way.
func corrected(q int64, x uint64, n uint32) int64 {
	rest := int64(x) - q*int64(n)
	return q + rest>>63 - (int64(n)-1-rest)>>63
}

// addColumnGo adds to each sum the value at its x times r, under sumRowGo's bounds.
func (w *window) addColumnGo(sums []int64, xs []float64, r float64) {
	base := w.base
	for i, x := range xs[:len(sums)] {
		sums[i] += base + w.at(int64(x*r))
	}
}
