package terminal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A declaration is a statement that Go allows at the top of a file, or a gap
// between two.
type declaration struct {
	statement
	declares []string // a method is "T.M"
	provides []string // for a method, both T and M
	uses     []string
	// isEvaluated is set for var and const, which take what a name means now.
	isEvaluated bool
	isPackage   bool
}

// groupDeclarations returns the numbers of lines in the cell that starts with
// first, and perhaps in the cells after it. Go code often uses a name above its
// declaration, so such declarations share a cell. Others keep their own, and so
// do not fail together. The last cell may be unfinished.
func groupDeclarations(source lineSource, first statement, isDefined func(string) bool) (sizes []int, unfinished bool) {
	run := declarationRun(source, first)
	if len(run) == 0 {
		return []int{first.lines}, false
	}
	lastProvider := map[string]int{}
	for i, d := range run {
		for _, name := range d.provides {
			lastProvider[name] = i
		}
	}
	size, reach := 0, 0
	for i, d := range run {
		if d.isPackage {
			reach = len(run) - 1
		}
		for _, name := range d.uses {
			if j := lastProvider[name]; j > max(i, reach) && (!d.isEvaluated || !isDefined(name) || run[j].isMethod()) {
				reach = j
			}
		}
		if size += d.lines; i >= reach {
			sizes, size = append(sizes, size), 0
		}
	}
	return sizes, !run[len(run)-1].complete
}

func (d declaration) isMethod() bool { return len(d.provides) > len(d.declares) }

// declarationRun returns the declarations from first on, up to another kind of
// statement or a name's second declaration.
func declarationRun(source lineSource, first statement) (run []declaration) {
	if syntax.First(first.code) == token.EOF {
		return nil
	}
	declared := map[string]bool{}
	for s, next := first, 0; ; {
		d, ok := parseDeclaration(s)
		if !ok || slices.ContainsFunc(d.declares, func(name string) bool { return declared[name] }) {
			return run
		}
		for _, name := range d.declares {
			declared[name] = true
		}
		run = append(run, d)
		next += s.lines
		if s = statementAt(source, next); s.lines == 0 {
			return run
		}
	}
}

func parseDeclaration(s statement) (d declaration, ok bool) {
	d.statement = s
	code := s.code
	switch syntax.First(code) {
	case token.EOF:
		return d, true
	case token.PACKAGE:
		d.isPackage = true
	case token.IMPORT, token.CONST, token.VAR, token.TYPE, token.FUNC:
		code = "package p;" + code
	default:
		return d, false
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", code, parser.SkipObjectResolution)
	if err != nil && s.complete {
		return d, false
	}
	for _, decl := range file.Decls {
		d.addNames(decl)
		for node := range ast.Preorder(decl) {
			if id, ok := node.(*ast.Ident); ok && id.Name != "_" && !slices.Contains(d.declares, id.Name) {
				d.uses = append(d.uses, id.Name)
			}
		}
	}
	return d, true
}

func (d *declaration) addNames(decl ast.Decl) {
	for _, name := range syntax.DeclaredNames(decl) {
		d.declares, d.provides = append(d.declares, name), append(d.provides, strings.Split(name, ".")...)
	}
	if group, ok := decl.(*ast.GenDecl); ok && (group.Tok == token.VAR || group.Tok == token.CONST) {
		d.isEvaluated = true
	}
}
