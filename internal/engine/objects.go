package engine

import (
	"go/types"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// A kind is a Match's Kind.
type kind string

const (
	kindFunction kind = "function"
	kindMethod   kind = "method"
	kindVariable kind = "variable"
	kindField    kind = "field"
	kindConstant kind = "constant"
	kindType     kind = "type"
	kindPackage  kind = "package"
)

func kindOf(obj types.Object) kind {
	switch obj := obj.(type) {
	case *types.Func:
		if obj.Signature().Recv() != nil {
			return kindMethod
		}
	case *types.Var:
		if obj.IsField() {
			return kindField
		}
		return kindVariable
	case *types.Const, *types.Nil:
		return kindConstant
	case *types.TypeName:
		return kindType
	case *types.PkgName:
		return kindPackage
	}
	return kindFunction
}

// typeOf is a value's type, a type's definition or a package's path.
func typeOf(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Builtin, *types.Nil:
		return ""
	case *types.PkgName:
		return obj.Imported().Path()
	case *types.TypeName:
		if !check.IsUsers(obj) {
			return ""
		}
		return check.TypeString(obj.Type().Underlying())
	}
	return check.TypeString(obj.Type())
}

// kindAndType is how %who sums a name up.
func kindAndType(obj types.Object) string {
	switch kindOf(obj) {
	case kindConstant:
		return "const " + strings.TrimPrefix(typeOf(obj), "untyped ")
	case kindType:
		return "type " + typeOf(obj)
	case kindPackage:
		return "import " + typeOf(obj)
	}
	return typeOf(obj)
}

// declarationOf writes obj, known by the given name, much as Go declares it.
func declarationOf(obj types.Object, name string) string {
	switch obj := obj.(type) {
	case *types.Func:
		return "func " + name + strings.TrimPrefix(typeOf(obj), "func")
	case *types.Const:
		return "const " + name + " = " + obj.Val().String()
	case *types.TypeName:
		return strings.TrimSpace("type " + name + " " + typeOf(obj))
	}
	return "var " + name + " " + typeOf(obj)
}

func objectsOf(scope *types.Scope) (objects []types.Object) {
	for _, name := range scope.Names() {
		objects = append(objects, scope.Lookup(name))
	}
	return objects
}

// membersOf returns the fields and methods that a cell can select from a
// variable of the given type.
func membersOf(typ types.Type) (members []types.Object) {
	seen := map[string]bool{}
	offer := func(member types.Object) {
		if seen[member.Name()] || !member.Exported() && !check.IsUsers(member) {
			return
		}
		seen[member.Name()] = true
		if found, _, _ := types.LookupFieldOrMethod(typ, true, member.Pkg(), member.Name()); found != nil {
			members = append(members, found)
		}
	}
	for _, t := range []types.Type{typ, types.NewPointer(typ)} {
		for method := range types.NewMethodSet(t).Methods() {
			offer(method.Obj())
		}
	}
	visited := map[*types.Struct]bool{}
	for pending := []types.Type{typ}; len(pending) > 0; pending = pending[1:] {
		t := pending[0].Underlying()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		if structure, ok := t.(*types.Struct); ok && !visited[structure] {
			visited[structure] = true
			for field := range structure.Fields() {
				if offer(field); field.Embedded() {
					pending = append(pending, field.Type())
				}
			}
		}
	}
	return members
}
