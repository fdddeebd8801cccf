package terminal

import (
	"go/token"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/session"
)

// highlight colours a line of a cell. literal opens the raw string or comment
// that earlier lines have left unfinished, if any.
func (s *stream) highlight(literal, line string) string {
	var painted strings.Builder
	if command := strings.TrimSpace(line); literal == "" && command != "" {
		switch command[0] {
		case '!', '$':
			return line
		case '%':
			name := strings.Fields(command)[0]
			indent, rest, _ := strings.Cut(line, name)
			if painted.WriteString(indent + s.paint(bold, name)); !session.TakesGo(name) {
				return painted.String() + rest
			}
			line = rest
		}
	}
	if literal != "" {
		literal += " "
	}
	code, done := literal+line, len(literal)
	for t := range syntax.Tokens(code) {
		if start, st := max(done, t.Start), styleOf(t.Kind); st != "" && start < t.End {
			painted.WriteString(code[done:start] + s.paint(st, code[start:t.End]))
			done = t.End
		}
	}
	return painted.String() + code[done:]
}

func styleOf(tok token.Token) style {
	switch {
	case tok.IsKeyword():
		return magenta
	case tok == token.STRING, tok == token.CHAR:
		return green
	case tok == token.INT, tok == token.FLOAT, tok == token.IMAG:
		return cyan
	case tok == token.COMMENT:
		return faint
	}
	return ""
}
