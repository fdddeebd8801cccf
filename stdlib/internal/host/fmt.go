package host

import (
	"fmt"
	"io"
)

func (p *Process) fmtTable() table {
	return table{
		"Scan":   func(a ...any) (int, error) { return fmt.Fscan(open(p.stdin), a...) },
		"Scanf":  func(format string, a ...any) (int, error) { return fmt.Fscanf(open(p.stdin), format, a...) },
		"Scanln": func(a ...any) (int, error) { return fmt.Fscanln(open(p.stdin), a...) },

		"Print":   func(a ...any) (int, error) { return fmt.Fprint(open(p.stdout), printable(a)...) },
		"Println": func(a ...any) (int, error) { return fmt.Fprintln(open(p.stdout), printable(a)...) },
		"Printf": func(format string, a ...any) (int, error) {
			return fmt.Fprintf(open(p.stdout), format, printableBy(format, a)...)
		},
		"Fprint":   func(w io.Writer, a ...any) (int, error) { return fmt.Fprint(w, printable(a)...) },
		"Fprintln": func(w io.Writer, a ...any) (int, error) { return fmt.Fprintln(w, printable(a)...) },
		"Fprintf": func(w io.Writer, format string, a ...any) (int, error) {
			return fmt.Fprintf(w, format, printableBy(format, a)...)
		},
		"Sprint":   func(a ...any) string { return fmt.Sprint(printable(a)...) },
		"Sprintln": func(a ...any) string { return fmt.Sprintln(printable(a)...) },
		"Sprintf":  func(format string, a ...any) string { return fmt.Sprintf(format, printableBy(format, a)...) },
		"Append":   func(b []byte, a ...any) []byte { return fmt.Append(b, printable(a)...) },
		"Appendln": func(b []byte, a ...any) []byte { return fmt.Appendln(b, printable(a)...) },
		"Appendf": func(b []byte, format string, a ...any) []byte {
			return fmt.Appendf(b, format, printableBy(format, a)...)
		},
		"Errorf": func(format string, a ...any) error { return fmt.Errorf(format, printableBy(format, a)...) },
	}
}
