package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A widener goes through a file once, from the leaves up. go/types gives no type
// to what depends on an error, so the widener predicts the types that its own edits
// will lead to. A sum of n mixed terms then takes two runs of go/types, not n.
type widener struct {
	*typing
	edits map[ast.Expr]ast.Expr
	// predicted has the type of what will stand in an expression's place.
	predicted map[ast.Expr]types.Type
	variables map[types.Object]types.Type
	renamed   bool
	// failures holds the kinds of go/types' errors, by where they end.
	failures    map[failure]bool
	errorStarts []token.Pos // in order
	shown       map[ast.Expr]bool
}

type failure struct {
	kind errorKind
	end  token.Pos
}

// An insertion is a conversion that widen has made.
type insertion struct {
	from string // the Shape of its operand then; if that was mispredicted, it is taken out again
	to   types.Type
	// forParameter is set if it serves only one overload, and is no part of the argument.
	forParameter bool
}

// widen converts each integer that meets an exact type or is assigned to one, and
// reports whether it changed anything. With x an Int, r a Rat and k an int:
//
//	x + k*k        x + Int(k*k)
//	r = x          r = Rat(x)
//	1 << x         Int(1) << x
//	[]Int{k}       []Int{Int(k)}
func widen(t *typing) bool {
	w := &widener{
		typing: t, edits: map[ast.Expr]ast.Expr{}, predicted: map[ast.Expr]types.Type{}, variables: map[types.Object]types.Type{},
		failures: map[failure]bool{}, shown: map[ast.Expr]bool{},
	}
	for _, e := range t.errors {
		w.failures[failure{e.kind, e.end}], w.errorStarts = true, append(w.errorStarts, e.start)
	}
	slices.Sort(w.errorStarts)
	for _, operand := range t.operands {
		w.shown[*operand] = true
	}
	walk(t.file, isAdapter, w.visit)
	return replace(t.file, w.edits) || w.renamed
}

func (w *widener) visit(n ast.Node, stack []ast.Node) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		w.predicted[n] = w.binary(n)
	case *ast.UnaryExpr:
		if n.Op == token.XOR && w.asInteger(n.X) {
			w.predicted[n] = unknown
		}
	case *ast.CallExpr:
		w.call(n)
	case *ast.SelectorExpr:
		if x := w.typeOf(n.X); x != unknown && x != w.recorded(n.X) {
			if member, _, _ := types.LookupFieldOrMethod(x, true, w.pkg, n.Sel.Name); member != nil {
				w.predicted[n] = member.Type()
			}
		}
	case *ast.IndexExpr:
		switch x := core(w.typeOf(n.X)).(type) {
		case *types.Map:
			w.fit(n.Index, x.Key())
		case *types.Slice:
			w.predicted[n] = x.Elem()
		}
	case *ast.CompositeLit:
		w.literal(n)
	case *ast.AssignStmt:
		w.assignment(n)
	case *ast.ValueSpec:
		if n.Type != nil {
			w.assign(n.Values, slices.Repeat([]types.Type{w.recorded(n.Type)}, len(n.Names)))
		} else if stack[len(stack)-1].(*ast.GenDecl).Tok == token.VAR {
			w.define(n.Names, n.Values, make([]types.Type, len(n.Names)))
		}
	case *ast.ReturnStmt:
		w.assign(n.Results, w.resultsOf(stack))
	case *ast.SendStmt:
		if channel, ok := core(w.typeOf(n.Chan)).(*types.Chan); ok {
			w.fit(n.Value, channel.Elem())
		}
	case *ast.RangeStmt:
		if !w.asInteger(n.X) && n.Tok != token.ASSIGN {
			w.fit(n.X, nil)
		}
	case *ast.SwitchStmt:
		if n.Tag != nil {
			w.fit(n.Tag, nil)
			operands := []ast.Expr{n.Tag}
			for _, clause := range n.Body.List {
				if clause, ok := clause.(*ast.CaseClause); ok {
					operands = append(operands, clause.List...)
				}
			}
			w.mix(operands...)
		}
	}
}

var literalKinds = map[token.Token]types.BasicKind{
	token.INT: types.UntypedInt, token.CHAR: types.UntypedRune, token.FLOAT: types.UntypedFloat,
	token.IMAG: types.UntypedComplex, token.STRING: types.UntypedString,
}

