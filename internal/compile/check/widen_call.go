package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
)

// widenInference converts the Go integers that keep a type parameter from being
// Int, as n does in slices.Contains(ints, n).
func (d *draft) widenInference(edits map[ast.Expr]ast.Expr, c *ast.CallExpr) {
	fn, ok := Callee(d.info, c).(*types.Func)
	if !ok || fn.Signature().TypeParams() == nil || c.Ellipsis.IsValid() {
		return
	}
	exact := map[types.Type]bool{}
	for i, arg := range c.Args {
		noteIntParameters(exact, parameterAt(fn.Signature(), i), d.info.Types[arg].Type)
	}
	for i, arg := range c.Args {
		if exact[parameterAt(fn.Signature(), i)] && d.hasKind(arg, types.IsInteger) {
			edits[arg] = d.toInt(arg)
		}
	}
}

// noteIntParameters finds the type parameters in param that stand where arg has an Int.
func noteIntParameters(exact map[types.Type]bool, param, arg types.Type) {
	if param == nil || arg == nil {
		return
	}
	if typeParam, ok := param.(*types.TypeParam); ok {
		if IsInt(arg) {
			exact[param] = true
			return
		}
		param, arg = soleTerm(typeParam), arg.Underlying() // as in S ~[]E
	} else if _, isNamed := param.(*types.Named); !isNamed {
		arg = arg.Underlying()
	}
	if params, args := Components(param), Components(arg); len(params) == len(args) {
		for i := range params {
			if _, isTypeParam := params[i].(*types.TypeParam); isTypeParam && IsInt(args[i]) {
				exact[params[i]] = true
			}
		}
	}
}

// soleTerm returns T, if the constraint of p is ~T, and else nil.
func soleTerm(p *types.TypeParam) types.Type {
	if constraint, ok := p.Constraint().Underlying().(*types.Interface); ok && constraint.NumEmbeddeds() == 1 {
		if union, ok := constraint.EmbeddedType(0).(*types.Union); ok && union.Len() == 1 {
			return union.Term(0).Type()
		}
	}
	return nil
}

// parameterAt returns the type that argument i must have, or nil if there is no such parameter.
func parameterAt(sig *types.Signature, i int) types.Type {
	switch last := sig.Params().Len() - 1; {
	case sig.Variadic() && i >= last:
		if rest, ok := sig.Params().At(last).Type().(*types.Slice); ok {
			return rest.Elem()
		}
	case i <= last:
		return sig.Params().At(i).Type()
	}
	return nil
}

// widenResults passes the results of the call e through a func literal, which
// converts the Go integers among them that are wanted as Ints.
func (d *draft) widenResults(e ast.Expr, stack []ast.Node) ast.Expr {
	takes, gives, returned := new(ast.FieldList), new(ast.FieldList), &ast.ReturnStmt{Return: e.Pos()}
	converts := false
	for i, t := range Components(d.info.Types[e].Type) {
		if !outlivesCheck(t) {
			return nil
		}
		name := func() *ast.Ident { return &ast.Ident{NamePos: e.Pos(), Name: fmt.Sprint("result", i)} }
		takes.List = append(takes.List, &ast.Field{Names: []*ast.Ident{name()}, Type: d.alias(t)})
		var result ast.Expr = name()
		if hasKind(t, types.IsInteger) && IsInt(d.destination(i, stack)) {
			t, result, converts = d.library.Int(), d.toInt(result), true
		}
		gives.List, returned.Results = append(gives.List, &ast.Field{Type: d.alias(t)}), append(returned.Results, result)
	}
	if !converts {
		return nil
	}
	body := &ast.BlockStmt{Lbrace: e.Pos(), List: []ast.Stmt{returned}, Rbrace: e.End() - 1}
	return call(&ast.FuncLit{Type: &ast.FuncType{Func: e.Pos(), Params: takes, Results: gives}, Body: body}, e)
}

// outlivesCheck reports whether t has nothing of the user's, which the next run of the checker would make anew.
func outlivesCheck(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return false
	case *types.Named:
		if IsUsers(t.Obj()) {
			return false
		}
	}
	return !slices.ContainsFunc(Components(t), func(part types.Type) bool { return !outlivesCheck(part) })
}

// destination returns the type that the innermost node of stack wants for its value i, or nil.
func (d *draft) destination(i int, stack []ast.Node) types.Type {
	switch parent := stack[len(stack)-1].(type) {
	case *ast.AssignStmt:
		if i < len(parent.Lhs) {
			return d.info.TypeOf(parent.Lhs[i])
		}
	case *ast.ValueSpec:
		return d.info.TypeOf(parent.Type)
	case *ast.CallExpr:
		if sig, ok := underlying(d.info.TypeOf(parent.Fun)).(*types.Signature); ok {
			return parameterAt(sig, i)
		}
	case *ast.ReturnStmt:
		if sig := d.enclosingSignature(stack); sig != nil && i < sig.Results().Len() {
			return sig.Results().At(i).Type()
		}
	}
	return nil
}

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func (d *draft) enclosingSignature(stack []ast.Node) (sig *types.Signature) {
	for _, n := range stack {
		switch n := n.(type) {
		case *ast.FuncDecl:
			sig, _ = d.info.TypeOf(n.Name).(*types.Signature)
		case *ast.FuncLit:
			sig, _ = d.info.TypeOf(n).(*types.Signature)
		}
	}
	return sig
}
