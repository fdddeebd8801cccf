package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/outline"
)

const (
	ownDir     = "stdlib/internal/ownsym/"
	linkedFile = "linked.gen.go"
)

// generateOwn checks this module's packages against the embedded types of the
// standard library, so its output does not depend on the Go that runs it.
func generateOwn(root string) (output, error) {
	l := newOwnLoader(root)
	roots := slices.Concat(catalog.Public, catalog.Hidden)
	for _, path := range roots {
		if _, err := l.Import(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	help, err := readHelp(l)
	if err != nil {
		return nil, err
	}
	files := output{"docs/prelude.md": referencePage(help.docs)}
	if files[ownDir+"help.gen.go"], err = help.tables(); err != nil {
		return nil, err
	}

	// What an earlier run wrote is removed, unless it is written again.
	old, _ := fs.Glob(os.DirFS(root), ownDir+"outlines/*") // the pattern is well formed
	for path := range l.files {
		old = append(old, linkedPath(path))
	}
	for _, name := range old {
		files[name] = nil
	}

	if err := addYaegiTables(files, root, l); err != nil {
		return nil, err
	}

	extracts, err := extractAll(l, roots)
	if err != nil {
		return nil, err
	}
	var bound []boundPackage
	for _, path := range slices.Sorted(maps.Keys(extracts)) {
		e := extracts[path]
		files[ownDir+outline.FileName(path)] = e.text(maps.Keys(e.imports), maps.Keys(e.kept))
		named, unnamed := e.symbols(slices.Contains(roots, path))
		bound = append(bound, boundPackage{e.pkg, named})
		if len(unnamed) > 0 {
			if files[linkedPath(path)], err = linkedSource(e.pkg, unnamed); err != nil {
				return nil, err
			}
		}
	}
	files[ownDir+"symbols.gen.go"], err = bindings("ownsym", bound, nil)
	return files, err
}

// newOwnLoader checks the bodies of generic functions alone. It puts up with
// imports from other modules, which matter only if an outline comes to need them.
func newOwnLoader(root string) *loader {
	l := newLoader(platforms[0])
	l.own, l.info = true, &types.Info{Uses: map[*ast.Ident]types.Object{}}
	l.importer = func(path string) (*types.Package, error) {
		if dir, ok := strings.CutPrefix(path, catalog.Module+"/"); ok {
			return l.load(path, filepath.Join(root, dir))
		}
		pkg, err := catalog.StandardTypes.Import(path, l.fset, l.packages)
		if errors.Is(err, fs.ErrNotExist) {
			err = errForeign
		}
		return pkg, err
	}
	return l
}

var errForeign = errors.New("cells cannot import this package")

func linkedPath(importPath string) string {
	return path.Join(strings.TrimPrefix(importPath, catalog.Module+"/"), linkedFile)
}

// symbols returns the objects that need a compiled form: those that package
// ownsym can name, and the others, as Go expressions by name.
func (e *extract) symbols(isRoot bool) (named []types.Object, unnamed map[string]string) {
	parent, _, isInternal := strings.Cut(e.Path+"/", "/internal/")
	importable := !isInternal || strings.HasPrefix(catalog.Module+"/"+ownDir, parent+"/")
	unnamed = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(e.kept)) {
		obj := e.pkg.Scope().Lookup(name)
		switch {
		case isGeneric(e.Decls[name]):
		case obj == nil && e.linked[name]:
			method := e.Decls[name].(*ast.FuncDecl)
			unnamed[name] = fmt.Sprintf("(%s).%s", types.ExprString(method.Recv.List[0].Type), method.Name)
		case obj == nil || bindingForm(obj, false) == "":
		case importable && token.IsExported(name) && (isRoot || e.linked[name]):
			named = append(named, obj)
		case e.linked[name]:
			unnamed[name] = fmt.Sprintf(bindingForm(obj, false), name)
		}
	}
	return named, unnamed
}

// linkedSource writes the file through which a package hands symbols to package linked.
func linkedSource(pkg *types.Package, symbols map[string]string) ([]byte, error) {
	text := fmt.Appendf(nil, header+"package %s\n\nimport bezout_linked %q\n\nfunc init() {\nbezout_linked.Symbols[%q] = map[string]any{\n",
		pkg.Name(), catalog.Module+"/internal/linked", pkg.Path())
	for _, name := range slices.Sorted(maps.Keys(symbols)) {
		text = fmt.Appendf(text, "%q: %s,\n", name, symbols[name])
	}
	return format.Source(append(text, "}\n}\n"...))
}
