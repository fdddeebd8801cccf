package main

import (
	"go/format"
	"go/types"
	"strings"
)

// signature writes the declaration of obj as users see it, under their name for it.
func (r *helpReader) signature(obj types.Object, name string) string {
	switch obj := obj.(type) {
	case *types.Func:
		return name + typeParameters(obj.Signature().TypeParams()) + strings.TrimPrefix(typeText(obj.Type()), "func")
	case *types.TypeName:
		return r.typeDeclaration(obj)
	}
	return name + " " + typeText(obj.Type())
}

func typeParameters(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, param.Obj().Name()+" "+typeText(param.Constraint()))
	}
	if params == nil {
		return ""
	}
	return "[" + strings.Join(params, ", ") + "]"
}

// typeDeclaration shows a struct's exported fields with their comments.
func (r *helpReader) typeDeclaration(obj *types.TypeName) string {
	declaration := "type " + obj.Name()
	if named, ok := obj.Type().(*types.Named); ok {
		declaration += typeParameters(named.TypeParams())
	}
	structure, isStruct := obj.Type().Underlying().(*types.Struct)
	if !isStruct {
		return declaration + " " + typeText(obj.Type().Underlying())
	}
	var fields string
	for field := range structure.Fields() {
		if !field.Exported() {
			continue
		}
		for line := range strings.Lines(r.comments[field.Pos()].Text()) {
			fields += "// " + line
		}
		fields += field.Name() + " " + typeText(field.Type()) + "\n"
	}
	if fields == "" {
		return declaration
	}
	declaration += " struct {\n" + fields + "}"
	if tidy, err := format.Source([]byte(declaration)); err == nil {
		return string(tidy)
	}
	return declaration
}

// typeText writes a type as in source, with this module's names unqualified.
func typeText(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, func(pkg *types.Package) string {
			if isOwn(pkg) {
				return ""
			}
			return pkg.Name()
		})
	}
	text := "func(" + listText(signature.Params(), signature.Variadic()) + ")"
	switch results := signature.Results(); {
	case results.Len() == 0:
		return text
	case results.Len() == 1 && results.At(0).Name() == "":
		return text + " " + listText(results, false)
	default:
		return text + " (" + listText(results, false) + ")"
	}
}

// listText writes parameters, joining neighbours of one type: a, b Int.
func listText(list *types.Tuple, variadic bool) string {
	parts := make([]string, list.Len())
	following := ""
	for i := list.Len() - 1; i >= 0; i-- {
		v := list.At(i)
		text := typeText(v.Type())
		if variadic && i == list.Len()-1 {
			text = "..." + strings.TrimPrefix(text, "[]")
		}
		if parts[i] = v.Name(); text != following || v.Name() == "" {
			parts[i] = strings.TrimSpace(v.Name() + " " + text)
		}
		following = text
	}
	return strings.Join(parts, ", ")
}
