package exact

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Parse reads an integer literal of Go, with an optional sign: 12, -0x1f, 017, 1_000.
func Parse(literal string) (Int, error) { return parse(literal, 0) }

// parse follows strconv.ParseInt, in which base 0 allows prefixes and underscores.
func parse(text string, base int) (Int, error) {
	if v, err := strconv.ParseInt(text, base, 64); err == nil {
		return FromInt64(v), nil
	}
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 0 {
		digits, base = plainDigits(digits)
	}
	if digits == "" || strings.Trim(digits, digitsOf(base)) != "" {
		return Int{}, notA("an integer", text)
	}
	digits = strings.TrimLeft(digits, "0")
	if float64(len(digits)-1)*math.Log2(float64(base)) > MaxBits {
		return Int{}, errTooLarge
	}
	z := new(tens).parseDigits("0"+digits, base)
	if z.BitLen() > MaxBits {
		return Int{}, errTooLarge
	}
	if negative {
		z.Neg(z)
	}
	return adopt(z), nil
}

func digitsOf(base int) string {
	if base == 16 {
		return "0123456789abcdefABCDEF"
	}
	return "0123456789"[:base]
}

// baseOf is the base that a prefix's letter or a verb names, or 0.
func baseOf(letter rune) int {
	switch letter {
	case 'b', 'B':
		return 2
	case 'o', 'O':
		return 8
	case 'x', 'X':
		return 16
	}
	return 0
}

// plainDigits strips a literal's prefix and underscores. It returns no digits
// if an underscore is misplaced.
func plainDigits(literal string) (digits string, base int) {
	digits, base = literal, 10
	if len(literal) > 1 && literal[0] == '0' {
		if base = baseOf(rune(literal[1])); base != 0 {
			digits = literal[2:]
		} else {
			base = 8
		}
	}
	if strings.HasPrefix(literal, "_") || strings.HasSuffix(literal, "_") || strings.Contains(literal, "__") {
		return "", base
	}
	return strings.ReplaceAll(digits, "_", ""), base
}

var decimalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$`)
})

// parseDecimal reads a number such as 12, -0.25 or 1.5e9, exactly.
func parseDecimal(text string) (Rat, error) {
	parts := decimalPattern().FindStringSubmatch(text)
	if parts == nil || parts[2]+parts[3] == "" {
		return Rat{}, notA("a number", text)
	}
	sign, digits := parts[1], parts[2]+parts[3]
	written, err := strconv.ParseInt(cmp.Or(parts[4], "0"), 10, 32)
	exponent := int(written) - len(parts[3])
	if err != nil || float64(len(digits)+max(exponent, -exponent))*math.Log2(10) > MaxBits {
		return Rat{}, errTooLarge
	}
	x, err := parse(sign+digits, 10)
	scale := Pow(FromInt(10), FromInt(max(exponent, -exponent)))
	if exponent < 0 {
		return NewRat(x, scale), err
	}
	return Rat{num: Mul(x, scale)}, err
}

// parseWhole is parse, but also reads a whole number written as 1e9 or 2.0.
func parseWhole(text string, base int) (Int, error) {
	x, err := parse(text, base)
	if err == nil || base != 0 && base != 10 || !strings.ContainsAny(text, ".eE") {
		return x, err
	}
	r, decimalErr := parseDecimal(text)
	switch {
	case errors.Is(decimalErr, errTooLarge):
		return Int{}, decimalErr
	case decimalErr != nil || r.Den() != one:
		return Int{}, err
	}
	return r.num, nil
}

func notA(kind, text string) error {
	if len(text) > 40 {
		text = text[:40] + "..."
	}
	return fmt.Errorf("%q is not %s", text, kind)
}

func (x *Int) set(text string, base int) error {
	v, err := parseWhole(text, base)
	if err == nil {
		*x = v
	}
	return err
}

// UnmarshalText reads an integer written as in Go source.
func (x *Int) UnmarshalText(text []byte) error { return x.set(string(text), 0) }

// UnmarshalJSON reads a JSON integer of any size, quoted or not.
func (x *Int) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	return x.set(strings.Trim(string(text), `"`), 10)
}
