package session

import (
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A part is the start of a cell: either Go, or one magic.
type part struct {
	size     int    // in bytes, with the last line feed
	magic    string // as in the table; "" for Go
	argument string
}

// An ambiguity decides whether a line such as !ok or exit is Go, given the name
// that it starts with and the Go above it.
type ambiguity func(above, name string, negated bool) bool

func firstPart(code string, isGo ambiguity) part {
	start := 0
	for line := range strings.Lines(code) {
		p := magicOn(strings.TrimSpace(line), code[:start], isGo)
		switch {
		case p.magic != "" && start == 0:
			return withCode(p, code, len(line))
		case p.magic != "" && syntax.StatusOf(code[:start]) != Incomplete:
			return part{size: start}
		}
		start += len(line)
	}
	return part{size: len(code)}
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

// magicOn returns the magic that a line would be between two statements, if any.
func magicOn(line, above string, isGo ambiguity) part {
	switch {
	case strings.HasPrefix(line, "%"):
		m := percentLine().FindStringSubmatch(line)
		if m[2] != "" {
			return part{magic: "%help", argument: m[1]}
		}
		return part{magic: m[1], argument: m[3]}
	case strings.HasPrefix(line, "$"):
		return part{magic: "!", argument: line[1:]}
	case strings.HasPrefix(line, "!"):
		if m := negation().FindStringSubmatch(line); m == nil || m[2]+m[3] == "" && !isGo(above, m[1], true) {
			return part{magic: "!", argument: line[1:]}
		}
	case strings.HasPrefix(line, "?"), strings.HasSuffix(line, "?") && syntax.Last(line).Kind == token.ILLEGAL:
		if topic := strings.Trim(line, "? \t"); isTopic(topic) {
			return part{magic: "%help", argument: topic}
		}
	case strings.HasPrefix(line, "exit"), strings.HasPrefix(line, "quit"), strings.HasPrefix(line, "help"):
		if m := wordLine().FindStringSubmatch(line); m != nil && !isGo(above, m[1], false) {
			if m[1] == "help" {
				return part{magic: "%help"}
			}
			return part{magic: "exit"}
		}
	}
	return part{}
}

func isTopic(text string) bool {
	_, err := parser.ParseExpr(text)
	return err == nil || !strings.ContainsAny(text, " \t")
}

// withCode completes a magic whose first line has the given size. The argument
// of one that takes Go is that Go in its place: the magic's name becomes spaces.
func withCode(p part, code string, size int) part {
	p.size = size
	if !TakesGo(p.magic) {
		return p
	}
	code = blankOut(code, p.magic)
	if strings.HasPrefix(p.magic, "%%") {
		p.size = len(code)
	}
	for line := range strings.Lines(code[p.size:]) {
		if StatusOf(code[:p.size]) != Incomplete {
			break
		}
		p.size += len(line)
	}
	p.argument = code[:p.size]
	return p
}

// blankOut keeps the place of all that follows a magic's name.
func blankOut(code, name string) string {
	return strings.Replace(code, name, strings.Repeat(" ", len(name)), 1)
}

// isGoLine is the session's ambiguity: a line is Go if it could be right as Go.
func (s *Session) isGoLine(above, name string, negated bool) bool {
	switch s.Lookup(above, name).(type) {
	case nil:
		return false
	case *types.Var, *types.Const:
		return true
	}
	return !negated
}

// A Status says whether code is ready to be evaluated.
type Status = syntax.Status

// These are as in package syntax.
const Complete, Incomplete, Invalid = syntax.Complete, syntax.Incomplete, syntax.Invalid

// StatusOf says whether code is ready to be evaluated.
func StatusOf(code string) Status {
	code = strings.ReplaceAll(code, "\r\n", "\n")
	status := Complete
	for code != "" && status == Complete {
		p := firstPart(code, neverGo)
		text := code[:p.size]
		code = code[p.size:]
		switch m := findMagic(p.magic); {
		case p.magic == "":
			status = syntax.StatusOf(text)
		case p.magic == "!" && continuesAsGo(text):
			return syntax.StatusOf(text + code)
		case m == nil:
			status = Invalid
		case m.takes.isGo() && strings.HasPrefix(p.magic, "%%") && isBlank(p.argument):
			status = Incomplete
		case m.takes.isGo():
			status = StatusOf(p.argument)
		}
	}
	return status
}

// EndsCell reports whether a statement that follows the head of a %% magic
// starts another cell, where cells have no visible end. Any magic does, but see takesCell.
func EndsCell(head, statement string) bool {
	for statement != "" {
		p := firstPart(statement, neverGo)
		if p.magic != "" {
			holds := func(m magic) bool { return m.takes == takesCell && strings.Contains(head, m.name) }
			return !TakesGo(p.magic) || strings.HasPrefix(p.magic, "%%") || !slices.ContainsFunc(magics(), holds)
		}
		statement = statement[p.size:]
	}
	return false
}

// neverGo is the ambiguity for when there is no session to ask.
func neverGo(string, string, bool) bool { return false }

// continuesAsGo reports whether a line like "!ok &&" is unfinished. No shell
// command ends so.
func continuesAsGo(line string) bool {
	last := syntax.Last(line).Kind
	return last == token.LAND || last == token.LOR
}

// isBlank reports whether code has only white space and finished comments.
func isBlank(code string) bool {
	return syntax.First(code) == token.EOF && syntax.StatusOf(code) == Complete
}
