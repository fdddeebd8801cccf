package exact

import (
	"math/big"
	"math/bits"
)

// A sum that has outgrown int64 seldom goes much further, and math/big takes several
// times as long to prepare for so short a number as to work on it.

// double returns x in 128 bits of two's complement, if its magnitude has at most 126.
func (x Int) double() (hi, lo uint64, fits bool) {
	switch words := x.words(); len(words) {
	case 0:
		return uint64(x.small >> 63), uint64(x.small), true
	case 1:
		lo = uint64(words[0])
	case 2:
		hi, lo = uint64(words[1]), uint64(words[0])
	default:
		return 0, 0, false
	}
	if fits = hi < 1<<62; x.small < 0 {
		hi, lo = negateDouble(hi, lo)
	}
	return hi, lo, fits
}

func negateDouble(hi, lo uint64) (uint64, uint64) {
	lo, borrow := bits.Sub64(0, lo, 0)
	return -hi - borrow, lo
}

// addDoubles returns x + y, if both are doubles.
func addDoubles(x, y Int) (sum Int, ok bool) {
	xHi, xLo, xFits := x.double()
	yHi, yLo, yFits := y.double()
	if !xFits || !yFits {
		return Int{}, false
	}
	lo, carry := bits.Add64(xLo, yLo, 0)
	hi := xHi + yHi + carry
	negative := int64(hi) < 0
	if negative {
		hi, lo = negateDouble(hi, lo)
	}
	return fromDouble(hi, lo, negative), true
}

// fewWords is the most for which a loop in Go multiplies sooner than math/big.
const fewWords = 8

// mulByWord returns x * y, for an x beyond int64.
func mulByWord(x Int, y int64) Int {
	words, carry := x.words(), uint64(0)
	product := make([]big.Word, len(words)+1)
	for i, word := range words {
		hi, lo := bits.Mul64(uint64(word), abs64(y))
		lo, overflow := bits.Add64(lo, carry, 0)
		product[i], carry = big.Word(lo), hi+overflow
	}
	product[len(words)] = big.Word(carry)
	for len(product) > 0 && product[len(product)-1] == 0 {
		product = product[:len(product)-1]
	}
	return fromWords(product, x.small^y < 0)
}
