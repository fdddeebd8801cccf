package engine

import (
	"cmp"
	"context"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/load"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// Vet returns the errors or else the warnings of a script, without running it, each as
// one line "file:line:column: message". A Go file is checked with those beside it if it needs them.
func (e *Engine) Vet(ctx context.Context, file Cell) []string {
	source := file.source()
	problems, failed := e.vet(ctx, source)
	if failed && syntax.First(source.Text) == token.PACKAGE {
		if files := withSiblings(source); files != nil {
			// Where many programs share a folder, the helpers may be another's.
			if together, _ := e.vet(ctx, files...); len(together) <= len(problems) || !declaredIn(source)("main") {
				problems = together
			}
		}
	}
	return linesOf(problems, source)
}

// VetFolder is Vet for the package in a folder.
func (e *Engine) VetFolder(ctx context.Context, dir string) []string {
	folder, err := load.ReadFolder(dir)
	if err != nil {
		return []string{err.Error()}
	}
	problems, _ := e.vet(ctx, folder.Files...)
	return linesOf(problems, folder.Files[0])
}

// linesOf puts a problem that has no position at the start of source.
func linesOf(problems []syntax.Problem, source *syntax.Source) []string {
	lines := make([]string, len(problems))
	for i, p := range problems {
		text := cmp.Or(p.Position, syntax.Position{Source: source}).String() + ": " + p.Message
		if p.Hint != "" {
			text += "; " + p.Hint
		}
		lines[i] = strings.NewReplacer("\n\t", " ", "\n", " ").Replace(text)
	}
	return lines
}

func (e *Engine) vet(ctx context.Context, files ...*syntax.Source) (problems []syntax.Problem, failed bool) {
	asMain(files[0]) // the first names the package
	j, err := e.prepare(ctx, check.Script, showing(e.Show), files...)
	if err != nil {
		return e.problemsOf(err), true
	}
	return j.warnings, false
}

// withSiblings returns a file with the others of its package, but for other programs, or nil if there are none.
func withSiblings(source *syntax.Source) []*syntax.Source {
	folder, _ := load.ReadFolder(filepath.Dir(source.Name))
	isMain := func(file *syntax.Source) bool { return declaredIn(file)("main") }
	others := slices.DeleteFunc(folder.Files, func(file *syntax.Source) bool { return file.Name == filepath.Clean(source.Name) })
	helpers := slices.DeleteFunc(slices.Clone(others), isMain)
	if isMain(source) || len(others) > len(helpers)+1 {
		others = helpers
	}
	if len(others) == 0 || filepath.Ext(source.Name) != ".go" {
		return nil
	}
	return append([]*syntax.Source{source}, others...)
}
