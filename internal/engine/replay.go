package engine

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A saved script must bring a new session to the state of this one, or say that it may not.

// warningCall starts the statement by which a script warns. It is not println,
// which contest code often declares for itself.
const warningCall = "os.Stderr.WriteString("

func warningStatement(format string, args ...any) string {
	return warningCall + strconv.Quote("warning: "+fmt.Sprintf(format, args...)+"\n") + ")"
}

// ReplayWarnings returns the lines that a saved script will warn with.
func ReplayWarnings(script string) (warnings []string) {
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
func (e *Engine) replayOf(j *job, err error) string {
	code := strings.TrimSpace(withoutIdleClause(j.source.Text))
	switch {
	case j.started == 0:
		return ""
	case j.repeated:
		code = e.partialReplay(j, nil, "was run by %timeit")
	case j.silent:
		if last := j.steps[j.started-1].unit; len(last.Variables)+len(last.Declarations) == 0 && !e.mayHaveChanged(j, 0) {
			return ""
		}
		return warningStatement("the replay lacks code that was run silently, and may have changed variables")
	case err != nil:
		code = e.partialReplay(j, err, "did not run to its end")
	}
	if code != "" && j.source.Native {
		code = withNativeDirectives(code)
	}
	if code != "" && j.readInput {
		code = warningStatement("%s read standard input, so the replay waits for that input again", j.source.Name) + "\n" + syntax.CellMarker + code
	}
	return code
}

// partialReplay is for a job that cannot just be run again. It has still declared
// its functions and types, and the variables that it reached, and later cells use
// those. Its other statements are repeated only if they would stop at the same place.
func (e *Engine) partialReplay(j *job, err error, why string) string {
	failedAt := -1
	if failure, ok := errors.AsType[*Error](err); ok && !hasDefer(j.source.Text) {
		if at := e.checker.Position(failure.statement); at.Source == j.source {
			failedAt = at.Offset
		}
	}
	name, made := j.source.Name, e.declaredBy(j.source)
	kept, failing := made.cut(j.source, failedAt)
	compiles := func(code string) bool { // one error would stop a whole replay
		_, err := e.checker.Check(context.Background(), j.before, &syntax.Source{Text: code}, check.Script)
		return err == nil
	}
	changed := e.mayHaveChanged(j, made.reached)
	if code := fmt.Sprintf("%sfunc() {\n\tdefer func() { recover() }()\n%s}()\n", kept, failing); changed && failing != "" && compiles(code) {
		return code + warningStatement("%s changed variables and then failed; the replay repeats it up to that failure", name)
	}
	// The last statement also keeps a func main from being called.
	if code := kept + warningStatement("the replay has what %s declared, but not all that it did", name); kept != "" && compiles(code) {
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

func (e *Engine) declaredBy(source *syntax.Source) (d declared) {
	add := func(obj types.Object) {
		if at := e.checker.Position(obj.Pos()); at.Source != source {
			return
		} else if _, isVariable := obj.(*types.Var); isVariable {
			d.reached = max(d.reached, at.Offset+1)
		} else {
			d.declarations = append(d.declarations, at.Offset)
		}
	}
	for _, obj := range e.env.Objects() {
		add(obj)
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			for method := range named.Methods() {
				add(method)
			}
		}
	}
	return d
}

// cut returns the lines that repeat what was declared, and the statements after
// those up to the one at an offset.
func (d declared) cut(source *syntax.Source, offset int) (kept, failing string) {
	parser := syntax.Parser{Files: token.NewFileSet()}
	at := func(pos token.Pos) int { return parser.Position(pos).Offset }
	parts, _ := parser.Parts(source) // it has been compiled
	for _, part := range parts {
		if kept != "" && !strings.HasSuffix(kept, syntax.CellMarker) {
			kept += syntax.CellMarker
		}
		for _, chunk := range part.Chunks {
			if chunk.Kind == syntax.Declaration {
				if chunk.Start < d.reached || slices.ContainsFunc(d.declarations, func(at int) bool { return chunk.Start <= at && at < chunk.End }) {
					kept += chunk.Text() + "\n"
				}
				continue
			}
			file, _ := parser.Parse(chunk)
			for _, statement := range syntax.Body(file) {
				start := at(statement.Pos())
				text := source.Text[start:at(statement.End())]
				if decl, ok := statement.(*ast.DeclStmt); ok && start < d.reached { // a group may have run in part
					specs := decl.Decl.(*ast.GenDecl).Specs
					if i := slices.IndexFunc(specs, func(spec ast.Spec) bool { return at(spec.Pos()) >= d.reached }); i > 0 {
						text = source.Text[start:at(specs[i].Pos())] + ")"
					}
				}
				if start < d.reached {
					kept += text + "\n"
				} else if start <= offset {
					failing += "\t" + text + "\n"
				}
			}
		}
	}
	return kept, failing
}

func hasDefer(code string) bool {
	return slices.ContainsFunc(slices.Collect(syntax.Words(code)), func(t syntax.Token) bool { return t.Kind == token.DEFER })
}

// withoutIdleClause drops a package clause that no func main follows. In a script
// it would make the next cells part of its program.
func withoutIdleClause(code string) string {
	var seen []syntax.Token
	for l := range syntax.Words(code) {
		if len(seen) == 0 && l.Kind != token.PACKAGE || l.Text == "main" && seen[len(seen)-1].Kind == token.FUNC {
			return code
		}
		seen = append(seen, l)
	}
	if len(seen) < 2 {
		return code
	}
	return code[:seen[0].Start] + strings.TrimLeft(code[seen[1].End:], "; \t\n")
}
