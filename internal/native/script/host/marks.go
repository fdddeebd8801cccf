package host

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/bezout-lab/bezout/internal/show/printable"
)

// A few fields and types cannot keep their names, and %+v, %#v and %T would
// show it. A script that has any calls the functions here in place of fmt's.
const (
	// FieldMark goes before the name of a field, to export it.
	FieldMark = "Ǆˑ"
	// TypeMark and a number go after the name of a type that is not the first of that name.
	TypeMark = "ˑǄ"
)

// Unmark removes the marks from the names in text.
func Unmark(text string) string {
	parts := strings.Split(text, TypeMark)
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789"), "_")
	}
	return strings.ReplaceAll(strings.Join(parts, ""), FieldMark, "")
}

// PlainSprintf is fmt.Sprintf with no marks.
func PlainSprintf(format string, a ...any) string { return Unmark(printable.Sprintf(format, a...)) }

// PlainFprintf is fmt.Fprintf with no marks.
func PlainFprintf(w io.Writer, format string, a ...any) (int, error) {
	return w.Write([]byte(PlainSprintf(format, a...)))
}

// PlainPrintf is fmt.Printf with no marks.
func PlainPrintf(format string, a ...any) (int, error) {
	return PlainFprintf(Tracked(os.Stdout), format, a...)
}

// PlainAppendf is fmt.Appendf with no marks.
func PlainAppendf(b []byte, format string, a ...any) []byte {
	return append(b, PlainSprintf(format, a...)...)
}

// PlainErrorf is fmt.Errorf with no marks.
func PlainErrorf(format string, a ...any) error {
	err := printable.Errorf(format, a...)
	text := Unmark(err.Error())
	if text == err.Error() {
		return err
	}
	var wrapped []any
	switch err := err.(type) {
	case interface{ Unwrap() error }:
		wrapped = append(wrapped, err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			wrapped = append(wrapped, inner)
		}
	}
	return fmt.Errorf("%s"+strings.Repeat("%.0w", len(wrapped)), append([]any{text}, wrapped...)...)
}
