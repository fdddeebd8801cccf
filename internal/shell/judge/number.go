package judge

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	maxDigits = 1_000_000
	// floatDigits is how many digits survive a trip through floating point.
	floatDigits = 15
)

// A notNumberError is for a field that is no number in any notation.
type notNumberError string

func (e notNumberError) Error() string { return fmt.Sprintf("%s is not a number", quoted(string(e))) }

// numberParts matches the whole part, the last point or comma with its digits, and the exponent.
var numberParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d[\d.,'_ \x{A0}]*?|)(?:([.,])(\d*))?([eE][+-]?\d+)?$`)
})

// wholeNumber returns the plain digits of a field, with its minus sign if any.
// The line's separator says what a comma or a space inside the field can mean.
func wholeNumber(field string, separator rune) (string, error) {
	sign, text := "", strings.TrimPrefix(field, "+")
	if rest, negative := strings.CutPrefix(field, "-"); negative {
		sign, text = "-", rest
	}
	digits, ok := text, allDigits(text)
	if !ok {
		digits, ok = ungroup(text)
		if ok && strings.Count(text, ".") == 1 || ok && separator == ';' && strings.Count(text, ",") == 1 {
			return "", fmt.Errorf("%s may be a decimal or have a separator of thousands; write plain digits", quoted(field))
		}
	}
	if !ok {
		var err error
		if digits, err = decimal(field, text); err != nil {
			return "", err
		}
	}
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0", nil
	}
	if len(digits) > maxDigits {
		return "", tooLong(field)
	}
	return sign + digits, nil
}

// decimal reads text with a point or an exponent, if no digit can have been lost.
func decimal(field, text string) (string, error) {
	parts := numberParts().FindStringSubmatch(text)
	if parts == nil || parts[1]+parts[3] == "" {
		return "", notNumberError(field)
	}
	whole, point, fraction, exponent := parts[1], parts[2], parts[3], parts[4]
	if whole != "" && !allDigits(whole) {
		var ok bool
		if whole, ok = ungroup(whole); !ok || point != "" && strings.Contains(parts[1], point) {
			return "", notNumberError(field)
		}
	}
	shift := 0
	if exponent != "" {
		var err error
		if shift, err = strconv.Atoi(exponent[1:]); err != nil || shift > maxDigits || shift < -maxDigits {
			return "", tooLong(field)
		}
	}
	digits, zeros := whole+fraction, shift-len(fraction)
	// People type 1e18. Programs write 1E+18, 1e+18 or 1.2e18, and round.
	if typed := point == "" && strings.HasPrefix(exponent, "e") && allDigits(exponent[1:]); typed {
		return digits + strings.Repeat("0", zeros), nil
	}
	kept := max(len(digits)+min(zeros, 0), 0)
	switch {
	case strings.Trim(digits[kept:], "0") != "":
		return "", fmt.Errorf("%s is not a whole number", quoted(field))
	case zeros > 0 || len(strings.TrimLeft(digits[:kept], "0")) > floatDigits:
		return "", fmt.Errorf("%s may have been rounded, as by a spreadsheet; write all its digits, in a cell formatted as text", quoted(field))
	case point == "," && len(fraction) == 3:
		return "", fmt.Errorf("%s may be a decimal or have a separator of thousands; write plain digits", quoted(field))
	}
	return digits[:kept], nil
}

// ungroup removes the separators from 1,234,567 and its kin, such as India's 12,34,567.
func ungroup(text string) (digits string, ok bool) {
	for _, mark := range []string{",", ".", "'", "_", " ", string(fixedSpace)} {
		groups := strings.Split(text, mark)
		last := len(groups) - 1
		if last == 0 {
			continue
		}
		for i, group := range groups {
			fits := len(group) == 3 || i == 0 && len(group) < 3 || i < last && len(group) == 2 && mark == ","
			if !fits || !allDigits(group) || text[0] == '0' {
				return "", false
			}
		}
		return strings.Join(groups, ""), true
	}
	return "", false
}

func allDigits(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return s != ""
}

func tooLong(field string) error {
	return fmt.Errorf("%s passes the limit of %d digits", quoted(field), maxDigits)
}

// quoted puts a user's text, or the start of it, in a message.
func quoted(text string) string {
	const most = 40
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}
