package session

import (
	"context"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A saved script must bring a new session to the state of this one, or say that it may not.

// cellMarker parts the cells of a script.
const cellMarker = "// %%\n"

// warningCall starts the statement by which a script warns. It is not println,
// which contest code often declares for itself.
const warningCall = "os.Stderr.WriteString("

func warningStatement(format string, args ...any) string {
	return warningCall + strconv.Quote("warning: "+fmt.Sprintf(format, args...)+"\n") + ")"
}

// replayWarnings returns the lines that a saved script will warn with.
func replayWarnings(script string) (warnings []string) {
	for line := range strings.Lines(script) {
		if quoted, ok := strings.CutPrefix(line, warningCall+`"warning: `); ok {
			if text, err := strconv.Unquote(`"` + strings.TrimSuffix(strings.TrimSpace(quoted), ")")); err == nil {
				warnings = append(warnings, "warning: "+text)
			}
		}
	}
	return warnings
}

// replayOf returns the cells of a script that repeat a job which ended in err.
func (s *Session) replayOf(j *job, err error) string {
	code := strings.TrimSpace(withoutIdleClause(j.source.Text))
	switch {
	case j.started == 0:
		return ""
	case j.repeated:
		code = s.partialReplay(j, nil, "was run by %timeit")
	case j.silent:
		if last := j.steps[j.started-1].unit; len(last.Variables)+len(last.Declarations) == 0 && !s.mayHaveChanged(j, 0) {
			return ""
		}
		return warningStatement("the replay lacks code that was run silently, and may have changed variables")
	case err != nil:
		code = s.partialReplay(j, err, "did not run to its end")
	}
	if code != "" && j.readInput {
		code = warningStatement("%s read standard input, so the replay waits for that input again", j.source.Name) + "\n" + cellMarker + code
	}
	return code
}

// partialReplay is for a job that cannot just be run again. It has still declared
// its functions and types, and the variables that it reached, and later cells use
// those. Its other statements are repeated only if they would stop at the same place.
func (s *Session) partialReplay(j *job, err error, why string) string {
	text, name := withoutClause(j.source.Text), j.source.Name
	made := s.declaredBy(j.source)
	kept, rest := made.cut(text)
	compiles := func(code string) bool { // one error would stop a whole replay
		_, err := s.checker.Check(context.Background(), j.before, &check.Source{Text: code}, check.Script)
		return err == nil
	}
	changed := s.mayHaveChanged(j, made.reached)
	if failure, ok := errors.AsType[*Error](err); ok && changed && !hasDefer(text) {
		if at := s.checker.Position(failure.statement); at.Source == j.source {
			code := fmt.Sprintf("%s\nfunc() {\n\tdefer func() { recover() }()\n\t%s\n}()\n%s", kept, statementsThrough(rest, at.Offset),
				warningStatement("%s changed variables and then failed; the replay repeats it up to that failure", name))
			if compiles(code) {
				return strings.TrimSpace(code)
			}
		}
	}
	// The last statement also keeps a func main from being called.
	if code := kept + "\n" + warningStatement("the replay has what %s declared, but not all that it did", name); kept != "" && compiles(code) {
		return code
	}
	if kept != "" || changed {
		return warningStatement("%s %s, and may have changed variables; the replay lacks those changes", name, why)
	}
	return ""
}

// declared tells by offsets in a cell's text what the cell has declared.
type declared struct {
	reached      int // all that starts before this has run to its end
	declarations []int
}

func (s *Session) declaredBy(source *check.Source) (d declared) {
	add := func(obj types.Object) {
		if at := s.checker.Position(obj.Pos()); at.Source != source {
			return
		} else if _, isVariable := obj.(*types.Var); isVariable {
			d.reached = max(d.reached, at.Offset+1)
		} else {
			d.declarations = append(d.declarations, at.Offset)
		}
	}
	for _, obj := range s.env.Objects() {
		add(obj)
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			for method := range named.Methods() {
				add(method)
			}
		}
	}
	return d
}

// cut returns the declarations of code with the statements that surely ran, and
// then code with all of those blanked out.
func (d declared) cut(code string) (kept, rest string) {
	var keep, leave strings.Builder
	start := 0
	for _, end := range semicolons(code, 0) { // the pieces of a for, if or switch share one fate
		statement := code[start:end]
		switch {
		case start < d.reached && d.reached <= end:
			keep.WriteString(specsUpTo(statement, d.reached-start))
		case start < d.reached, slices.ContainsFunc(d.declarations, func(at int) bool { return start <= at && at < end }):
			keep.WriteString(statement)
		default:
			leave.WriteString(statement)
		}
		leave.WriteString(strings.Repeat(" ", end-leave.Len()))
		start = end
	}
	return strings.TrimSpace(keep.String()), leave.String()
}

// statementsThrough ends code after the top-level statement at an offset.
func statementsThrough(code string, offset int) string {
	for _, end := range semicolons(code, 0) {
		if end > offset && (syntax.StatusOf(code[:end]) == syntax.Complete) {
			return strings.TrimSpace(code[:end])
		}
	}
	return strings.TrimSpace(code)
}

func hasDefer(code string) bool {
	return slices.ContainsFunc(slices.Collect(lexemes(code, 0)), func(l lexeme) bool { return l.token == token.DEFER })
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

// withoutIdleClause drops a package clause that no func main follows. In a script
// it would make the next cells part of its program.
func withoutIdleClause(code string) string {
	var seen []lexeme
	for l := range lexemes(code, 0) {
		if len(seen) == 0 && l.token != token.PACKAGE || l.text == "main" && seen[len(seen)-1].token == token.FUNC {
			return code
		}
		seen = append(seen, l)
	}
	if len(seen) < 2 {
		return code
	}
	return code[:seen[0].start] + strings.TrimLeft(code[seen[1].end:], "; \t\n")
}