// typeOf returns the type that e will have by itself: for 1 or 1<<n an untyped one, whatever is around it.
func (w *widener) typeOf(e ast.Expr) types.Type {
	if t, ok := w.predicted[e]; ok {
		return t
	}
	switch e := e.(type) {
	case *ast.BasicLit:
		return types.Typ[literalKinds[e.Kind]]
	case *ast.ParenExpr:
		return w.typeOf(e.X)
	case *ast.UnaryExpr:
		if e.Op != token.AND && e.Op != token.ARROW {
			return w.typeOf(e.X)
		}
	}
	switch obj := w.info.Uses[nameOf(e)].(type) {
	case *types.Const:
		return obj.Type()
	case *types.TypeName:
		return unknown
	default:
		return cmp.Or(w.variables[obj], w.recorded(e))
	}
}

func (w *widener) hasError(n ast.Node) bool {
	i, _ := slices.BinarySearch(w.errorStarts, n.Pos())
	return i < len(w.errorStarts) && w.errorStarts[i] < n.End()
}

// current returns what will stand in the place of e.
func (w *widener) current(e ast.Expr) ast.Expr { return cmp.Or(w.edits[e], e) }

// convert applies a conversion to e.
func (w *widener) convert(e ast.Expr, c conversion, to types.Type, forParameter bool) {
	for i, step := range c.steps {
		result := to
		if i < len(c.steps)-1 {
			result = w.library.Int()
		}
		converted := call(w.parseStep(step, e.Pos()), w.current(e))
		w.inserted[converted] = insertion{Shape(w.typeOf(e)), result, forParameter}
		w.edits[e], w.predicted[e] = converted, result
	}
}

// cast writes t(e).
func (w *widener) cast(e ast.Expr, t types.Type) {
	w.convert(e, conversion{steps: []string{w.alias(t)}}, t, false)
}

// parseStep returns the tree of a conversion's step, all of which is reported to be at pos.
func (w *widener) parseStep(step string, pos token.Pos) ast.Expr {
	if !strings.HasPrefix(step, "func") {
		return &ast.Ident{NamePos: pos, Name: step}
	}
	const letter = "ǂ" // the parser would refuse the marker
	literal := w.parser.ParseAt(strings.ReplaceAll(step, marker, letter), w.Position(pos))
	references(literal, func(id *ast.Ident, _ ast.Expr) { id.Name = strings.ReplaceAll(id.Name, letter, marker) })
	return &ast.ParenExpr{Lparen: pos, X: literal, Rparen: pos}
}

// isAdapter reports whether n is a func literal from parseStep.
func isAdapter(n ast.Node) bool {
	paren, ok := n.(*ast.ParenExpr)
	return ok && paren.Lparen == paren.Rparen
}

// fit prepares e to be assigned to a variable of the given type, or for nil, to a new one.
func (w *widener) fit(e ast.Expr, to types.Type) {
	switch {
	case to == nil || types.IsInterface(to) && !isA[*types.TypeParam](to):
		w.keepValue(e)
	case isFunc(to):
		w.chooseValue(e, to)
	case !isExact(to):
	case widens(w.typeOf(e), to):
		w.cast(e, to)
	case !isUntyped(w.typeOf(e)):
	case w.valueOf(e) != nil:
		w.unround(e)
	case !IsInt(to) && is(w.typeOf(e), types.IsInteger): // 1<<n, which only an integer type can take
		w.cast(e, w.library.Int())
		w.cast(e, to)
	}
}

// mix fits operands to the widest of their types, and returns that.
func (w *widener) mix(operands ...ast.Expr) (common types.Type) {
	for _, e := range operands {
		if w.typeOf(e) == unknown {
			return unknown
		}
		common = wider(common, w.typeOf(e))
	}
	if isGoInteger(common) && slices.ContainsFunc(operands, w.overflows) {
		common = w.library.Int()
	}
	for _, e := range operands {
		w.fit(e, common)
	}
	return common
}

func isShift(op token.Token) bool { return op == token.SHL || op == token.SHR }

