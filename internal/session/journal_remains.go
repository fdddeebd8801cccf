package session

import (
	"fmt"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// A cell that stops while it runs has still declared its functions and types, and
// the variables that it reached. Later cells use those remains, so a replay
// without them would fail, or silently take an older definition.

// recordRemains adds to the script what has been declared since the script last
// agreed with the session. If that is only variables, it does so only when asked.
func (s *Session) recordRemains(evenVariables bool) {
	before := s.journal.agreed
	s.journal.agreed = s.env
	if before == s.env {
		return
	}
	fresh, old := map[*check.Source]remains{}, s.declaredAt(before)
	for at, obj := range s.declaredAt(s.env) {
		if at.Source == nil || old[at] != nil {
			continue
		}
		r := fresh[at.Source]
		if _, isVariable := obj.(*types.Var); isVariable {
			r.reached = max(r.reached, at.Offset+1)
		} else {
			r.declarations = append(r.declarations, at.Offset)
		}
		fresh[at.Source] = r
	}
	for source, r := range fresh {
		if !evenVariables && r.declarations == nil {
			continue
		}
		// The last statement also keeps a func main from being called.
		warning := "warning: the replay has what " + source.Name + " declared, but not all that it did"
		code := fmt.Sprintf("%s\nprintln(%q)", r.cutFrom(withoutClause(source.Text)), warning)
		if source.Native {
			code = withNativeDirectives(code)
		}
		if _, err := s.checker.Check(before, &check.Source{Text: code}, check.Script); err == nil { // one error would stop a whole replay
			s.script = append(s.script, code)
		}
	}
}

// declaredAt finds each name and method of env in the user's text.
func (s *Session) declaredAt(env *check.Env) map[check.Position]types.Object {
	places := map[check.Position]types.Object{}
	for _, obj := range env.Objects() {
		places[s.checker.Position(obj.Pos())] = obj
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			for method := range named.Methods() {
				places[s.checker.Position(method.Pos())] = method
			}
		}
	}
	return places
}

// remains are offsets in a cell's text.
type remains struct {
	reached      int // all that starts before this has run to its end
	declarations []int
}

func (r remains) cutFrom(code string) string {
	var kept strings.Builder
	start := 0
	for _, end := range semicolons(code, 0) { // the pieces of a for, if or switch share one fate
		switch statement := code[start:end]; {
		case start < r.reached && r.reached <= end:
			kept.WriteString(specsUpTo(statement, r.reached-start))
		case start < r.reached, slices.ContainsFunc(r.declarations, func(at int) bool { return start <= at && at < end }):
			kept.WriteString(statement)
		}
		start = end
	}
	return strings.TrimSpace(kept.String())
}

// specsUpTo ends a group of variables after the one at an offset.
func specsUpTo(statement string, offset int) string {
	if all := slices.Collect(lexemes(statement, 0)); all[0].token == token.VAR && all[1].token == token.LPAREN {
		for _, end := range semicolons(statement, 1) {
			if end >= offset {
				return statement[:end] + ")\n"
			}
		}
	}
	return statement
}

// semicolons returns the offset after each one within so many brackets, written or not.
func semicolons(code string, brackets int) (ends []int) {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var tokens scanner.Scanner
	tokens.Init(file, []byte(code), nil, 0)
	for depth := 0; ; {
		switch pos, tok, _ := tokens.Scan(); {
		case tok == token.EOF:
			return ends
		case isOpener(tok):
			depth++
		case isCloser(tok):
			depth--
		case tok == token.SEMICOLON && depth == brackets:
			ends = append(ends, min(file.Offset(pos)+1, len(code)))
		}
	}
}

// withoutClause blanks out a package clause, and keeps all offsets.
func withoutClause(code string) string {
	for l := range lexemes(code, 0) {
		if l.token == token.PACKAGE {
			return code[:l.start] + blankOut(blankOut(code[l.start:], "package"), "main")
		}
		break
	}
	return code
}
