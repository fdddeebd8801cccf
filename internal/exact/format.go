package exact

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// String returns the decimal digits of x.
//
//	> len(pow(2, 1000).String())
//	302
func (x Int) String() string {
	switch {
	case x.big == "":
		return strconv.FormatInt(x.small, 10)
	case x.small < 0:
		return "-" + magnitudeText(x, 10)
	}
	return magnitudeText(x, 10)
}

// Brief writes x for a message: in full unless it is long.
func Brief(x Int) string {
	switch size := BitLen(x); {
	case size <= 200:
		return x.String()
	case x.small < 0:
		return fmt.Sprintf("a negative number of %d bits", size)
	default:
		return fmt.Sprintf("a number of %d bits", size)
	}
}

// Format gives an Int the verbs and flags that package fmt has for an int.
// The verb %s is the same as %d.
//
//	> fmt.Sprintf("%#x", Int(1)<<64)
//	0x10000000000000000
func (x Int) Format(s fmt.State, verb rune) {
	if verb == 's' {
		verb = 'd'
	}
	var text string
	_, hasWidth := s.Width()
	_, hasPrecision := s.Precision()
	switch {
	case (verb == 'v' || verb == 'd') && !hasWidth && !hasPrecision && !s.Flag('+') && !s.Flag(' '):
		text = x.String()
	case !strings.ContainsRune("bcdoOqxXUv", verb):
		text = "%!" + string(verb) + "(Int=" + x.String() + ")"
	case x.big == "" || verb == 'c' || verb == 'q':
		text = fmt.Sprintf(fmt.FormatString(s, verb), x.small)
	default:
		text = formatDigits(x, s, verb)
	}
	_, _ = io.WriteString(s, text) // fmt's buffer cannot fail
}

// formatDigits lays out x, which is not 0, for a numeric verb.
func formatDigits(x Int, s fmt.State, verb rune) string {
	var sign, prefix string
	switch {
	case x.small < 0:
		sign = "-"
	case s.Flag('+') && verb != 'v':
		sign = "+"
	case s.Flag(' '):
		sign = " "
	}
	base := 10
	switch verb {
	case 'b':
		base = 2
	case 'o', 'O':
		base = 8
	case 'x', 'X', 'U':
		base = 16
	}
	digits := magnitudeText(x, base)
	if verb == 'X' || verb == 'U' {
		digits = strings.ToUpper(digits)
	}

	width, _ := s.Width()
	leastDigits, hasPrecision := s.Precision()
	if !hasPrecision && s.Flag('0') && !s.Flag('-') && verb != 'U' {
		leastDigits = width - len(sign)
	}
	digits = strings.Repeat("0", max(0, leastDigits-len(digits))) + digits
	switch {
	case verb == 'U':
		prefix = "U+"
	case !s.Flag('#') || base == 10:
	case base != 8:
		prefix = "0" + string(verb)
	case digits[0] != '0':
		prefix = "0"
	}
	if verb == 'O' {
		prefix = "0o" + prefix
	}

	return pad(sign+prefix+digits, s)
}

// pad fills text with spaces to the width that s asks for.
func pad(text string, s fmt.State) string {
	width, _ := s.Width()
	padding := strings.Repeat(" ", max(0, width-len(text)))
	if s.Flag('-') {
		return text + padding
	}
	return padding + text
}

// MarshalText writes x in decimal.
func (x Int) MarshalText() ([]byte, error) { return []byte(x.String()), nil }

// MarshalJSON writes x as a JSON number, with all its digits.
func (x Int) MarshalJSON() ([]byte, error) { return x.MarshalText() }
