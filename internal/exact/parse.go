package exact

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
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
		if len(text) > 40 {
			text = text[:40] + "..."
		}
		return Int{}, fmt.Errorf("%q is not an integer", text)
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
	return pack(z), nil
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

// Scan lets fmt.Scan and its kin read an Int as they read an int.
//
//	> var x Int
//	> fmt.Sscan("123456789012345678901234567890", &x); x + 1
//	123456789012345678901234567891
func (x *Int) Scan(s fmt.ScanState, verb rune) error {
	base := baseOf(verb)
	if verb == 'd' {
		base = 10
	} else if base == 0 && verb != 'v' {
		return errors.New("bad verb '%" + string(verb) + "' for Int")
	}
	s.SkipSpace()
	if _, _, err := s.ReadRune(); err == io.EOF {
		// fmt would turn a returned io.EOF into another error, but an int
		// gives io.EOF here, and fmt recovers this panic as that.
		panic(io.EOF)
	}
	if err := s.UnreadRune(); err != nil {
		return err
	}
	token, err := s.Token(false, numberMatcher(base))
	if err != nil {
		return err
	}
	if len(token) == 0 {
		return errors.New("expected integer")
	}
	return x.set(string(token), base)
}

// numberMatcher accepts the characters of a number, one after another.
func numberMatcher(base int) func(rune) bool {
	allowed := "0123456789_"
	if base != 0 {
		allowed = digitsOf(base)
	}
	var signed, leadingZero bool
	count := 0
	return func(r rune) bool {
		if count == 0 && !signed && (r == '+' || r == '-') {
			signed = true
			return true
		}
		count++
		switch {
		case count == 1:
			leadingZero = base == 0 && r == '0'
		case count == 2 && leadingZero && baseOf(r) != 0:
			allowed = digitsOf(baseOf(r)) + "_"
			return true
		case count == 2 && leadingZero:
			allowed = digitsOf(8) + "_"
		}
		return strings.ContainsRune(allowed, r)
	}
}

func (x *Int) set(text string, base int) error {
	v, err := parse(text, base)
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
