package terminal

import (
	"context"
	"go/token"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/session"
)

// A cellReader cuts an input into cells. A cell is one statement with the
// comments above it, several declarations that need each other, or a %% magic
// with its statements.
type cellReader struct {
	in *input
	// readLine takes the next line of in, which follows the given ones in its cell.
	readLine func(ctx context.Context, before []string) (string, error)
	// isDefined reports whether the session knows a name.
	isDefined func(name string) bool

	// pastes is set at a terminal, where lines that come together are one paste.
	pastes bool

	// planned is the numbers of lines in the next cells. It holds while in.taken is
	// plannedAt: a cell that reads input takes lines that were counted as code.
	planned   []int
	plannedAt int
}

// next returns the next cell. With an error, it returns what had been read of one.
func (r *cellReader) next(ctx context.Context) (string, error) {
	var lines []string
	for want, final := 1, false; ; {
		for len(lines) < want {
			line, err := r.readLine(ctx, lines)
			if err != nil {
				r.planned = nil
				return strings.Join(lines, "\n"), err
			}
			lines = append(lines, line)
		}
		if !final {
			want, final = r.measure(ctx, lines)
		}
		if final && want <= len(lines) {
			r.plannedAt = r.in.taken
			return strings.Join(lines, "\n"), nil
		}
	}
}

// measure returns how many lines the cell that starts with the given ones has
// at least, and whether that is final.
func (r *cellReader) measure(ctx context.Context, lines []string) (n int, final bool) {
	if len(r.planned) > 0 && r.in.taken == r.plannedAt+1 {
		n, r.planned = r.planned[0], r.planned[1:]
		return n, true
	}
	r.planned = nil
	p := preview{in: r.in, lines: lines[:len(lines):len(lines)]}
	source := func(i int) (string, bool) { return p.line(ctx, i) }
	first := statementAt(source, 0)
	if !first.complete {
		return max(first.lines, len(lines)+1), false
	}
	if first.lines > 1 && syntax.First(first.code) == token.REM && strings.Contains("\n"+first.code, "\n%%") {
		end, closed := r.cellMagicEnd(source, first)
		if closed || end > len(lines) && !p.open && r.pastes && session.StatusOf(strings.Join(p.lines, "\n")) != session.Incomplete {
			return end, true
		}
		return max(end, len(lines)+1), false
	}
	sizes, unfinished := groupDeclarations(source, first, r.isDefined)
	end := 0
	for _, size := range sizes {
		if end += size; (unfinished || p.open) && end == len(p.lines) { // it may yet change
			break
		}
		r.planned = append(r.planned, size)
	}
	if len(r.planned) == 0 {
		return max(end, len(lines)+1), false
	}
	n, r.planned = r.planned[0], r.planned[1:]
	return n, true
}

// cellMagicEnd follows the statements of a %% magic from its head on, and reports
// whether they are closed by another magic, a line "// %%" or an empty line. An
// empty line does not close them above a declaration, nor within a paste.
func (r *cellReader) cellMagicEnd(source lineSource, head statement) (end int, closed bool) {
	end = head.lines
	for afterGap := false; ; {
		s := statementAt(source, end)
		isGap := strings.TrimSpace(s.code) == ""
		_, declares := parseDeclaration(s)
		switch {
		case s.lines == 0:
			return end, afterGap
		case session.EndsCell(head.code, s.code), syntax.StartsCell(s.code), afterGap && !declares && !r.pastes:
			return end, true
		}
		end, afterGap = end+s.lines, isGap
	}
}

// A lineSource returns line i, if it has come.
type lineSource func(i int) (string, bool)

type statement struct {
	code     string
	lines    int
	complete bool
}

// statementAt returns the statement that starts at a line, or all that there is
// of it. One with a mistake still runs to its closing bracket, if that has come:
// the rest of a broken function must not be run as if it stood alone.
func statementAt(source lineSource, start int) (s statement) {
	var code strings.Builder
	var open syntax.Nesting
	extend := func() bool {
		line, ok := source(start + s.lines)
		if ok {
			if s.lines > 0 {
				code.WriteByte('\n')
			}
			code.WriteString(line)
			open.Add(line)
			s.code, s.lines = code.String(), s.lines+1
		}
		return ok
	}
	for extend() {
		for isComment(s.code) && extend() {
		}
		status := session.StatusOf(s.code)
		if status != session.Complete && open.IsOpen() {
			n, closes := linesToClose(source, start+s.lines, open)
			if closes || status == session.Incomplete && open.TakesAnything() {
				for range n {
					extend()
				}
				status = session.StatusOf(s.code)
			} else if open.Broken {
				status = session.Invalid
			}
		}
		if s.complete = status != session.Incomplete; s.complete {
			break
		}
	}
	return s
}

// isComment reports whether code is a comment that belongs to the next line.
func isComment(code string) bool {
	last := code[strings.LastIndexByte(code, '\n')+1:]
	return strings.TrimSpace(last) != "" && syntax.First(code) == token.EOF
}

func linesToClose(source lineSource, start int, open syntax.Nesting) (n int, closes bool) {
	for ; open.IsOpen(); n++ {
		line, ok := source(start + n)
		if !ok {
			return n, false
		}
		open.Add(line)
	}
	return n, true
}
