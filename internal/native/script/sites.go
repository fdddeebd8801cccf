package script

import (
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/native/script/host"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// sites ties places in the program to places in the script. A traceback has no
// columns, so a line directive gives the column as the directory of the file.
type sites struct {
	checker    *check.Checker
	file       string
	lineStarts []int
	calls      map[site]task.Call
	// function and pos are what is being written.
	function string
	pos      token.Pos
}

type site struct{ line, column int }

// nowhere is the directive for code that no call chain should show.
const nowhere = "/*line generated.go:1:1*/"

func newSites(checker *check.Checker, source *check.Source) *sites {
	s := &sites{checker: checker, lineStarts: []int{0}, calls: map[site]task.Call{}}
	s.file = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, filepath.Base(source.Name))
	for i := range len(source.Text) {
		if source.Text[i] == '\n' {
			s.lineStarts = append(s.lineStarts, i+1)
		}
	}
	return s
}

// at returns the directive that puts the next token at pos.
func (s *sites) at(pos token.Pos) string {
	where := s.checker.Position(pos)
	if where.Source == nil {
		return nowhere
	}
	line, _ := slices.BinarySearch(s.lineStarts, where.Offset+1)
	here := site{line, where.Offset - s.lineStarts[line-1] + 1}
	s.calls[here], s.pos = task.Call{Function: s.function, Pos: pos, Count: 1}, pos
	return fmt.Sprintf("/*line column%d/%s:%d:1*/", here.column, s.file, here.line)
}

// within names the function being written, until leave is called.
func (s *sites) within(function string) (leave func()) {
	outer := s.function
	s.function = function
	return func() { s.function = outer }
}

var sitePattern = regexp.MustCompile(`column(\d+)[/\\][^/\\:]+:(\d+)(?::\d+: (.*))?`)

// find reads a line of a traceback, or of the compiler's errors with its message.
func (s *sites) find(text string) (call task.Call, message string, ok bool) {
	match := sitePattern.FindStringSubmatch(text)
	if match == nil {
		return call, "", false
	}
	column, _ := strconv.Atoi(match[1])
	line, _ := strconv.Atoi(match[2])
	call, ok = s.calls[site{line, column}]
	return call, match[3], ok
}

func (s *sites) problem(pos token.Pos, message, hint string) check.Problems {
	return check.Problems{{Position: s.checker.Position(pos), Message: "cannot compile natively: " + message, Hint: hint}}
}

var (
	directives = regexp.MustCompile(`/\*line [^*]*\*/`)
	suffixes   = regexp.MustCompile(marker + `\w*`)
)

// compilerProblem explains a build that failed, as for a variable that is too large.
func (s *sites) compilerProblem(err error) check.Problems {
	call, message, ok := s.find(err.Error())
	if !ok || message == "" {
		message = err.Error()
	}
	return s.problem(call.Pos, suffixes.ReplaceAllString(host.Unmark(directives.ReplaceAllString(message, "")), ""), interpret)
}
