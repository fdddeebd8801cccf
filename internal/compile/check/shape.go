package check

import (
	"fmt"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// IsUsers reports whether obj was declared in a cell.
func IsUsers(obj types.Object) bool { return obj.Pkg() != nil && obj.Pkg().Path() == "main" }

// IsTopLevel reports whether obj was declared outside any function or block. It
// allows for the scope that stands between a cell's and the universe.
func IsTopLevel(obj types.Object) bool {
	scope := obj.Parent()
	return scope != nil && (scope.Parent() == types.Universe || scope.Parent() != nil && scope.Parent().Parent() == types.Universe)
}

// Shape is the identity of a type from cell to cell. Each check makes new
// objects for the types that it covers; two types of one shape are the same to
// the user, and have the same layout. Methods are no part of a shape.
func Shape(t types.Type) string { return describe(t, false) }

// Version is Shape together with the method sets of the user's types in t.
func Version(t types.Type) string { return describe(t, true) }

func describe(t types.Type, methods bool) string {
	w := shapeWriter{methods: methods, seen: map[*types.TypeName]bool{}}
	w.write(t)
	return w.String()
}

type shapeWriter struct {
	strings.Builder
	methods bool
	seen    map[*types.TypeName]bool
}

func (w *shapeWriter) write(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		w.WriteString(types.Typ[t.Kind()].Name()) // byte is uint8
		return
	case *types.Named:
		w.named(t)
	case *types.TypeParam:
		fmt.Fprint(&w.Builder, "$", t.Index())
	case *types.Array:
		fmt.Fprint(&w.Builder, "array", t.Len())
	case *types.Chan:
		fmt.Fprint(&w.Builder, "chan", t.Dir())
	case *types.Signature:
		fmt.Fprint(&w.Builder, "func", t.Params().Len(), t.Variadic())
	case *types.Struct:
		w.WriteString("struct")
		for i := range t.NumFields() {
			fmt.Fprintf(&w.Builder, " %s %t %q", t.Field(i).Id(), t.Field(i).Embedded(), t.Tag(i))
		}
	case *types.Interface:
		w.WriteString("interface")
		for m := range t.Methods() {
			w.WriteString(" " + m.Id())
		}
	default:
		fmt.Fprintf(&w.Builder, "%T", t)
	}
	w.WriteByte('(')
	for _, part := range Components(t) {
		w.write(part)
		w.WriteByte(',')
	}
	w.WriteByte(')')
}

func (w *shapeWriter) named(t *types.Named) {
	obj := t.Obj()
	if obj.Pkg() != nil {
		w.WriteString(obj.Pkg().Path() + ".")
	}
	w.WriteString(obj.Name())
	if obj.Pkg() != nil && !IsTopLevel(obj) {
		fmt.Fprint(&w.Builder, "@", obj.Pos())
	}
	if IsUsers(obj) && !w.seen[obj] {
		w.seen[obj] = true
		w.WriteByte('=')
		w.write(t.Origin().Underlying())
		if w.methods {
			w.methodsOf(t.Origin())
		}
	}
}

func (w *shapeWriter) methodsOf(t *types.Named) {
	for _, m := range slices.SortedFunc(t.Methods(), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
		_, onPointer := types.Unalias(m.Signature().Recv().Type()).(*types.Pointer)
		fmt.Fprint(&w.Builder, " ", m.Name(), " ", onPointer)
		if t.TypeParams() != nil { // each definition of a generic method has its own instances
			fmt.Fprintf(&w.Builder, "@%p", m)
		}
		w.write(m.Type())
	}
}

// Components returns the types that t is written with: for a named type, its type arguments.
func Components(t types.Type) []types.Type {
	var parts []types.Type
	switch t := types.Unalias(t).(type) {
	case *types.Map:
		parts = append(parts, t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		parts = append(parts, t.Elem())
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			parts = append(parts, arg)
		}
	case *types.Tuple:
		for v := range t.Variables() {
			parts = append(parts, v.Type())
		}
	case *types.Signature:
		parts = append(Components(t.Params()), Components(t.Results())...)
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Interface:
		for m := range t.Methods() {
			parts = append(parts, m.Type())
		}
	}
	return parts
}

// Holds reports whether a value of type t is, contains or points to one whose
// type is wanted. It does not look into funcs, channels and interfaces.
func Holds(t types.Type, wanted func(types.Type) bool) bool {
	seen := map[types.Type]bool{}
	var holds func(types.Type) bool
	holds = func(t types.Type) bool {
		if t = types.Unalias(t); seen[t] {
			return false
		} else if seen[t] = true; wanted(t) {
			return true
		}
		switch t := t.(type) {
		case *types.Named:
			return holds(t.Underlying())
		case *types.Signature, *types.Interface, *types.Chan:
			return false
		}
		return slices.ContainsFunc(Components(t), holds)
	}
	return holds(t)
}

// visitUserTypes visits the user's top-level types that t is written with.
func visitUserTypes(t types.Type, visit func(*types.TypeName)) {
	if named, ok := types.Unalias(t).(*types.Named); ok && IsUsers(named.Obj()) && IsTopLevel(named.Obj()) {
		visit(named.Obj())
	}
	for _, part := range Components(t) {
		visitUserTypes(part, visit)
	}
}

// marker joins a name to a suffix that makes it one that no user can type.
const marker = "·"

var hiddenText = regexp.MustCompile(marker + `\w*|\b(exact|prelude)\.|"[^" ]*/(exact|prelude)"\.`)

// Plain removes from a name or a message all that the user did not write.
func Plain(text string) string { return hiddenText.ReplaceAllString(text, "") }

// TypeString writes t as a user would.
func TypeString(t types.Type) string {
	return Plain(types.TypeString(t, func(p *types.Package) string {
		if p.Path() == "main" {
			return ""
		}
		return p.Name()
	}))
}