func (w *widener) binary(e *ast.BinaryExpr) (t types.Type) {
	if w.keepExact(e) || w.useIntegers(e) {
		return unknown
	}
	if t = w.typeOf(e.X); !isShift(e.Op) {
		t = w.mix(e.X, e.Y)
	} else if IsInt(w.typeOf(e.Y)) && (isUntyped(t) || isGoInteger(t)) || w.overflows(e.X) {
		t = w.library.Int()
		w.cast(e.X, t)
	} else if isUntyped(t) {
		t = types.Typ[types.UntypedInt]
	}
	switch {
	case e.Op.Precedence() == token.EQL.Precedence():
		return types.Typ[types.UntypedBool]
	case isUntyped(t) && w.recorded(e) == unknown && !w.failures[failure{notRepresentable, e.End()}]: // its value is yet to be found
		return unknown
	}
	return t
}

func (w *widener) assignment(s *ast.AssignStmt) {
	names, targets := make([]*ast.Ident, len(s.Lhs)), make([]types.Type, len(s.Lhs))
	for i, e := range s.Lhs {
		if id, ok := e.(*ast.Ident); ok && (id.Name == "_" || w.info.Defs[id] != nil) {
			names[i] = id
		} else {
			targets[i] = w.typeOf(e)
		}
	}
	if s.Tok != token.SHL_ASSIGN && s.Tok != token.SHR_ASSIGN {
		w.define(names, s.Rhs, targets)
	}
}

// define is assign, and predicts the types of the new variables among the names.
func (w *widener) define(names []*ast.Ident, values []ast.Expr, targets []types.Type) {
	w.assign(values, targets)
	for i, t := range w.typesOf(values) {
		if i < len(names) && w.info.Defs[names[i]] != nil && t != unknown {
			w.variables[w.info.Defs[names[i]]] = types.Default(t)
		}
	}
}

// typesOf returns the types of a list of values, which may be one call with several results.
func (w *widener) typesOf(values []ast.Expr) (ts []types.Type) {
	for _, e := range values {
		if ts = append(ts, w.typeOf(e)); len(values) == 1 && isA[*types.Tuple](ts[0]) {
			return Components(ts[0])
		}
	}
	return ts
}

// assign fits values to their targets.
func (w *widener) assign(values []ast.Expr, targets []types.Type) {
	if len(values) == len(targets) {
		for i, e := range values {
			w.fit(e, targets[i])
		}
	} else if results := w.typesOf(values); len(results) == len(targets) && isA[*ast.CallExpr](ast.Unparen(values[0])) {
		wanted := slices.Clone(results)
		for i, target := range targets {
			if target != nil && widens(results[i], target) {
				wanted[i] = target
			}
		}
		w.convert(values[0], w.resultsConversion(results, wanted), tupleOf(wanted), false)
	}
}

func tupleOf(ts []types.Type) *types.Tuple {
	var variables []*types.Var
	for _, t := range ts {
		variables = append(variables, types.NewParam(token.NoPos, nil, "", t))
	}
	return types.NewTuple(variables...)
}

// resultsOf returns the result types of the innermost function in stack.
func (w *widener) resultsOf(stack []ast.Node) []types.Type {
	for _, n := range slices.Backward(stack) {
		function, ok := n.(ast.Expr)
		if decl, isDecl := n.(*ast.FuncDecl); isDecl {
			function, ok = decl.Name, true
		}
		if !ok {
			continue
		}
		if sig, ok := w.recorded(function).(*types.Signature); ok {
			return Components(sig.Results())
		}
		break
	}
	return nil
}

func (w *widener) literal(literal *ast.CompositeLit) {
	filled := w.literalType(literal)
	for i, value := range literal.Elts {
		var key ast.Expr
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			key, value = pair.Key, pair.Value
		}
		switch t := filled.(type) {
		case *types.Struct:
			if field := w.info.Uses[nameOf(key)]; field != nil {
				w.fit(value, field.Type())
			} else if key == nil && i < t.NumFields() {
				w.fit(value, t.Field(i).Type())
			}
		case interface{ Elem() types.Type }:
			if m, ok := t.(*types.Map); ok && key != nil {
				w.fit(key, m.Key())
			}
			w.fit(value, t.Elem())
		}
	}
}
