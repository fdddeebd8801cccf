package check

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// To go/types, Int is a named integer type with no bounds, and like any named
// type it does not mix with others. So after each run of the checker, the Go
// integers that meet an Int are converted, and the checker runs again.

// widen makes the conversions that the last run shows to be needed, and
// reports whether there were any.
func (d *draft) widen() bool {
	edits := map[ast.Expr]ast.Expr{}
	failing := map[token.Pos][]typeError{}
	for _, e := range d.errors {
		failing[e.start] = append(failing[e.start], e)
	}
	renamed := false
	ast.PreorderStack(d.file, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			d.widenOperation(edits, n.X, n.Op, n.Y)
		case *ast.AssignStmt:
			if n.Tok >= token.ADD_ASSIGN && n.Tok <= token.AND_NOT_ASSIGN && n.Tok != token.SHL_ASSIGN && n.Tok != token.SHR_ASSIGN && d.isInt(n.Lhs[0]) {
				d.mix(edits, n.Lhs[0], n.Rhs[0])
			}
		case *ast.SwitchStmt:
			for _, clause := range n.Body.List {
				if clause, ok := clause.(*ast.CaseClause); ok && n.Tag != nil {
					d.mix(edits, append([]ast.Expr{n.Tag}, clause.List...)...)
				}
			}
		case *ast.CallExpr:
			d.widenCall(edits, n)
			d.widenInference(edits, n)
		case *ast.CompositeLit:
			renamed = d.restoreFieldNames(n) || renamed
		}
		if e, ok := n.(ast.Expr); ok && edits[e] == nil {
			d.widenConstant(edits, e, failing)
			for _, failure := range failing[e.Pos()] {
				// Since Go 1.27, an error in one of a call's results has only the call's start.
				if failure.end == e.End() || isTuple(d.info.Types[e].Type) {
					d.widenOperand(edits, e, stack, failure)
				}
			}
		}
		return true
	})
	d.replace(edits)
	return renamed || len(edits) > 0
}

func (d *draft) replace(edits map[ast.Expr]ast.Expr) {
	if len(edits) == 0 {
		return
	}
	astutil.Apply(d.file, nil, func(c *astutil.Cursor) bool {
		if e, ok := c.Node().(ast.Expr); ok && edits[e] != nil {
			c.Replace(edits[e])
		}
		return true
	})
}

func (d *draft) isInt(e ast.Expr) bool { return IsInt(d.info.Types[e].Type) }

// IsInt reports whether t is Int.
func IsInt(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return false
	}
	basic, ok := named.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.UntypedInt
}

// hasKind reports whether e is a value of one of Go's own types of the given kind.
func (d *draft) hasKind(e ast.Expr, kind types.BasicInfo) bool {
	tv := d.info.Types[e]
	return tv.IsValue() && tv.Type != nil && hasKind(tv.Type, kind)
}

