package terminal

import (
	"go/scanner"
	"go/token"
	"strings"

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
	file := token.NewFileSet().AddFile("", -1, len(code))
	var tokens scanner.Scanner
	for tokens.Init(file, []byte(code), nil, scanner.ScanComments); ; {
		pos, tok, text := tokens.Scan()
		if tok == token.EOF {
			return painted.String() + code[done:]
		}
		start, end := max(done, file.Offset(pos)), file.Offset(pos)+len(text)
		if st := styleOf(tok); st != "" && start < end {
			painted.WriteString(code[done:start] + s.paint(st, code[start:end]))
			done = end
		}
	}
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
