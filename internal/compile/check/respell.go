package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
)

// respell declares a variable of an earlier cell again, so that its type is
// made of this check's objects. It keeps its value, since it keeps its shape.
func (d *draft) respell(v *types.Var) ast.Decl {
	spec := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent(v.Name())}, Type: d.spell(v.Type())}
	return &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}
}

func (d *draft) spell(t types.Type) ast.Expr {
	renewed := false
	visitUserTypes(t, func(obj *types.TypeName) { renewed = renewed || d.declared[obj.Name()] })
	if !renewed {
		return d.alias(t)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return &ast.StarExpr{X: d.spell(t.Elem())}
	case *types.Slice:
		return &ast.ArrayType{Elt: d.spell(t.Elem())}
	case *types.Array:
		return &ast.ArrayType{Len: &ast.BasicLit{Kind: token.INT, Value: strconv.FormatInt(t.Len(), 10)}, Elt: d.spell(t.Elem())}
	case *types.Map:
		return &ast.MapType{Key: d.spell(t.Key()), Value: d.spell(t.Elem())}
	case *types.Chan:
		direction := map[types.ChanDir]ast.ChanDir{types.SendRecv: ast.SEND | ast.RECV, types.SendOnly: ast.SEND, types.RecvOnly: ast.RECV}
		return &ast.ChanType{Dir: direction[t.Dir()], Value: d.spell(t.Elem())}
	case *types.Signature:
		return d.spellSignature(t)
	case *types.Struct:
		fields := new(ast.FieldList)
		for i := range t.NumFields() {
			f := d.spellField(t.Field(i).Name(), t.Field(i).Type())
			if t.Field(i).Embedded() {
				f.Names = nil
			}
			f.Tag = &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(t.Tag(i))}
			fields.List = append(fields.List, f)
		}
		return &ast.StructType{Fields: fields}
	case *types.Interface:
		methods := new(ast.FieldList)
		for m := range t.Methods() {
			methods.List = append(methods.List, &ast.Field{Names: []*ast.Ident{ast.NewIdent(m.Name())}, Type: d.spellSignature(m.Signature())})
		}
		return &ast.InterfaceType{Methods: methods}
	case *types.Named:
		return d.spellNamed(t)
	}
	return d.alias(t)
}

func (d *draft) spellNamed(t *types.Named) ast.Expr {
	var name ast.Expr = ast.NewIdent(t.Obj().Name())
	if !IsUsers(t.Obj()) || !d.declared[t.Obj().Name()] {
		name = d.alias(t.Origin())
	}
	if t.TypeArgs().Len() == 0 {
		return name
	}
	instance := &ast.IndexListExpr{X: name}
	for arg := range t.TypeArgs().Types() {
		instance.Indices = append(instance.Indices, d.spell(arg))
	}
	return instance
}

func (d *draft) spellSignature(t *types.Signature) *ast.FuncType {
	list := func(tuple *types.Tuple) *ast.FieldList {
		fields := new(ast.FieldList)
		for v := range tuple.Variables() {
			fields.List = append(fields.List, &ast.Field{Type: d.spell(v.Type())})
		}
		return fields
	}
	fn := &ast.FuncType{Params: list(t.Params()), Results: list(t.Results())}
	if last := t.Params().Len() - 1; t.Variadic() {
		fn.Params.List[last].Type = &ast.Ellipsis{Elt: d.spell(t.Params().At(last).Type().(*types.Slice).Elem())}
	}
	return fn
}

func (d *draft) spellField(name string, t types.Type) *ast.Field {
	return &ast.Field{Names: []*ast.Ident{ast.NewIdent(name)}, Type: d.spell(t)}
}

func (d *draft) alias(t types.Type) *ast.Ident {
	return d.inject(token.NoPos, "type", func(name string) types.Object { return types.NewTypeName(token.NoPos, nil, name, t) })
}
