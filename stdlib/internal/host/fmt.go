package host

import "fmt"

func (p *Process) fmtTable() table {
	return table{
		"Print":   func(a ...any) (int, error) { return fmt.Fprint(open(p.stdout), a...) },
		"Printf":  func(format string, a ...any) (int, error) { return fmt.Fprintf(open(p.stdout), format, a...) },
		"Println": func(a ...any) (int, error) { return fmt.Fprintln(open(p.stdout), a...) },
		"Scan":    func(a ...any) (int, error) { return fmt.Fscan(open(p.stdin), a...) },
		"Scanf":   func(format string, a ...any) (int, error) { return fmt.Fscanf(open(p.stdin), format, a...) },
		"Scanln":  func(a ...any) (int, error) { return fmt.Fscanln(open(p.stdin), a...) },
	}
}
