package script

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/native/script/host"
	"github.com/bezout-lab/bezout/internal/native/sources"
)

// marker is a letter to Go, and in no name that users write. Every variable,
// function, label and package of the program has it in its name, so none hides
// what generated code relies on. Types, fields and methods keep their names,
// which a program can see.
const marker = "ˑ"

const (
	exactPath     = sources.Module + "/internal/exact"
	hostPath      = sources.Module + "/internal/native/script/host"
	printablePath = sources.Module + "/internal/show/printable"
	preludePath   = sources.Module + "/stdlib/prelude"
	displayPath   = sources.Module + "/stdlib/display"
)

type names struct {
	// given holds the parameters of declarations, which are named by position.
	given map[types.Object]string
	// hoisted holds the expressions that have been evaluated into variables.
	hoisted map[ast.Expr]string

	typeKeys  map[*types.TypeName]string
	typeNames map[string]string // by key
	takenName map[string]bool
	count     int
}

func newNames() names {
	return names{
		given: map[types.Object]string{}, hoisted: map[ast.Expr]string{},
		typeKeys: map[*types.TypeName]string{}, typeNames: map[string]string{}, takenName: map[string]bool{},
	}
}

// fresh returns a new package-level name.
func (n *names) fresh(name string) string {
	n.count++
	return fmt.Sprint(check.Plain(name), marker, "g", n.count)
}

// qualified names a member of a package.
func (e *emitter) qualified(importPath, name string) string {
	if e.imports[importPath] == "" {
		e.imports[importPath] = fmt.Sprint(marker, path.Base(importPath), len(e.imports))
	}
	return e.imports[importPath] + "." + name
}

func (e *emitter) exact(name string) string { return e.qualified(exactPath, name) }
func (e *emitter) host(name string) string  { return e.qualified(hostPath, name) }

// local names an object inside a function by where it is declared, so a
// declaration that is checked twice gives the same text.
func (e *emitter) local(obj types.Object) string {
	if name, ok := e.given[obj]; ok {
		return name
	}
	if obj.Name() == "_" || obj.Name() == "" {
		return "_"
	}
	return e.localAt(obj.Name(), obj.Pos())
}

func (e *emitter) localAt(name string, pos token.Pos) string {
	return fmt.Sprint(check.Plain(name), marker, e.checker.Position(pos).Offset)
}

// typeKey is the identity of one of the user's types from unit to unit.
func (n *names) typeKey(obj *types.TypeName) string {
	if n.typeKeys[obj] == "" {
		key := obj.Name() + " " + check.Shape(obj.Type())
		if constraint, ok := obj.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			key += constraint.String() // a shape has no type terms
		}
		n.typeKeys[obj] = key
	}
	return n.typeKeys[obj]
}

// reserveTypeNames names the top-level types. The first of a name keeps it.
func (e *emitter) reserveTypeNames(units []*check.Unit) {
	for _, unit := range units {
		for _, decl := range unit.Declarations {
			for _, spec := range typeSpecs(decl) {
				obj := unit.Info.Defs[spec.Name].(*types.TypeName)
				name, key := obj.Name(), e.typeKey(obj)
				if e.typeNames[key] != "" {
					continue
				}
				if e.takenName[name] || types.Universe.Lookup(name) != nil || name == "main" {
					name = e.markType(obj)
				}
				e.typeNames[key], e.takenName[name] = name, true
			}
		}
	}
}

func (e *emitter) markType(obj *types.TypeName) string {
	e.markedType = obj.Name()
	e.count++
	return fmt.Sprint(obj.Name(), host.TypeMark, e.count, "_")
}

// typeName names a defined type or an alias of the user's.
func (e *emitter) typeName(obj *types.TypeName) string {
	if check.IsTopLevel(obj) {
		return e.typeNames[e.typeKey(obj)]
	}
	if _, named := e.given[obj]; !named {
		e.given[obj] = obj.Name()
		// The type of a constant may have to be spelled where this one would hide it.
		_, hidden := obj.Parent().Parent().LookupParent(obj.Name(), obj.Pos())
		if outer, ok := hidden.(*types.TypeName); ok && check.IsUsers(outer) || e.takenName[obj.Name()] || types.Universe.Lookup(obj.Name()) != nil {
			e.given[obj] = e.markType(obj)
		}
	}
	return e.given[obj]
}

// fieldName exports a field that holds an Int, or fmt would print the Int's insides.
func (e *emitter) fieldName(field *types.Var) string {
	field = field.Origin()
	switch {
	case !check.IsUsers(field):
	case field.Embedded():
		t := field.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if declared, ok := t.(declaredType); ok && check.IsUsers(declared.Obj()) {
			return e.typeName(declared.Obj())
		}
	case e.isOpened(field):
		e.markedField = field.Name()
		return host.FieldMark + field.Name()
	}
	return field.Name()
}

func (e *emitter) isOpened(field *types.Var) bool {
	return !field.Exported() && field.Name() != "_" && e.generics.holdsInt(field.Origin().Type())
}
