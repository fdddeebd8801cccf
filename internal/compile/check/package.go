package check

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/provider"
)

// CheckPackage checks the files of one of the user's packages. They see the prelude,
// and nothing of any cell. The unit's Body initialises the package, and runs a program's main.
func (c *Checker) CheckPackage(ctx context.Context, pkg *types.Package, files []*Source) (*Unit, error) {
	p := newPlan(syntax.Part{Program: true}, Silent, true)
	p.files = files
	for _, file := range files {
		chunks, problems := syntax.FileChunks(file)
		if problems != nil {
			return nil, problems
		}
		p.part.Chunks = append(p.part.Chunks, chunks...)
	}
	own := New(c.library)
	own.parser, own.pkg = c.parser, pkg
	return own.checkPart(ctx, new(Env), p)
}

// files returns the draft for go/types. That of a package is cut into its files
// again, so that each has its own imports.
func (d *draft) files() []*ast.File {
	if d.plan.files == nil {
		return []*ast.File{d.file}
	}
	files := make([]*ast.File, len(d.plan.files))
	for i := range files {
		files[i] = &ast.File{Name: d.file.Name}
	}
	for _, decl := range slices.Concat(d.importDecls, d.file.Decls) {
		file := files[max(0, slices.Index(d.plan.files, d.Position(decl.Pos()).Source))]
		file.Decls = append(file.Decls, decl)
	}
	return files
}

// CheckForeign is CheckPackage for a package of another module, which is plain Go.
func (c *Checker) CheckForeign(ctx context.Context, pkg *types.Package, files []*Source) (*Unit, error) {
	u := &Unit{Info: provider.NewInfo(), Program: true, Foreign: true}
	var trees []*ast.File
	for _, file := range files {
		tree, problems := c.parser.ParseFile(file)
		if err := ctx.Err(); err != nil {
			return nil, err
		} else if problems != nil {
			return nil, problems
		}
		trees, u.Declarations = append(trees, tree), append(u.Declarations, tree.Decls...)
	}
	config := types.Config{GoVersion: "go1.26", Importer: c.library}
	if err := types.NewChecker(&config, c.library.FileSet(), pkg, u.Info).Files(trees); err != nil {
		return nil, Problems{{Position: c.Position(err.(types.Error).Pos), Message: Plain(err.(types.Error).Msg)}}
	}
	u.Body = initializers(u.Info, u.Declarations)
	for _, decl := range u.Declarations {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.Name == "init" {
			u.Body = append(u.Body, callOf(u.Info, fn))
		}
	}
	for _, name := range pkg.Scope().Names() {
		if v, ok := pkg.Scope().Lookup(name).(*types.Var); ok {
			u.Variables = append(u.Variables, v)
		}
	}
	return u, nil
}

// Hidden returns a variant of a path that [Plain] turns back into it.
func Hidden(path string, n int) string { return fmt.Sprint(path, marker, n) }
