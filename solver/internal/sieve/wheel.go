// Package sieve finds primes, and computes the Möbius function in segments. It
// works on the rough numbers: those that no prime up to 13 divides.
//
// Below, μ′ is μ on the rough numbers and 0 elsewhere, and M′ is its running sum.
// Numbers are stored on the wheel of 30: a turn is the 8 numbers coprime to 30
// among 30, and a cell is 8 turns, one bit to a number.
package sieve

import (
	"iter"
	"math/bits"
)

const (
	// Primorial is the product of WheelPrimes.
	Primorial = 2 * 3 * 5 * 7 * 11 * 13
	// Density is the share of the integers that are rough.
	Density = 5760.0 / Primorial
	// CellSpan is the number of integers that a cell covers.
	CellSpan = 8 * turnSpan

	turnSpan    = 30
	periodCells = 7 * 11 * 13
	periodRough = 8 * 5760
)

// WheelPrimes are the primes that divide no rough number.
var WheelPrimes = [...]uint64{2, 3, 5, 7, 11, 13}

var residues = [8]uint64{1, 7, 11, 13, 17, 19, 23, 29}

var (
	offsets [64]uint8        // of each bit's number in its cell, by the bit's slot
	upTo    [CellSpan]uint64 // the bits of the numbers at or before each offset
	period  [periodCells]struct{ rough, before uint64 }
)

// The tables take a few microseconds.
func init() {
	for bit := range offsets {
		offset := number(uint64(bit))
		offsets[slot(1<<bit)], upTo[offset] = uint8(offset), 1<<bit
	}
	for i := 1; i < CellSpan; i++ {
		upTo[i] |= upTo[i-1]
	}
	var multiples [3][13]uint64
	for i, p := range WheelPrimes[3:] {
		for _, r := range residues {
			for bit := index(p * r); bit < 64*p; bit += 8 * p {
				multiples[i][bit/64] |= 1 << (bit % 64)
			}
		}
	}
	before := uint64(0)
	for c := range period {
		rough := ^(multiples[0][c%7] | multiples[1][c%11] | multiples[2][c%13])
		period[c].rough, period[c].before = rough, before
		before += uint64(bits.OnesCount64(rough))
	}
}

// number is the i-th number coprime to 30, from 0; index is its inverse.
func number(i uint64) uint64 { return turnSpan*(i/8) + residues[i%8] }
func index(n uint64) uint64  { return n * 8 / turnSpan }

// UpTo returns the cell of n, and the bits there of the numbers up to n.
func UpTo(n uint64) (cell, mask uint64) { return n / CellSpan, upTo[n%CellSpan] }

// Lowest is the number of the lowest bit of mask in the given cell.
func Lowest(cell, mask uint64) uint64 {
	return cell*CellSpan + uint64(offsets[slot(mask&-mask)])
}

// slot gives each single bit its own number below 64, by a de Bruijn sequence. That
// beats counting zeros, for which Go uses an instruction that AMD's processors emulate.
func slot(bit uint64) uint64 { return bit * 0x03f79d71b4ca8b09 >> 58 }

// RoughBits returns the bits of a cell's rough numbers.
func RoughBits(cell uint64) uint64 { return period[cell%periodCells].rough }

// Count is the number of rough numbers from 1 to n.
func Count(n uint64) int64 { return countCell(UpTo(n)) }

func countCell(cell, mask uint64) int64 {
	p := &period[cell%periodCells]
	return int64(cell/periodCells*periodRough+p.before) + int64(bits.OnesCount64(p.rough&mask))
}

// Rough yields the rough numbers in (after, last].
func Rough(after, last uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		cell, skip := UpTo(after)
		for ; cell*CellSpan < last; cell, skip = cell+1, 0 {
			for mask := RoughBits(cell) &^ skip; mask != 0; mask &= mask - 1 {
				if n := Lowest(cell, mask); n > last || !yield(n) {
					return
				}
			}
		}
	}
}
