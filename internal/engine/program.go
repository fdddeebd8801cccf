package engine

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/load"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/stdlib"
)

// ProgramFiles reads the program that a command line starts with, if that is a
// folder or several files, and returns the arguments that are left for it. A second
// .go file belongs to the program only if the first needs it. For a single script
// there are no files.
func (e *Engine) ProgramFiles(ctx context.Context, line []string) (files []*syntax.Source, args []string, err error) {
	if info, err := os.Stat(line[0]); err == nil && info.IsDir() {
		folder, err := load.ReadFolder(line[0])
		if err == nil && folder.Name != "main" {
			err = fmt.Errorf("%s has package %s, which is not a main package", line[0], folder.Name)
		}
		return folder.Files, line[1:], err
	}
	for _, path := range line {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || filepath.Ext(path) != ".go" || len(line) == 1 {
			break
		}
		file, err := load.ReadFile(path)
		if err != nil || syntax.First(file.Text) != token.PACKAGE {
			break
		}
		files = append(files, file)
	}
	compiles := func(files []*syntax.Source) bool {
		j, err := e.prepare(ctx, check.Script, nil, files...)
		return err == nil && !j.lacksMain()
	}
	// The first may compile alone only because a built-in has the name of a helper.
	if len(files) > 1 && (!compiles(files[:1]) || slices.ContainsFunc(files[1:], hidesBuiltIn) && compiles(files)) {
		return files, line[len(files):], nil
	}
	return nil, line[1:], nil
}

func hidesBuiltIn(file *syntax.Source) bool {
	return slices.ContainsFunc(stdlib.PreludeNames(), declaredIn(file))
}

// declaredIn returns a test for the top-level names of a file with a package clause.
func declaredIn(file *syntax.Source) func(name string) bool {
	var names []string
	if tree, _ := (&syntax.Parser{Files: token.NewFileSet()}).ParseFile(file); tree != nil {
		for _, decl := range tree.Decls {
			names = append(names, syntax.DeclaredNames(decl)...)
		}
	}
	return func(name string) bool { return slices.Contains(names, name) }
}

// RunProgram runs a script, or the files of a main package.
func (e *Engine) RunProgram(ctx context.Context, files []*syntax.Source) error {
	for _, file := range files {
		onDisk(file)
	}
	j, err := e.compile(ctx, check.Script, showing(e.Show), files...)
	if err != nil {
		return err
	} else if j.lacksMain() {
		return e.compileError(files[0], errors.New("function main is undeclared in the main package"))
	}
	return e.execute(ctx, j)
}

func (j *job) lacksMain() bool {
	return slices.ContainsFunc(j.steps, func(s step) bool { return s.unit.Program && !s.unit.Main })
}

// asMain lets a file of any package be taken for its declarations.
func asMain(file *syntax.Source) *syntax.Source {
	if syntax.First(file.Text) == token.PACKAGE {
		for name := range syntax.Words(file.Text) {
			if name.Kind == token.IDENT {
				file.Text = file.Text[:name.Start] + "main" + file.Text[name.End:]
				break
			}
		}
	}
	return file
}
