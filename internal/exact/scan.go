package exact

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// Scan lets fmt.Scan and its kin read an Int as they read an int. It also reads
// a whole number written as 1e9 or 1.5e9, and gives an error for 2.5.
//
//	> var x, y Int
//	> fmt.Sscan("123456789012345678901234567890 1e9", &x, &y); x + y
//	123456789012345678902234567890
func (x *Int) Scan(s fmt.ScanState, verb rune) error {
	base := baseOf(verb)
	if verb == 'd' {
		base = 10
	} else if base == 0 && verb != 'v' {
		return errors.New("bad verb '%" + string(verb) + "' for Int")
	}
	text, err := scanNumber(s, integerMatcher(base))
	if err != nil {
		return err
	}
	if text == "" {
		return errors.New("expected integer")
	}
	if (base == 0 || base == 10) && !strings.ContainsAny(text, "xXbBoO") {
		// "%d.%d" is a common format, so %d stops at a point.
		rest, err := s.Token(false, decimalMatcher(verb == 'v'))
		if text += string(rest); err != nil {
			return err
		}
	}
	return x.set(text, base)
}

// scanNumber skips spaces, and reads the characters that accept takes.
func scanNumber(s fmt.ScanState, accept func(rune) bool) (string, error) {
	s.SkipSpace()
	if _, _, err := s.ReadRune(); err == io.EOF {
		// fmt would turn a returned io.EOF into another error, but an int
		// gives io.EOF here, and fmt recovers this panic as that.
		panic(io.EOF)
	}
	if err := s.UnreadRune(); err != nil {
		return "", err
	}
	token, err := s.Token(false, accept)
	return string(token), err
}

// integerMatcher accepts the characters of an integer, one after another.
func integerMatcher(base int) func(rune) bool {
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
		}
		return strings.ContainsRune(allowed, r)
	}
}

// decimalMatcher accepts the fraction and the exponent that may follow a number's first digits.
func decimalMatcher(allowPoint bool) func(rune) bool {
	const digits = "0123456789"
	allowed := "eE"
	if allowPoint {
		allowed += "."
	}
	return func(r rune) bool {
		if !strings.ContainsRune(allowed, r) {
			return false
		}
		switch {
		case r == '.':
			allowed = digits + "eE"
		case r == 'e' || r == 'E':
			allowed = digits + "+-"
		case strings.Contains(allowed, "+"):
			allowed = digits
		}
		return true
	}
}

// Scan lets fmt.Scan and its kin read a Rat written as 3, -5/6, 0.25 or 1e-3.
//
//	> var r Rat
//	> fmt.Sscan("0.25", &r); r
//	1/4
func (r *Rat) Scan(s fmt.ScanState, verb rune) error {
	if !strings.ContainsRune("vsdefg", verb) {
		return errors.New("bad verb '%" + string(verb) + "' for Rat")
	}
	text, err := scanNumber(s, func(c rune) bool { return strings.ContainsRune("+-/.0123456789eE", c) })
	if err != nil {
		return err
	}
	return r.UnmarshalText([]byte(text))
}

// Scan lets fmt.Scan and its kin read an integer into a Mod, which keeps its modulus.
//
//	> x := Mod(0, 7)
//	> fmt.Sscan("100", &x); x
//	2
func (x *Mod) Scan(s fmt.ScanState, verb rune) error {
	return x.update(func(n *Int) error { return n.Scan(s, verb) })
}
