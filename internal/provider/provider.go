// Package provider defines where the packages that cells import come from.
package provider

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A Provider supplies some packages: their types, their compiled symbols, and
// the source of whatever is not compiled. It is used by one goroutine at a time.
type Provider interface {
	// Provides reports whether the package is one of this provider's.
	Provides(path string) bool
	// Import returns a package in which at least the given names are declared,
	// or all its names if none is given.
	Import(path string, names ...string) (*types.Package, error)
	// Symbol returns the compiled form of a name, or nil: a function, a pointer
	// to a variable, or a nil pointer to a type. A method that reflection cannot
	// find is named "Type.method", and takes its receiver first.
	Symbol(path, name string) any
	// Source returns the declaration to lower for a function or method, or nil.
	// Its type parameters correspond to those of fn by position.
	Source(fn *types.Func) (*ast.FuncDecl, *types.Info, error)
}

// A Universe is what one session's providers share, so that each package has one set of types.
type Universe struct {
	Fset *token.FileSet
	// Packages is by import path, and includes those that are partly loaded.
	Packages map[string]*types.Package
	// Import passes a request to whichever Provider has the package.
	Import func(path string, names ...string) (*types.Package, error)
}

// An ImporterFunc is a [types.Importer].
type ImporterFunc func(path string) (*types.Package, error)

// Import calls f.
func (f ImporterFunc) Import(path string) (*types.Package, error) { return f(path) }

// NewInfo returns an Info that records all that lowering needs.
func NewInfo() *types.Info {
	return &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances:  map[*ast.Ident]types.Instance{},
		Scopes:     map[ast.Node]*types.Scope{},
	}
}

// NameOf is an object's name, or a method's as "Type.Method".
func NameOf(obj types.Object) string {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return obj.Name()
	}
	receiver := types.Unalias(fn.Signature().Recv().Type())
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver = types.Unalias(pointer.Elem())
	}
	if named, ok := receiver.(*types.Named); ok {
		return named.Obj().Name() + "." + fn.Name()
	}
	return "." + fn.Name()
}
