package main

import (
	"fmt"
	"go/build"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

const standardArchive = "stdlib/internal/catalog/standard.zip"

// suppliedByHost is the names that differ on Windows, and that package host supplies in their Unix form.
var suppliedByHost = []string{"syscall.Read", "syscall.Write", "syscall.Stdin", "syscall.Stdout", "syscall.Stderr"}

func generateStandard(string) (output, error) {
	var views [][]*types.Package // by platform, then as in catalog.Standard
	for _, p := range platforms {
		packages, err := loadStandard(p)
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", p.os, p.arch, err)
		}
		views = append(views, packages)
	}
	var bound []boundPackage
	varies := map[types.Object]bool{}
	for i, pkg := range views[0] {
		portable := exported(pkg)
		for _, view := range views[1:] {
			portable = slices.DeleteFunc(portable, func(obj types.Object) bool {
				other := view[i].Scope().Lookup(obj.Name())
				if slices.Contains(suppliedByHost, pkg.Path()+"."+obj.Name()) {
					return false
				}
				if other == nil || shape(other) != shape(obj) {
					return true
				}
				if c, ok := obj.(*types.Const); ok && c.Val().ExactString() != other.(*types.Const).Val().ExactString() {
					varies[obj] = true
				}
				return false
			})
		}
		restrict(pkg, portable)
		bound = append(bound, boundPackage{pkg, portable})
	}
	symbols, err := bindings("stdsym", bound, varies)
	if err != nil {
		return nil, err
	}
	data, err := archive(views[0])
	return output{"stdlib/internal/stdsym/symbols.gen.go": symbols, standardArchive: data}, err
}

func loadStandard(p platform) ([]*types.Package, error) {
	l := newLoader(p)
	l.importer = func(path string) (*types.Package, error) {
		if strings.HasPrefix(path, "golang.org/") {
			return l.Import("vendor/" + path)
		}
		return l.load(path, filepath.Join(build.Default.GOROOT, "src", path))
	}
	var packages []*types.Package
	for _, path := range catalog.Standard {
		pkg, err := l.Import(path)
		if err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// shape describes what a cell can see of an object, to compare platforms.
func shape(obj types.Object) string {
	parts := []string{fmt.Sprintf("%T", obj), typeShape(obj.Type())}
	if _, isType := obj.(*types.TypeName); isType {
		parts = append(parts, typeShape(obj.Type().Underlying()))
		for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
			if method.Obj().Exported() {
				parts = append(parts, method.Obj().Name()+typeShape(method.Type()))
			}
		}
	}
	return strings.Join(parts, ";")
}

// typeShape leaves out parameters' names and unexported fields.
func typeShape(t types.Type) string {
	var parts []string
	switch t := t.(type) {
	case *types.Signature:
		parts = []string{typeShape(t.Params()), typeShape(t.Results())}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, typeShape(v.Type()))
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				parts = append(parts, field.Name()+" "+typeShape(field.Type()))
			}
		}
	default:
		return t.String()
	}
	return "(" + strings.Join(parts, ",") + ")"
}
