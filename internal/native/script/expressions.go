package script

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

func (e *emitter) exprs(xs []ast.Expr) string { return list(xs, e.expr) }

// expr writes an expression or a type.
func (e *emitter) expr(x ast.Expr) string {
	e.pos = cmp.Or(x.Pos(), e.pos)
	if name, ok := e.hoisted[x]; ok {
		return name
	} else if tv := e.info.Types[x]; tv.IsType() {
		return e.spell(tv.Type)
	} else if tv.Value != nil {
		return e.constant(tv.Value, tv.Type)
	}
	switch x := x.(type) {
	case *ast.Ident:
		return e.ident(x)
	case *ast.ParenExpr:
		return "(" + e.expr(x.X) + ")"
	case *ast.FuncLit:
		return e.funcLit(x)
	case *ast.CompositeLit:
		return e.composite(x)
	case *ast.SelectorExpr:
		return e.selector(x)
	case *ast.IndexExpr:
		if e.info.Types[x.Index].IsType() || e.isMap(x.X) {
			return e.expr(x.X) + e.at(x.Lbrack) + "[" + e.expr(x.Index) + "]"
		}
		return e.expr(x.X) + e.at(x.Lbrack) + "[" + e.index(x.Index) + "]"
	case *ast.IndexListExpr:
		return e.expr(x.X) + "[" + e.exprs(x.Indices) + "]"
	case *ast.SliceExpr:
		bounds := []ast.Expr{x.Low, x.High}
		if x.Slice3 {
			bounds = append(bounds, x.Max)
		}
		return e.expr(x.X) + e.at(x.Lbrack) + "[" + strings.Join(each(bounds, e.index), ":") + "]"
	case *ast.TypeAssertExpr:
		return e.expr(x.X) + e.at(x.Lparen) + ".(" + e.expr(x.Type) + ")"
	case *ast.CallExpr:
		return e.call(x)
	case *ast.StarExpr:
		return e.at(x.Star) + "* " + e.expr(x.X)
	case *ast.UnaryExpr:
		return e.unary(x)
	}
	return e.binary(x.(*ast.BinaryExpr))
}

// core returns the underlying type that all of t's type set has, or one of them.
func core(t types.Type) types.Type {
	switch under := t.Underlying().(type) {
	case *types.Union:
		return core(under.Term(0).Type())
	case *types.Interface:
		for embedded := range under.EmbeddedTypes() {
			if found := core(embedded); !types.IsInterface(found) {
				return found
			}
		}
	}
	return t.Underlying()
}

func (e *emitter) isMap(x ast.Expr) bool {
	_, ok := core(e.info.TypeOf(x)).(*types.Map)
	return ok
}

func (e *emitter) ident(id *ast.Ident) string {
	obj := e.info.ObjectOf(id)
	if obj == nil {
		return "_"
	} else if obj.Pkg() == nil {
		return obj.Name()
	} else if !check.IsUsers(obj) {
		return e.member(id, obj)
	}
	switch obj := obj.(type) {
	case *types.Func:
		return e.functionOf(obj).name
	case *types.Var:
		if obj.Kind() == types.PackageVar {
			return e.global(obj).name
		}
	}
	return e.local(obj)
}

func (e *emitter) selector(x *ast.SelectorExpr) string {
	selection := e.info.Selections[x]
	if selection == nil {
		return e.ident(x.Sel)
	}
	e.noteUse(x.Sel, selection.Obj())
	operand, name := e.expr(x.X), selection.Obj().Name()
	switch selection.Kind() {
	case types.FieldVal:
		name = e.fieldName(selection.Obj().(*types.Var))
	case types.MethodExpr:
		operand = "(" + operand + ")"
	default:
		operand = e.trackedReceiver(operand, selection)
	}
	return operand + e.at(x.Sel.Pos()) + "." + name
}

func (e *emitter) funcLit(x *ast.FuncLit) string {
	defer e.within("a func literal")()
	// Its own position may also be that of a call in the function around it.
	header := e.at(x.Body.Lbrace) + "func" + e.signature(e.info.TypeOf(x).(*types.Signature), e.local)
	return header + e.block(x.Body)
}

func (e *emitter) composite(x *ast.CompositeLit) string {
	t, prefix := core(e.info.TypeOf(x)), ""
	if x.Type != nil {
		prefix = e.spell(e.info.TypeOf(x))
	} else if pointer, ok := t.(*types.Pointer); ok {
		t = core(pointer.Elem())
	}
	return prefix + "{" + list(x.Elts, func(element ast.Expr) string {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			return e.expr(element)
		}
		var key string
		switch t.(type) {
		case *types.Struct:
			key = e.fieldName(e.info.Uses[pair.Key.(*ast.Ident)].(*types.Var))
		case *types.Map:
			key = e.expr(pair.Key)
		default:
			key = literal(constant.ToInt(e.constantOf(pair.Key)))
		}
		return key + ": " + e.expr(pair.Value)
	}) + "}"
}

func (e *emitter) call(c *ast.CallExpr) string {
	if e.info.Types[c.Fun].IsType() {
		return e.conversion(e.info.TypeOf(c.Fun), c.Args[0])
	}
	if intrinsic, ok := check.IntrinsicOf(c.Fun); ok {
		return e.intrinsic(intrinsic, c)
	}
	function, args := e.expr(c.Fun), []string(nil)
	switch name := e.builtinName(c); {
	case name == "make":
		args = append([]string{e.expr(c.Args[0])}, each(c.Args[1:], e.index)...)
	case (name == "Add" || name == "Slice" || name == "String") && len(c.Args) == 2: // of package unsafe
		args = []string{e.expr(c.Args[0]), e.index(c.Args[1])}
	case (name == "min" || name == "max") && e.mayBeInt(c):
		return e.extreme("M"+name[1:], c)
	case name == "print" || name == "println":
		function, args = e.host("BuiltinP"+name[1:]), each(c.Args, e.expr)
	default:
		args = e.trackedArguments(c, each(c.Args, e.expr))
	}
	if c.Ellipsis.IsValid() {
		args[len(args)-1] += " ..."
	}
	return e.invoke(function, check.CallPos(c), args...)
}

func (e *emitter) builtinName(c *ast.CallExpr) string {
	if builtin, ok := check.Callee(e.info, c).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

func (e *emitter) intrinsic(name check.Intrinsic, c *ast.CallExpr) string {
	switch x := c.Args[0]; name {
	case check.FromBig:
		return e.invoke(e.exact("FromBig"), c.Pos(), e.expr(x))
	case check.FromWholeFloat:
		return e.invoke(e.exact("FromWholeFloat"), c.Pos(), e.expr(x))
	default: // the value goes to a variable or an operation of its type
		return e.expr(x)
	}
}

// storePos is where an assignment to x fails if x is in a nil map.
func storePos(x ast.Expr, assign token.Pos) token.Pos {
	if index, ok := ast.Unparen(x).(*ast.IndexExpr); ok {
		return index.Lbrack
	}
	return assign
}
