// Package outline reads the form in which this module's packages are embedded.
//
// An outline is a Go file with a package's declarations, in which only generic
// functions keep their bodies. It is text, sorted by name, so that two people's
// additions merge; and each declaration can be checked with just those that it
// mentions, so that a cell pays only for the names that it uses.
package outline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// An Outline is one package's declarations.
type Outline struct {
	Path, Name string
	Imports    map[string]string   // import paths, by Alias
	Decls      map[string]ast.Decl // by name; a method's is "Type.Method"
	Methods    map[string][]string // the names in Decls of each type's methods
}

// Alias is the name under which generated code imports a package. No two paths share one.
func Alias(importPath string) string {
	return strings.NewReplacer("/", "_", ".", "_", "-", "_").Replace(strings.TrimPrefix(importPath, catalog.Module+"/"))
}

// FileName is where a package's outline lies within package ownsym.
func FileName(importPath string) string { return path.Join("outlines", Alias(importPath)+".txt") }

// Parse reads an outline.
func Parse(fset *token.FileSet, importPath string, text []byte) (*Outline, error) {
	file, err := parser.ParseFile(fset, FileName(importPath), text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	o := &Outline{
		Path: importPath, Name: file.Name.Name,
		Imports: map[string]string{}, Decls: map[string]ast.Decl{}, Methods: map[string][]string{},
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		o.Imports[Alias(imported)] = imported
	}
	for _, decl := range file.Decls {
		if name := NameOf(decl); name != "" {
			o.Decls[name] = decl
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				// In "type A B", go/types takes a bare B to be declared in the same run.
				spec := group.Specs[0].(*ast.TypeSpec)
				if _, isName := spec.Type.(*ast.Ident); isName {
					spec.Type = &ast.ParenExpr{X: spec.Type}
				}
			}
			if receiver, _, isMethod := strings.Cut(name, "."); isMethod {
				o.Methods[receiver] = append(o.Methods[receiver], name)
			}
		}
	}
	return o, nil
}

// NameOf is the name that a declaration declares first, or "" for an import.
func NameOf(decl ast.Decl) string {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
		return fn.Name.Name
	} else if ok {
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if receiver, ok := n.(*ast.Ident); ok {
				return receiver.Name + "." + fn.Name.Name
			}
		}
	}
	switch spec := decl.(*ast.GenDecl).Specs[0].(type) {
	case *ast.TypeSpec:
		return spec.Name.Name
	case *ast.ValueSpec:
		return spec.Names[0].Name
	}
	return ""
}

// Mentions calls visit for each package-level name that decl may use, in its
// body too if withBody is set. It goes by spelling, so it may report too many.
func (o *Outline) Mentions(decl ast.Decl, withBody bool, visit func(path, name string)) {
	var walk func(n ast.Node) bool
	walk = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			if o.Decls[n.Name] != nil {
				visit(o.Path, n.Name)
			}
		case *ast.SelectorExpr:
			if x, ok := n.X.(*ast.Ident); ok && o.Imports[x.Name] != "" {
				visit(o.Imports[x.Name], n.Sel.Name)
			} else {
				ast.Inspect(n.X, walk)
			}
			return false
		case *ast.Field:
			ast.Inspect(n.Type, walk)
			return false
		}
		return true
	}
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		ast.Inspect(decl, walk)
		return
	}
	ast.Inspect(fn.Type, walk)
	if fn.Recv != nil {
		ast.Inspect(fn.Recv, walk)
	}
	if withBody && fn.Body != nil {
		ast.Inspect(fn.Body, walk)
	}
}
