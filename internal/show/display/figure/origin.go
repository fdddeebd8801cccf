package figure

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// narrow is the ratio of a range to its values' size, below which the labels of
// an axis would differ only after nine digits. Such an axis counts from an origin.
const narrow = 1e-9

// A span gathers the exact range of an axis, whose series may have different bases.
type span struct{ low, high *big.Rat }

// add widens s by the values base + e.
func (s *span) add(base *big.Int, e extent) {
	if e.count == 0 {
		return
	}
	low, high := plus(base, e.low), plus(base, e.high)
	if s.low == nil || low.Cmp(s.low) < 0 {
		s.low = low
	}
	if s.high == nil || high.Cmp(s.high) > 0 {
		s.high = high
	}
}

func plus(base *big.Int, v float64) *big.Rat {
	sum := new(big.Rat).SetFloat64(v)
	if base != nil {
		sum.Add(sum, new(big.Rat).SetInt(base))
	}
	return sum
}

// An origin is the number that an axis counts from. The zero origin is 0.
type origin struct {
	value *big.Rat
	text  string
}

// origin returns a round number near a narrow span, and 0 for any other.
func (s span) origin() origin {
	if s.low == nil {
		return origin{}
	}
	low, _ := s.low.Float64()
	width, _ := new(big.Rat).Sub(s.high, s.low).Float64()
	if width == 0 || width >= narrow*math.Abs(low) {
		return origin{}
	}
	exponent := int(math.Ceil(math.Log10(width))) + 1
	unit, _ := new(big.Rat).SetString("1e" + strconv.Itoa(exponent))
	units, _ := new(big.Rat).SetString(new(big.Rat).Quo(s.low, unit).FloatString(0))
	value := new(big.Rat).Mul(units, unit)

	magnitude := new(big.Rat).Abs(value)
	text := strings.TrimLeft(units.RatString(), "-")
	digits := strings.TrimRight(text, "0")
	power := exponent + len(text) - 1
	text = strings.TrimSuffix(digits[:1]+"."+digits[1:], ".") + "e" + strconv.Itoa(power)
	if full := magnitude.FloatString(max(0, len(digits)-1-power)); len(full) <= len(text) {
		text = full
	}
	return origin{value, text}
}

// shift is what turns the values of a series with the given base into distances from o.
func (o origin) shift(base *big.Int) float64 {
	distance := plus(base, 0)
	if o.value != nil {
		distance.Sub(distance, o.value)
	}
	shift, _ := distance.Float64()
	return shift
}

// label names an axis that counts from o: "n − 1e15". variable stands for a missing name.
func (o origin) label(name, variable string) string {
	switch {
	case o.value == nil:
		return name
	case name == "":
		name = variable
	}
	if o.value.Sign() < 0 {
		return name + " + " + o.text
	}
	return name + " − " + o.text
}
