package check

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"strings"
)

// A typing is what one run of go/types has made of a draft.
type typing struct {
	*draft
	*rewrites
	scope    *types.Scope
	info     *types.Info
	errors   []typeError
	warnings []Problem
}

// rewrites is what the passes remember of their edits from one run to the next.
type rewrites struct {
	rounds int
	// inserted holds the conversions that are not the user's.
	inserted map[*ast.CallExpr]insertion
	// methodNames has the name that the user wrote where an overload has taken its place.
	methodNames map[*ast.Ident]string
	// resultTypes has the type that a call must keep, though its arguments become Ints.
	resultTypes map[*ast.CallExpr]types.Type
	// folded has the names in an expression that has been replaced by its value, by that constant's name.
	folded map[string]map[string]types.Object
}

// maxRounds bounds the runs of go/types. widen predicts most types, so a draft
// needs more than three only for a chain of variables whose types it cannot.
const maxRounds = 1000

// typeCheck runs go/types until no pass has anything left to rewrite.
func (d *draft) typeCheck(ctx context.Context) (*typing, error) {
	r := &rewrites{
		inserted: map[*ast.CallExpr]insertion{}, methodNames: map[*ast.Ident]string{},
		resultTypes: map[*ast.CallExpr]types.Type{}, folded: map[string]map[string]types.Object{},
	}
	replaceLongLiterals(d)
	for r.rounds = 1; ; r.rounds++ {
		t := &typing{draft: d, rewrites: r}
		if err := t.run(ctx); err != nil {
			return nil, err
		}
		if r.rounds == maxRounds || !assignConstantCalls(t) && !restoreFieldNames(t) && !widen(t) && !exactShifts(t) {
			return t, nil
		}
	}
}

// run calls go/types. That cannot be stopped, so if ctx ends, it finishes in the background.
func (t *typing) run(ctx context.Context) error {
	if err := t.waitUntilIdle(ctx); err != nil {
		return err
	}
	t.file.Decls, t.aliasDecls = append(t.file.Decls, t.aliasDecls...), nil
	*t.pkg = *types.NewPackage(t.pkg.Path(), t.pkg.Name())
	t.scope = t.pkg.Scope()
	*t.scope = *types.NewScope(t.scopeFor(t.file), token.NoPos, token.NoPos, "cell")
	t.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
	}
	config := types.Config{GoVersion: "go1.26", Importer: t.library, Error: func(err error) {
		if e := classify(err.(types.Error)); !tolerates(t.draft, e) {
			t.errors = append(t.errors, e)
		}
	}}
	panicked := make(chan any, 1)
	t.busy <- struct{}{}
	go func() {
		defer func() { <-t.busy; panicked <- recover() }()
		_ = types.NewChecker(&config, t.library.FileSet(), t.pkg, t.info).Files(t.files()) // t.errors has them all
	}()
	select {
	case <-ctx.Done():
	case v := <-panicked:
		if v != nil {
			panic(v)
		}
	}
	return ctx.Err()
}

func (c *Checker) waitUntilIdle(ctx context.Context) error {
	select {
	case c.busy <- struct{}{}:
		<-c.busy
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (t *typing) fail(at ast.Node, format string, args ...any) {
	t.errors = append(t.errors, typeError{start: at.Pos(), end: at.End(), message: fmt.Sprintf(format, args...)})
}

// warn leaves out what an earlier cell has been warned of.
func (t *typing) warn(pos token.Pos, format string, args ...any) {
	if t.owner(pos) == nil {
		t.warnings = append(t.warnings, Problem{Position: t.Position(pos), Message: t.inUsersWords(fmt.Sprintf(format, args...))})
	}
}

// uses returns what a tree refers to outside itself and its function, by the names that the user wrote.
func (t *typing) uses(root ast.Node) map[string]types.Object {
	uses := map[string]types.Object{}
	references(root, func(id *ast.Ident, _ ast.Expr) {
		if obj := t.info.Uses[id]; obj != nil && obj.Pkg() == nil && strings.Contains(id.Name, marker) {
			maps.Copy(uses, t.folded[id.Name])
		} else if obj != nil && (!IsUsers(obj) || IsTopLevel(obj)) {
			uses[Plain(id.Name)] = obj
		}
	})
	return uses
}

// assignConstantCalls treats a call that turns out to be a constant as hoist does other expressions.
//
//	max(1, 2)    _ = max(1, 2)
func assignConstantCalls(t *typing) (found bool) {
	for i, s := range t.checked {
		if e, ok := s.(*ast.ExprStmt); ok && t.info.Types[e.X].Value != nil {
			t.checked[i], found = t.asAssignment(e), true
		}
	}
	return found
}

// restoreFieldNames undoes hoist where only a literal's type tells that a key is no variable.
//
//	P{x·1: x·1}    P{x: x·1}
func restoreFieldNames(t *typing) (restored bool) {
	if t.errors == nil {
		return false
	}
	for n := range ast.Preorder(t.file) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok || !isA[*types.Struct](t.literalType(literal)) {
			continue
		}
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				if key, ok := pair.Key.(*ast.Ident); ok && strings.Contains(key.Name, marker) {
					key.Name, restored = Plain(key.Name), true
				}
			}
		}
	}
	return restored
}

// literalType returns the struct, array, slice or map that a literal fills.
func (t *typing) literalType(literal *ast.CompositeLit) types.Type {
	filled := core(t.recorded(literal))
	if pointer, ok := filled.(*types.Pointer); ok { // as in []*T{{
		return core(pointer.Elem())
	}
	return filled
}

// recorded returns the type that go/types has found for e, or unknown.
func (t *typing) recorded(e ast.Expr) types.Type { return cmp.Or(t.info.TypeOf(e), unknown) }
