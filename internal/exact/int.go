// Package exact holds Int, the integer of any size that cells use like a
// built-in one.
//
// Int's methods are those that users see. Its operators and conversions are
// plain functions, which fail through package task.
package exact

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// MaxBits is the most bits in the magnitude of an Int: about five million digits.
const MaxBits = 1 << 24

// An Int is an immutable integer. The zero value is 0, and == compares by number.
type Int struct {
	// Comparing small, then big, gives numeric order; fmt sorts map keys so.

	// small is the value, saturated to the range of int64.
	small int64
	// big is empty if the value is small and not the least int64. Otherwise it
	// is the magnitude's length, then the magnitude, both big-endian, and
	// complemented for a negative number.
	big string
}

const lengthBytes = 4

// leastInt64 needs an encoding, for no string sorts before the empty one.
var leastInt64 = Int{math.MinInt64, "\xff\xff\xff\xf7\x7f\xff\xff\xff\xff\xff\xff\xff"}

// Big returns x as a new *big.Int.
//
//	> pow(2, 100).Big().BitLen()
//	101
func (x Int) Big() *big.Int {
	if x.big == "" {
		return big.NewInt(x.small)
	}
	magnitude := x.big[lengthBytes:]
	z := new(big.Int).SetBytes(unsafe.Slice(unsafe.StringData(magnitude), len(magnitude)))
	if x.small > 0 {
		return z
	}
	words := z.Bits()
	size := (len(magnitude) + wordBytes - 1) / wordBytes
	words = append(words, make([]big.Word, size-len(words))...)
	for i := range words {
		words[i] = ^words[i]
	}
	words[size-1] &= ^big.Word(0) >> (8 * (size*wordBytes - len(magnitude)))
	return z.Neg(z.SetBits(words))
}

const wordBytes = int(unsafe.Sizeof(big.Word(0)))

// pack is the Int equal to z, which the caller has checked for size.
func pack(z *big.Int) Int {
	if z.IsInt64() {
		return FromInt64(z.Int64())
	}
	size := (z.BitLen() + 7) / 8
	b := make([]byte, lengthBytes+size)
	binary.BigEndian.PutUint32(b, uint32(size))
	z.FillBytes(b[lengthBytes:])
	small := int64(math.MaxInt64)
	if z.Sign() < 0 {
		small = math.MinInt64
		for i := range b {
			b[i] = ^b[i]
		}
	}
	return Int{small, unsafe.String(&b[0], len(b))}
}

// checkSize fails if a result has too many bits.
func checkSize(bits int64) {
	if bits > MaxBits {
		task.Check(errTooLarge)
	}
}

type sizeError struct{}

func (sizeError) Error() string {
	return "Int too large: the limit is 2^24 bits, about five million digits"
}

var errTooLarge error = sizeError{}

// Cmp is -1, 0 or +1 as x is less than, equal to or greater than y.
func Cmp(x, y Int) int {
	if x.small != y.small {
		return cmp.Compare(x.small, y.small)
	}
	return cmp.Compare(x.big, y.big)
}

// Sign is -1, 0 or +1 as x is negative, zero or positive.
func Sign(x Int) int { return cmp.Compare(x.small, 0) }

// BitLen is the number of bits in the magnitude of x.
func BitLen(x Int) int {
	if x.big == "" {
		return bitLen64(x.small)
	}
	top := x.big[lengthBytes]
	if x.small < 0 {
		top = ^top
	}
	return 8*(len(x.big)-lengthBytes-1) + bitLen64(int64(top))
}
