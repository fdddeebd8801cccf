package host

import (
	"fmt"

	"github.com/bezout-lab/bezout/internal/show/printable"
)

func (p *Process) fmtTable() table {
	return table{
		"Scan":   func(a ...any) (int, error) { return fmt.Fscan(open(p.stdin), a...) },
		"Scanf":  func(format string, a ...any) (int, error) { return fmt.Fscanf(open(p.stdin), format, a...) },
		"Scanln": func(a ...any) (int, error) { return fmt.Fscanln(open(p.stdin), a...) },

		"Print":   func(a ...any) (int, error) { return printable.Fprint(open(p.stdout), a...) },
		"Println": func(a ...any) (int, error) { return printable.Fprintln(open(p.stdout), a...) },
		"Printf":  func(format string, a ...any) (int, error) { return printable.Fprintf(open(p.stdout), format, a...) },

		"Fprint": printable.Fprint, "Fprintln": printable.Fprintln, "Fprintf": printable.Fprintf,
		"Sprint": printable.Sprint, "Sprintln": printable.Sprintln, "Sprintf": printable.Sprintf,
		"Append": printable.Append, "Appendln": printable.Appendln, "Appendf": printable.Appendf,
		"Errorf": printable.Errorf,
	}
}
