package exact

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// A Rat is an immutable fraction. The zero value is 0, and == compares by number.
type Rat struct {
	// num and den are coprime. den is at least 2, or else 0 in place of 1.
	num, den Int
}

// NewRat is num/den. It fails if den is 0.
func NewRat(num, den Int) Rat {
	if den.small == 0 {
		failf("Rat: the denominator must not be 0")
	}
	g := GCD(num, den)
	return coprime(Quo(num, g), Quo(den, g))
}

// coprime is num/den, where these have no common factor.
func coprime(num, den Int) Rat {
	if den.small < 0 {
		num, den = Neg(num), Neg(den)
	}
	if den == one {
		den = Int{}
	}
	return Rat{num, den}
}

// RatFromBig copies z. It fails on nil.
func RatFromBig(z *big.Rat) Rat {
	if z == nil {
		failf("cannot convert a nil *big.Rat to Rat")
	}
	return coprime(FromBig(z.Num()), FromBig(z.Denom()))
}

// ratFromFloat is the exact value of f.
func ratFromFloat(f float64) Rat {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		failf("cannot convert %v to Rat", f)
	}
	return RatFromBig(new(big.Rat).SetFloat64(f))
}

// Num is the numerator in lowest terms, which has the sign of r.
//
//	> Rat(6, -4).Num()
//	-3
func (r Rat) Num() Int { return r.num }

// Den is the denominator in lowest terms, which is positive.
//
//	> Rat(6, -4).Den()
//	2
func (r Rat) Den() Int {
	if r.den.small == 0 {
		return one
	}
	return r.den
}

// Big returns r as a new *big.Rat.
//
//	> Rat(1, 3).Big().FloatString(5)
//	0.33333
func (r Rat) Big() *big.Rat {
	z := new(big.Rat).SetInt(r.num.view())
	z.Denom().Set(r.Den().view()) // SetFrac would look for a common factor
	return z
}

// addRat divides by the denominators' gcd first, which keeps the numbers small
// (Knuth, The Art of Computer Programming, 4.5.1).
func addRat(x, y Rat) Rat {
	g := GCD(x.Den(), y.Den())
	xScale, yScale := Quo(y.Den(), g), Quo(x.Den(), g)
	sum := Add(Mul(x.num, xScale), Mul(y.num, yScale))
	common := GCD(sum, g)
	return coprime(Quo(sum, common), Mul(yScale, Quo(y.Den(), common)))
}

func negRat(x Rat) Rat { return Rat{Neg(x.num), x.den} }

func subRat(x, y Rat) Rat { return addRat(x, negRat(y)) }

func mulRat(x, y Rat) Rat {
	g, h := GCD(x.num, y.Den()), GCD(y.num, x.Den())
	return coprime(Mul(Quo(x.num, g), Quo(y.num, h)), Mul(Quo(x.Den(), h), Quo(y.Den(), g)))
}

func invertRat(x Rat) Rat {
	if x.num.small == 0 {
		failf("division by zero")
	}
	return coprime(x.Den(), x.num)
}

func quoRat(x, y Rat) Rat { return mulRat(x, invertRat(y)) }

// CmpRat is -1, 0 or +1 as x is less than, equal to or greater than y.
func CmpRat(x, y Rat) int {
	if x.den == y.den {
		return Cmp(x.num, y.num)
	}
	if max(BitLen(x.num)+BitLen(y.den), BitLen(y.num)+BitLen(x.den)) > MaxBits {
		return multiply(x.num.view(), y.Den().view()).Cmp(multiply(y.num.view(), x.Den().view()))
	}
	return Cmp(Mul(x.num, y.Den()), Mul(y.num, x.Den()))
}

// AbsRat is the magnitude of x.
func AbsRat(x Rat) Rat { return Rat{Abs(x.num), x.den} }

// PowRat is x to the power n, which may be negative unless x is 0.
func PowRat(x Rat, n Int) Rat {
	if n.small < 0 {
		x, n = invertRat(x), Neg(n)
	}
	return coprime(Pow(x.num, n), Pow(x.Den(), n))
}

// ratToFloat64 is the float64 nearest to r. It fails on overflow.
func ratToFloat64(r Rat) float64 {
	if max(BitLen(r.num), BitLen(r.den)) <= 53 { // both are exact, so one division rounds rightly
		return float64(r.num.small) / float64(r.Den().small)
	}
	f, _ := r.Big().Float64()
	if math.IsInf(f, 0) {
		failToFit(Quo(r.num, r.Den()), "float64")
	}
	return f
}

func ratToFloat32(r Rat) float32 {
	f, _ := r.Big().Float32()
	if math.IsInf(float64(f), 0) {
		failToFit(Quo(r.num, r.Den()), "float32")
	}
	return f
}

// String writes r in lowest terms, and a whole number with no denominator.
//
//	> Rat(10, 4).String() + " " + Rat(8, 4).String()
//	5/2 2
func (r Rat) String() string {
	if r.den.small == 0 {
		return r.num.String()
	}
	return r.num.String() + "/" + r.den.String()
}

// Format writes a fraction for %v, %s and %d. For %f it writes as many exact
// decimals as the precision asks for, with a half rounded away from zero; %e and
// %g work too.
//
//	> fmt.Sprintf("%v is %.30f", Rat(1, 7), Rat(1, 7))
//	1/7 is 0.142857142857142857142857142857
func (r Rat) Format(s fmt.State, verb rune) {
	precision, hasPrecision := s.Precision()
	var text string
	switch verb {
	case 'v', 's', 'd':
		text = r.String()
	case 'f', 'F':
		if !hasPrecision {
			precision = 6
		}
		text = r.Big().FloatString(precision)
	case 'e', 'E', 'g', 'G':
		bits := uint(53) // so that %g is as short as a float64's
		if hasPrecision {
			bits = uint(4*precision + BitLen(r.num) + BitLen(r.den) + 64)
		}
		new(big.Float).SetPrec(bits).SetRat(r.Big()).Format(s, verb)
		return
	case 'q':
		text = strconv.Quote(r.String())
	default:
		text = "%!" + string(verb) + "(Rat=" + r.String() + ")"
	}
	sign := ""
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		sign, text = "-", digits
	} else if s.Flag('+') && verb != 'v' {
		sign = "+"
	} else if s.Flag(' ') {
		sign = " "
	}
	if width, _ := s.Width(); s.Flag('0') && !s.Flag('-') {
		text = strings.Repeat("0", max(0, width-len(sign+text))) + text
	}
	_, _ = io.WriteString(s, pad(sign+text, s)) // fmt's buffer cannot fail
}

// MarshalText writes r as String does. So JSON holds it as a string.
func (r Rat) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a fraction such as -5/6, or a decimal such as 0.25 or 1e-3.
func (r *Rat) UnmarshalText(text []byte) error {
	above, below, isFraction := strings.Cut(string(text), "/")
	x, err := parseDecimal(above)
	if err == nil && isFraction {
		var y Rat
		if y, err = parseDecimal(below); err == nil && y.num.small == 0 {
			err = notA("a number: its denominator is 0", string(text))
		} else if err == nil {
			x = quoRat(x, y)
		}
	}
	if err == nil {
		*r = x
	}
	return err
}

// UnmarshalJSON reads a JSON number, or a string that UnmarshalText takes.
func (r *Rat) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return r.UnmarshalText([]byte(strings.Trim(string(text), `"`)))
}
