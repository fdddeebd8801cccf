// Package printable has fmt's functions for the values of cells. Each is the
// original, given arguments that it prints rightly.
//
// Left alone, fmt ends the process on a value that contains itself, or on a map
// that a goroutine is writing. It also prints the representation of an exact
// number that lies behind an unexported field, and sorts map keys by that.
package printable

import (
	"fmt"
	"io"
)

func Fprint(w io.Writer, a ...any) (int, error)   { return fmt.Fprint(w, printable(a)...) }
func Fprintln(w io.Writer, a ...any) (int, error) { return fmt.Fprintln(w, printable(a)...) }
func Fprintf(w io.Writer, format string, a ...any) (int, error) {
	return fmt.Fprintf(w, format, printableBy(format, a)...)
}

func Sprint(a ...any) string                 { return fmt.Sprint(printable(a)...) }
func Sprintln(a ...any) string               { return fmt.Sprintln(printable(a)...) }
func Sprintf(format string, a ...any) string { return fmt.Sprintf(format, printableBy(format, a)...) }

func Append(b []byte, a ...any) []byte   { return fmt.Append(b, printable(a)...) }
func Appendln(b []byte, a ...any) []byte { return fmt.Appendln(b, printable(a)...) }
func Appendf(b []byte, format string, a ...any) []byte {
	return fmt.Appendf(b, format, printableBy(format, a)...)
}

func Errorf(format string, a ...any) error { return fmt.Errorf(format, printableBy(format, a)...) }
