package display

import (
	"fmt"
	"math"
	"math/big"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
)

const (
	// maxDigits is the length above which an integer is shown shortened.
	maxDigits = 10_000
	// edgeDigits is how many digits are then shown at each end.
	edgeDigits = 40
)

// BigInt returns the number in v if v is an Int, a Mod or a *big.Int. The caller
// must not change it.
func BigInt(v reflect.Value) (*big.Int, bool) {
	switch v.Type() {
	case reflect.TypeFor[*big.Int]():
		return v.Interface().(*big.Int), !v.IsNil()
	case reflect.TypeFor[exact.Int]():
		return v.Interface().(exact.Int).Big(), true
	case reflect.TypeFor[exact.Mod]():
		return exact.Residue(v.Interface().(exact.Mod)).Big(), true
	}
	return nil, false
}

// bigNumber writes v if it is an integer or a fraction of unbounded size.
func bigNumber(v reflect.Value) (text string, shortened, ok bool) {
	if x, ok := BigInt(v); ok {
		text, shortened = integer(x)
		return text, shortened, true
	}
	var r *big.Rat
	switch v.Type() {
	case reflect.TypeFor[*big.Rat]():
		r = v.Interface().(*big.Rat)
	case reflect.TypeFor[exact.Rat]():
		if r = v.Interface().(exact.Rat).Big(); r.IsInt() {
			return bigNumber(reflect.ValueOf(r.Num()))
		}
	}
	if r == nil {
		return "", false, false
	}
	num, shortNum := integer(r.Num())
	denom, shortDenom := integer(r.Denom())
	return num + "/" + denom, shortNum || shortDenom, true
}

// maxTypesetBits bounds the parts of a typeset fraction, which cannot wrap: about 75 digits.
const maxTypesetBits = 250

// fractionLatex typesets v if it is a Rat that is neither whole nor very long.
func fractionLatex(v any) (string, bool) {
	r, ok := v.(exact.Rat)
	if !ok || exact.BitLen(r.Den()) == 1 || max(exact.BitLen(r.Num()), exact.BitLen(r.Den())) > maxTypesetBits {
		return "", false
	}
	sign := ""
	if exact.Sign(r.Num()) < 0 {
		sign = "-"
	}
	return fmt.Sprintf(`$\displaystyle %s\frac{%v}{%v}$`, sign, exact.Abs(r.Num()), r.Den()), true
}

// integer writes x in decimal, or its two ends and its length if it is too long.
func integer(x *big.Int) (text string, shortened bool) {
	atLeast := int(float64(x.BitLen()-1) * math.Log10(2)) // digits, and at most 2 too few
	if atLeast <= maxDigits {
		return x.String(), false
	}
	sign := ""
	if x.Sign() < 0 {
		sign = "-"
	}
	abs := new(big.Int).SetBits(x.Bits())
	dropped := atLeast - edgeDigits - 1
	head := quoPow10(abs, dropped).String()
	tail := new(big.Int).Rem(abs, pow10(edgeDigits))
	return fmt.Sprintf("%s%s…%0*d (%d digits)", sign, head[:edgeDigits], edgeDigits, tail, dropped+len(head)), true
}

func pow10(k int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(k)), nil) }

// quoPow10 returns ⌊x/10^k⌋ where that is short. The leading bits of both
// numbers settle it, unless a long run of zeros or nines follows in x.
func quoPow10(x *big.Int, k int) *big.Int {
	const keptBits = 512
	one, ten := big.NewInt(1), big.NewInt(10)
	low, high, shift := big.NewInt(1), big.NewInt(1), uint(0) // low<<shift ≤ 10^k ≤ high<<shift
	for bit := big.NewInt(int64(k)).BitLen() - 1; bit >= 0; bit-- {
		low.Mul(low, low)
		high.Mul(high, high)
		shift *= 2
		if k>>bit&1 == 1 {
			low.Mul(low, ten)
			high.Mul(high, ten)
		}
		if excess := uint(max(0, high.BitLen()-keptBits)); excess > 0 {
			low.Rsh(low, excess)
			high.Rsh(high, excess).Add(high, one)
			shift += excess
		}
	}
	top := new(big.Int).Rsh(x, shift)
	least := new(big.Int).Quo(top, high)
	if most := new(big.Int).Quo(top, low); least.Cmp(most) == 0 {
		return least
	}
	return least.Quo(x, pow10(k))
}
