package script

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// A declaredType is a *types.Named or a *types.Alias.
type declaredType interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
	TypeParams() *types.TypeParamList
}

// spell writes a type.
func (e *emitter) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return e.qualified("unsafe", "Pointer")
		}
		return types.Default(t).String()
	case declaredType:
		return e.spellDeclared(t)
	case *types.TypeParam:
		return e.local(t.Obj())
	case *types.Pointer:
		return "*" + e.spell(t.Elem())
	case *types.Slice:
		return "[]" + e.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), e.spell(t.Elem()))
	case *types.Map:
		return "map[" + e.spell(t.Key()) + "]" + e.spell(t.Elem())
	case *types.Chan:
		return map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()] + " (" + e.spell(t.Elem()) + ")"
	case *types.Signature:
		return "func" + e.signature(t, unnamed)
	case *types.Struct:
		return e.spellStruct(t)
	case *types.Interface:
		return e.spellInterface(slices.Collect(t.EmbeddedTypes()), slices.Collect(t.ExplicitMethods()))
	}
	return e.spellUnion(t.(*types.Union))
}

func (e *emitter) spellDeclared(t declaredType) string {
	obj := t.Obj()
	name := obj.Name()
	switch alias, isAlias := t.(*types.Alias); {
	case check.IsUsers(obj):
		name = e.typeName(obj)
	case obj.Pkg() == nil:
	case check.IsInt(t): // not by way of the prelude, which may not be needed
		return e.exact("Int")
	case isVisible(obj):
		name = e.qualified(obj.Pkg().Path(), name)
	case isAlias:
		return e.spell(alias.Rhs())
	default:
		e.refuse(e.pos, "give the variable an interface type, or declare it inside a function", "type %s cannot be named outside its package", check.TypeString(t))
	}
	if t.TypeArgs().Len() == 0 {
		return name
	}
	return name + "[" + list(slices.Collect(t.TypeArgs().Types()), e.spell) + "]"
}

// isVisible reports whether the program can name a member of another package.
func isVisible(obj types.Object) bool {
	path := obj.Pkg().Path()
	root, _, _ := strings.Cut(path, "/")
	return obj.Exported() && (strings.Contains(root, ".") || !slices.Contains(strings.Split(path, "/"), "internal"))
}

func (e *emitter) spellStruct(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		field, tag := t.Field(i), t.Tag(i)
		text := e.spell(field.Type())
		_, isStruct := field.Type().Underlying().(*types.Struct)
		_, isPointer := field.Type().Underlying().(*types.Pointer)
		switch opened := e.isOpened(field); {
		case !field.Embedded():
			text = e.fieldName(field) + " " + text
			// As in the interpreter, JSON has the field under its own name.
			if options := reflect.StructTag(tag).Get("json"); opened && e.encodes && (options == "" || options[0] == ',') {
				tag = fmt.Sprintf("json:%q %s", field.Name()+options, tag)
			}
		case opened && !isStruct && !isPointer:
			e.refuse(field.Pos(), "give the field a name, or the type a capital letter", "fmt could not print the Ints in embedded field %s", field.Name())
		}
		if tag != "" {
			text += " " + strconv.QuoteToASCII(tag)
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (e *emitter) spellInterface(embedded []types.Type, methods []*types.Func) string {
	elements := each(embedded, e.spell)
	for _, method := range methods {
		elements = append(elements, method.Name()+e.signature(method.Signature(), unnamed))
	}
	return "interface{" + strings.Join(elements, "; ") + "}"
}

// spellUnion leaves out Int, which would take the operators from the other
// terms. A type parameter that is given Int gets another constraint.
func (e *emitter) spellUnion(t *types.Union) string {
	var terms []string
	for term := range t.Terms() {
		if term.Tilde() {
			terms = append(terms, "~"+e.spell(term.Type()))
		} else if !check.IsInt(term.Type()) || t.Len() == 1 {
			terms = append(terms, e.spell(term.Type()))
		}
	}
	return strings.Join(terms, " | ")
}

func unnamed(types.Object) string { return "" }

// signature writes parameters and results.
func (e *emitter) signature(sig *types.Signature, name func(types.Object) string) string {
	tuple := func(variables *types.Tuple, variadic bool) string {
		var fields []string
		for i := range variables.Len() {
			v := variables.At(i)
			if variadic && i == variables.Len()-1 {
				fields = append(fields, name(v)+" ..."+e.spell(v.Type().(*types.Slice).Elem()))
			} else {
				fields = append(fields, name(v)+" "+e.spell(v.Type()))
			}
		}
		return "(" + strings.Join(fields, ",") + ")"
	}
	return tuple(sig.Params(), sig.Variadic()) + tuple(sig.Results(), false)
}

// typeParams writes a list of type parameters, which may be empty.
func (e *emitter) typeParams(params *types.TypeParamList) string {
	if params.Len() == 0 {
		return ""
	}
	return "[" + list(slices.Collect(params.TypeParams()), func(param *types.TypeParam) string {
		if !e.generics.isRelaxed(param) {
			return e.spell(param) + " " + e.spell(param.Constraint())
		}
		var embedded []types.Type
		if types.Comparable(param) {
			embedded = append(embedded, types.Universe.Lookup("comparable").Type())
		}
		return e.spell(param) + " " + e.spellInterface(embedded, slices.Collect(param.Underlying().(*types.Interface).Methods()))
	}) + "]"
}

func each[T any](items []T, write func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return texts
}

func commas(texts []string) string { return strings.Join(texts, ", ") }

func list[T any](items []T, write func(T) string) string { return commas(each(items, write)) }
