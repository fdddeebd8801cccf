package sieve

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// A Bitmap marks the primes from 7 up in a run of cells.
type Bitmap struct {
	First uint64 // the index of the cell in Words[0]
	Words []uint64
}

// Sieve makes b cover the integers from lo to hi, by Eratosthenes's method.
// The primes must come in order, and include all up to √hi.
func (b *Bitmap) Sieve(lo, hi uint64, primes iter.Seq[uint64]) {
	b.First = lo / CellSpan
	count := int(hi/CellSpan - b.First + 1)
	b.Words = slices.Grow(b.Words[:0], count)[:count]
	for i := range b.Words {
		b.Words[i] = RoughBits(b.First + uint64(i))
	}
	words, origin, size := b.Words, 64*b.First, 64*uint64(count)
	for p := range primes {
		if p*p > hi {
			break
		}
		if p <= WheelPrimes[len(WheelPrimes)-1] {
			continue
		}
		// The turn that holds p² or the origin; 8·p bits later it repeats.
		turn := max(origin/(8*p), p/turnSpan)
		for _, r := range residues {
			bit := 8*p*turn + index(p*r) - origin
			if int64(bit) < 0 || turn == 0 && r == 1 {
				bit += 8 * p
			}
			for ; bit < size; bit += 8 * p {
				words[bit/64] &^= 1 << (bit % 64)
			}
		}
	}
	if b.First == 0 {
		words[0] = words[0]&^1 | 0b1110 // not 1, but 7, 11 and 13
	}
}

// FillRough writes the RoughBits of the cells from first on, low byte first.
func FillRough(bytes []byte, first uint64) {
	filled := min(len(bytes), 8*periodCells)
	for i := 0; i < filled; i += 8 {
		binary.LittleEndian.PutUint64(bytes[i:], RoughBits(first+uint64(i/8)))
	}
	for ; filled < len(bytes); filled *= 2 {
		copy(bytes[filled:], bytes[:filled])
	}
}

// Primes yields the primes in (after, last], with 2, 3 and 5. b must cover them.
func (b *Bitmap) Primes(after, last uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, p := range WheelPrimes[:3] {
			if after < p && p <= last && !yield(p) {
				return
			}
		}
		cell, skip := UpTo(after)
		if cell < b.First {
			cell, skip = b.First, 0
		}
		for ; cell*CellSpan < last; cell, skip = cell+1, 0 {
			for mask := b.Words[cell-b.First] &^ skip; mask != 0; mask &= mask - 1 {
				if p := Lowest(cell, mask); p > last || !yield(p) {
					return
				}
			}
		}
	}
}

// A PiTable counts the primes up to any number in its range, in a byte for each 15 integers.
type PiTable struct {
	bitmap Bitmap
	before []uint64 // the primes before each cell
}

// BitmapCost is the cycles of sieving a Bitmap, for each integer.
const BitmapCost = 0.8

// NewPiTable returns the table up to n.
func NewPiTable(m *work.Meter, n uint64) (*PiTable, error) {
	cells := n/CellSpan + 1
	t := &PiTable{Bitmap{0, make([]uint64, cells)}, make([]uint64, cells)}
	primes := slices.Collect(Primes(wide.Sqrt(n)))
	const pieceCells = 1 << 12
	err := m.Each(m.Threads(), int((cells+pieceCells-1)/pieceCells), func(_, piece int) {
		first := uint64(piece) * pieceCells
		part := Bitmap{Words: t.bitmap.Words[first:]}
		part.Sieve(first*CellSpan, min(n, (first+pieceCells)*CellSpan-1), slices.Values(primes))
		m.Add(BitmapCost * CellSpan * float64(len(part.Words)))
	})
	count := uint64(3)
	for i, word := range t.bitmap.Words {
		t.before[i] = count
		count += uint64(bits.OnesCount64(word))
	}
	return t, err
}

// Pi is the number of primes up to n, for n ≥ 5.
func (t *PiTable) Pi(n uint64) int {
	cell, mask := UpTo(n)
	return int(t.before[cell]) + bits.OnesCount64(t.bitmap.Words[cell]&mask)
}

// Fill puts the next primes in (after, last] into a buffer of 64 or more, for
// after ≥ 5. It returns them, and the number up to which it has gone.
func (t *PiTable) Fill(buffer []uint64, after, last uint64) (primes []uint64, reached uint64) {
	cell, skip := UpTo(after)
	lastCell, keep := UpTo(last)
	n := 0
	for ; cell <= lastCell && n+64 <= len(buffer); cell, skip = cell+1, 0 {
		mask := t.bitmap.Words[cell] &^ skip
		if cell == lastCell {
			mask &= keep
		}
		for ; mask != 0; mask, n = mask&(mask-1), n+1 {
			buffer[n] = Lowest(cell, mask)
		}
	}
	return buffer[:n], min(last, cell*CellSpan)
}

// Primes yields the primes in (after, last].
func (t *PiTable) Primes(after, last uint64) iter.Seq[uint64] { return t.bitmap.Primes(after, last) }
