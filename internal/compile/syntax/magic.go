package syntax

import (
	"go/parser"
	"go/token"
	"regexp"
	"strings"
	"sync"
)

// A Piece is the start of a cell that may have magics: either Go, or one magic.
type Piece struct {
	Size     int    // in bytes, with the last line feed
	Magic    string // such as "%time", "!" or "exit"; "" for Go
	Argument string
}

// Magics is what reading a cell needs to know of a session.
type Magics struct {
	// Find says whether there is a magic of some name, and whether its argument is Go.
	Find func(name string) (exists, takesGo bool)
	// IsGo decides whether a line such as !ok or exit is Go, given the name that it
	// starts with and the Go above it. If IsGo is nil, no such line is.
	IsGo func(above, name string, negated bool) bool
}

// First returns the Go before the first magic of code, or that magic if there is none.
// A magic is a line of its own, between statements.
func (m Magics) First(code string) Piece {
	start := 0
	for line := range strings.Lines(code) {
		p := m.On(line, code[:start])
		switch {
		case p.Magic != "" && start == 0:
			return m.withCode(p, code, len(line))
		case p.Magic != "" && StatusOf(code[:start]) != Incomplete:
			return Piece{Size: start}
		}
		start += len(line)
	}
	return Piece{Size: len(code)}
}

var (
	percentLine = lazyRegexp(`^(%%?[^\s?]*)(\?*)\s*(.*)$`)
	wordLine    = lazyRegexp(`^(exit|quit|help)(\(\))?;?\s*(//.*)?$`)
	// A negation with a bracket or an operator straight after its name, or in place of it, is Go.
	negation = lazyRegexp(`^!\s*(?:([\pL_][\pL\pN_]*)(?:\.[\pL\pN_]+)*([(\[{])?|([(!<*]))`)
)

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// On returns the magic that a line would be between two statements, if any.
func (m Magics) On(line, above string) Piece {
	line = strings.TrimSpace(line)
	isGo := func(name string, negated bool) bool { return m.IsGo != nil && m.IsGo(above, name, negated) }
	switch {
	case strings.HasPrefix(line, "%"):
		match := percentLine().FindStringSubmatch(line)
		if match[2] != "" {
			return Piece{Magic: "%help", Argument: match[1]}
		}
		return Piece{Magic: match[1], Argument: match[3]}
	case strings.HasPrefix(line, "$"):
		return Piece{Magic: "!", Argument: line[1:]}
	case strings.HasPrefix(line, "!"):
		if match := negation().FindStringSubmatch(line); match == nil || match[2]+match[3] == "" && !isGo(match[1], true) {
			return Piece{Magic: "!", Argument: line[1:]}
		}
	case strings.HasPrefix(line, "?"), strings.HasSuffix(line, "?") && Last(line).Kind == token.ILLEGAL:
		if topic := strings.Trim(line, "? \t"); isTopic(topic) {
			return Piece{Magic: "%help", Argument: topic}
		}
	case strings.HasPrefix(line, "exit"), strings.HasPrefix(line, "quit"), strings.HasPrefix(line, "help"):
		if match := wordLine().FindStringSubmatch(line); match != nil && !isGo(match[1], false) {
			if match[1] == "help" {
				return Piece{Magic: "%help"}
			}
			return Piece{Magic: "exit"}
		}
	}
	return Piece{}
}

func isTopic(text string) bool {
	_, err := parser.ParseExpr(text)
	return err == nil || !strings.ContainsAny(text, " \t")
}

// withCode completes a magic whose first line has the given size. The argument
// of one that takes Go is that Go in its place: the magic's name becomes spaces.
func (m Magics) withCode(p Piece, code string, size int) Piece {
	p.Size = size
	if _, takesGo := m.Find(p.Magic); !takesGo {
		return p
	}
	code = BlankOut(code, p.Magic)
	if strings.HasPrefix(p.Magic, "%%") {
		p.Size = len(code)
	}
	for line := range strings.Lines(code[p.Size:]) {
		if m.StatusOf(code[:p.Size]) != Incomplete {
			break
		}
		p.Size += len(line)
	}
	p.Argument = code[:p.Size]
	return p
}

// BlankOut keeps the place of all that follows a magic's name.
func BlankOut(code, name string) string {
	return strings.Replace(code, name, strings.Repeat(" ", len(name)), 1)
}

// StatusOf says whether code is ready to be evaluated.
func (m Magics) StatusOf(code string) Status {
	code, m.IsGo = strings.ReplaceAll(code, "\r\n", "\n"), nil
	status := Complete
	for code != "" && status == Complete {
		p := m.First(code)
		text := code[:p.Size]
		code = code[p.Size:]
		switch exists, takesGo := m.Find(p.Magic); {
		case p.Magic == "":
			status = StatusOf(text)
		case p.Magic == "!" && (Last(text).Kind == token.LAND || Last(text).Kind == token.LOR): // no shell command ends as "!ok &&" does
			return StatusOf(text + code)
		case !exists:
			status = Invalid
		case takesGo && strings.HasPrefix(p.Magic, "%%") && IsBlank(p.Argument):
			status = Incomplete
		case takesGo:
			status = m.StatusOf(p.Argument)
		}
	}
	return status
}

// IsBlank reports whether code has only white space and finished comments.
func IsBlank(code string) bool { return First(code) == token.EOF && StatusOf(code) == Complete }
