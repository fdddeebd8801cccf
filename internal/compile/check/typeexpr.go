package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
)

// carry declares a variable of an earlier cell again, so that its type is
// made of this check's objects. It keeps its value, since it keeps its shape.
//
//	func (T) m() {}    var v []T; type T struct{}; func (T) m() {}
func (n *namespace) carry(v *types.Var) ast.Decl {
	spec := &ast.ValueSpec{Names: []*ast.Ident{ast.NewIdent(v.Name())}, Type: n.typeExpr(v.Type())}
	return varDecl(spec)
}

// isRenewed reports whether t mentions a type that the draft declares.
func (n *namespace) isRenewed(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && n.declares(named.Obj()) || slices.ContainsFunc(Components(t), n.isRenewed)
}

func (n *namespace) declares(obj types.Object) bool {
	return obj.Pkg() == n.pkg && IsTopLevel(obj) && n.declared[obj.Name()]
}

// alias returns a hidden name for t.
func (n *namespace) alias(t types.Type) string {
	if n.aliases[t] != "" {
		return n.aliases[t]
	}
	name := n.hiddenName("type")
	if n.aliases[t] = name; n.isRenewed(t) && canName(t) {
		spec := &ast.TypeSpec{Name: ast.NewIdent(name), Assign: 1, Type: n.typeExpr(t)}
		n.declared[name], n.aliasDecls = true, append(n.aliasDecls, &ast.GenDecl{Tok: token.TYPE, Specs: []ast.Spec{spec}})
		return name
	}
	return n.inject(types.NewTypeName(token.NoPos, nil, name, t))
}

// typeExpr writes t with the names of the types that are being checked again.
func (n *namespace) typeExpr(t types.Type) ast.Expr {
	if !n.isRenewed(t) {
		return ast.NewIdent(n.alias(t))
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return &ast.StarExpr{X: n.typeExpr(t.Elem())}
	case *types.Slice:
		return &ast.ArrayType{Elt: n.typeExpr(t.Elem())}
	case *types.Array:
		return &ast.ArrayType{Len: &ast.BasicLit{Kind: token.INT, Value: strconv.FormatInt(t.Len(), 10)}, Elt: n.typeExpr(t.Elem())}
	case *types.Map:
		return &ast.MapType{Key: n.typeExpr(t.Key()), Value: n.typeExpr(t.Elem())}
	case *types.Chan:
		direction := map[types.ChanDir]ast.ChanDir{types.SendRecv: ast.SEND | ast.RECV, types.SendOnly: ast.SEND, types.RecvOnly: ast.RECV}
		return &ast.ChanType{Dir: direction[t.Dir()], Value: n.typeExpr(t.Elem())}
	case *types.Signature:
		return n.signatureExpr(t)
	case *types.Struct:
		fields := new(ast.FieldList)
		for i := range t.NumFields() {
			f := n.field(t.Field(i).Name(), t.Field(i).Type())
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
			methods.List = append(methods.List, &ast.Field{Names: []*ast.Ident{ast.NewIdent(m.Name())}, Type: n.signatureExpr(m.Signature())})
		}
		return &ast.InterfaceType{Methods: methods}
	case *types.Named:
		return n.namedExpr(t)
	}
	return ast.NewIdent(n.alias(t))
}

func (n *namespace) namedExpr(t *types.Named) ast.Expr {
	var name ast.Expr = ast.NewIdent(t.Obj().Name())
	if !n.declares(t.Obj()) {
		name = ast.NewIdent(n.alias(t.Origin()))
	}
	if t.TypeArgs().Len() == 0 {
		return name
	}
	instance := &ast.IndexListExpr{X: name}
	for arg := range t.TypeArgs().Types() {
		instance.Indices = append(instance.Indices, n.typeExpr(arg))
	}
	return instance
}

func (n *namespace) signatureExpr(t *types.Signature) *ast.FuncType {
	list := func(tuple *types.Tuple) *ast.FieldList {
		fields := new(ast.FieldList)
		for v := range tuple.Variables() {
			fields.List = append(fields.List, &ast.Field{Type: n.typeExpr(v.Type())})
		}
		return fields
	}
	fn := &ast.FuncType{Params: list(t.Params()), Results: list(t.Results())}
	if last := t.Params().Len() - 1; t.Variadic() {
		fn.Params.List[last].Type = &ast.Ellipsis{Elt: n.typeExpr(t.Params().At(last).Type().(*types.Slice).Elem())}
	}
	return fn
}

func (n *namespace) field(name string, t types.Type) *ast.Field {
	return &ast.Field{Names: []*ast.Ident{ast.NewIdent(name)}, Type: n.typeExpr(t)}
}