func hasKind(t types.Type, kind types.BasicInfo) bool {
	if IsInt(t) {
		return false
	}
	if param, ok := t.(*types.TypeParam); ok {
		return kind == types.IsInteger && types.ConvertibleTo(param, types.Typ[types.String]) && types.ConvertibleTo(param, types.Typ[types.Int])
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0 && basic.Info()&types.IsUntyped == 0
}

func (d *draft) toInt(e ast.Expr) ast.Expr {
	name := d.inject(e.Pos(), "Int", func(name string) types.Object { return types.NewTypeName(token.NoPos, nil, name, d.library.Int()) })
	return call(name, e)
}

// mix converts the Go integers among operands, if one of them is an Int.
func (d *draft) mix(edits map[ast.Expr]ast.Expr, operands ...ast.Expr) {
	if !slices.ContainsFunc(operands, d.isInt) {
		return
	}
	for _, e := range operands {
		if d.hasKind(e, types.IsInteger) {
			edits[e] = d.toInt(e)
		}
	}
}

func (d *draft) widenOperation(edits map[ast.Expr]ast.Expr, x ast.Expr, op token.Token, y ast.Expr) {
	switch {
	case op != token.SHL && op != token.SHR:
		d.mix(edits, x, y)
	case d.isInt(y) && !isConversion(d.info, x, IsInt) && (d.info.Types[x].Value != nil || d.hasKind(x, types.IsInteger)):
		edits[x] = d.toInt(x) // 1 << x must not overflow
	}
}

func isConversion(info *types.Info, e ast.Expr, to func(types.Type) bool) bool {
	c, ok := e.(*ast.CallExpr)
	return ok && len(c.Args) == 1 && info.Types[c.Fun].IsType() && to(info.Types[c.Fun].Type)
}

func (d *draft) isBig(e ast.Expr) bool {
	t := d.info.Types[e].Type
	return t != nil && types.TypeString(types.Unalias(t), nil) == "*math/big.Int"
}

func (d *draft) widenCall(edits map[ast.Expr]ast.Expr, c *ast.CallExpr) {
	if isConversion(d.info, c, IsInt) && d.isBig(c.Args[0]) {
		edits[c.Fun] = d.intrinsic(c.Pos(), FromBig)
		return
	}
	id, ok := ast.Unparen(c.Fun).(*ast.Ident)
	if !ok {
		return
	}
	obj := d.info.Uses[id]
	if _, isBuiltin := obj.(*types.Builtin); isBuiltin && (id.Name == "min" || id.Name == "max") {
		d.mix(edits, c.Args...)
	}
	if original := d.originals[obj]; original != nil && original == types.Object(d.library.Narrow(id.Name)) && d.needsInt(c) {
		edits[id] = d.inject(id.Pos(), id.Name, func(name string) types.Object { return d.standIn(name, d.library.Prelude(id.Name)) })
	}
}

// needsInt reports whether some argument is known to be neither an int nor a constant that fits one.
func (d *draft) needsInt(c *ast.CallExpr) bool {
	return slices.ContainsFunc(c.Args, func(arg ast.Expr) bool {
		tv := d.info.Types[arg]
		if tv.Type == nil || tv.Type == types.Typ[types.Invalid] {
			return false
		}
		if basic, ok := tv.Type.(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
			return tv.Value != nil && !fitsInt(tv.Value)
		}
		given := []types.Type{tv.Type}
		if len(c.Args) == 1 && (c.Ellipsis.IsValid() || isTuple(tv.Type)) {
			given = Components(tv.Type)
		}
		return slices.ContainsFunc(given, isNotPlainInt)
	})
}

func isTuple(t types.Type) bool {
	_, ok := t.(*types.Tuple)
	return ok
}

func isNotPlainInt(t types.Type) bool { return !types.Identical(t, types.Typ[types.Int]) }

func fitsInt(v constant.Value) bool {
	if v = constant.ToInt(v); v.Kind() != constant.Int {
		return false
	}
	_, fits := constant.Int64Val(v)
	return fits
}

// widenOperand converts e if that may cure the error that go/types found in it.
func (d *draft) widenOperand(edits map[ast.Expr]ast.Expr, e ast.Expr, stack []ast.Node, failure typeError) {
	if _, tried := d.masked[e.Pos()]; tried && isConversion(d.info, e, IsInt) {
		return
	}
	tv, parent := d.info.Types[e], stack[len(stack)-1]
	wantsInt := strings.Contains(failure.message, " as Int value")
	switch {
	case wantsInt && takesNoConversion(e, parent):
	case wantsInt && isTuple(tv.Type):
		if widened := d.widenResults(e, stack); widened != nil {
			edits[e] = widened
		}
	case wantsInt && d.hasKind(e, types.IsInteger):
		edits[e] = d.toInt(e)
	case wantsInt && d.isPreludeCall(parent) && tv.Type == types.Typ[types.Float64]:
		edits[e] = call(d.intrinsic(e.Pos(), FromWholeFloat), e)
	case wantsInt && d.isPreludeCall(parent) && d.isBig(e):
		edits[e] = call(d.intrinsic(e.Pos(), FromBig), e)
	case overflowsInt.MatchString(failure.message):
		if c, ok := parent.(*ast.CallExpr); !ok || !d.info.Types[c.Fun].IsType() {
			edits[e], d.masked[e.Pos()] = d.toInt(e), failure
		}
	}
}

// takesNoConversion reports whether e is as m[k] in "v, ok = m[k]", or as v in "for _, v = range s".
func takesNoConversion(e ast.Expr, parent ast.Node) bool {
	if _, isCall := ast.Unparen(e).(*ast.CallExpr); isCall {
		return false
	}
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		return len(parent.Lhs) > len(parent.Rhs)
	case *ast.RangeStmt:
		return e != parent.X
	}
	return false
}

func (d *draft) isPreludeCall(n ast.Node) bool {
	c, ok := n.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := Callee(d.info, c)
	return callee != nil && callee.Pkg() != nil && !IsUsers(callee)
}

// restoreFieldNames undoes the renaming of a variable in P{x: x}, where only
// the literal's type tells that the key is no variable.
func (d *draft) restoreFieldNames(literal *ast.CompositeLit) (restored bool) {
	t := d.info.Types[literal].Type
	if t == nil {
		return false
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if _, ok := t.Underlying().(*types.Struct); !ok {
		return false
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			if key, ok := pair.Key.(*ast.Ident); ok && strings.Contains(key.Name, marker) {
				key.Name, restored = Plain(key.Name), true
			}
		}
	}
	return restored
}
