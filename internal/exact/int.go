package exact

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// MaxBits is the most bits in the magnitude of an Int: about five million digits.
const MaxBits = 1 << 24

// An Int is an immutable integer. The zero value is 0, and == compares by number.
type Int struct {
	// Generated machine code relies on this layout.

	// small is the value, saturated to the range of int64.
	small int64
	// big is empty if the value fits in an int64. Otherwise its bytes are the
	// words of the magnitude, as math/big keeps them. It is a string so that ==
	// and maps look at its contents.
	big string
}

const wordBytes = 8

var _ [wordBytes]byte = [unsafe.Sizeof(big.Word(0))]byte{} // words must have 64 bits

// words is the magnitude of an Int that is beyond int64. It must not be changed.
func (x Int) words() []big.Word {
	return unsafe.Slice((*big.Word)(unsafe.Pointer(unsafe.StringData(x.big))), len(x.big)/wordBytes)
}

// view returns x as a *big.Int that shares its storage, and must not be changed.
func (x Int) view() *big.Int { return x.viewIn(new(big.Int)) }

// viewIn is apart from view so that view is inlined, and its result stays on the stack.
func (x Int) viewIn(z *big.Int) *big.Int {
	if x.big == "" {
		return z.SetInt64(x.small)
	}
	if z.SetBits(x.words()); x.small < 0 {
		z.Neg(z)
	}
	return z
}

// Big returns x as a new *big.Int.
//
//	> pow(2, 100).Big().BitLen()
//	101
func (x Int) Big() *big.Int {
	if x.big == "" {
		return big.NewInt(x.small)
	}
	return new(big.Int).Set(x.view())
}

// room returns a zero that can grow to so many words with no further allocation.
func room(words int) *big.Int { return roomIn(new(big.Int), words) }

// roomIn is apart from room, as viewIn is from view.
func roomIn(z *big.Int, words int) *big.Int { return z.SetBits(allocate(words)) }

// allocate returns an empty slice with the given capacity, which may not have been cleared.
func allocate(words int) []big.Word {
	if words <= 32 {
		return make([]big.Word, 0, words)
	}
	// Clearing would take half as long as an addition, and a Builder does not clear.
	var b strings.Builder
	b.Grow(words * wordBytes)
	b.WriteByte(0)
	return unsafe.Slice((*big.Word)(unsafe.Pointer(unsafe.StringData(b.String()))), words)[:0]
}

// wordCount is the length of the magnitude of x, counting 0 as one word.
func wordCount(x Int) int { return max(1, len(x.big)/wordBytes) }

// adopt returns the Int equal to z, and takes over its storage. It fails past MaxBits.
func adopt(z *big.Int) Int { return fromWords(z.Bits(), z.Sign() < 0) }

// fromWords takes over a magnitude that has no leading zeros.
func fromWords(magnitude []big.Word, negative bool) Int {
	limit, saturated := big.Word(math.MaxInt64), int64(math.MaxInt64)
	if negative {
		limit, saturated = limit+1, math.MinInt64
	}
	switch n := len(magnitude); {
	case n == 0:
		return Int{}
	case n == 1 && magnitude[0] <= limit && negative:
		return Int{small: -int64(magnitude[0])}
	case n == 1 && magnitude[0] <= limit:
		return Int{small: int64(magnitude[0])}
	case n > MaxBits/64:
		Fail(errTooLarge)
	case cap(magnitude) > 2*n+8: // a remainder must not keep its dividend's room
		magnitude = slices.Clone(magnitude)
	}
	return Int{saturated, unsafe.String((*byte)(unsafe.Pointer(&magnitude[0])), len(magnitude)*wordBytes)}
}

// fromDouble is ±(hi·2^64 + lo).
func fromDouble(hi, lo uint64, negative bool) Int {
	switch {
	case hi != 0:
		return fromWords([]big.Word{big.Word(lo), big.Word(hi)}, negative)
	case negative && lo <= 1<<63:
		return Int{small: -int64(lo)}
	case lo <= math.MaxInt64:
		return Int{small: int64(lo)}
	}
	return fromWords([]big.Word{big.Word(lo)}, negative)
}

// checkSize fails if a result would have too many bits.
func checkSize(bits int64) {
	if bits > MaxBits {
		Fail(errTooLarge)
	}
}

var errTooLarge = errors.New("Int too large: the limit is 2^24 bits, about five million digits") //nolint:staticcheck // Int is a name

// Cmp is -1, 0 or +1 as x is less than, equal to or greater than y.
func Cmp(x, y Int) int {
	if x.small != y.small || bothSmall(x, y) {
		return cmp.Compare(x.small, y.small)
	}
	return x.view().Cmp(y.view())
}

// Sign is -1, 0 or +1 as x is negative, zero or positive.
func Sign(x Int) int { return cmp.Compare(x.small, 0) }

// BitLen is the number of bits in the magnitude of x.
func BitLen(x Int) int {
	if x.big == "" {
		return bitLen64(x.small)
	}
	words := x.words()
	return 64*(len(words)-1) + bits.Len(uint(words[len(words)-1]))
}

// hasBit reports whether bit i is set in x, for x ≥ 0 and i below its BitLen.
func hasBit(x Int, i int) bool {
	if x.big == "" {
		return x.small>>i&1 == 1
	}
	return x.words()[i/64]>>(i%64)&1 == 1
}
