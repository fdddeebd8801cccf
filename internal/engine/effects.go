package engine

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// effects tell whether code may change a variable. They err towards yes.
type effects struct {
	// exposes is set if the code assigns to a top-level variable, takes its
	// address, or uses one whose value may refer to others or have methods.
	exposes bool
	// writes is set if it does more than read, compute and print.
	writes bool
	// uses holds the user's functions and types that it names, and the paths of other packages.
	uses []string
}

// noteEffects keeps those of a unit's declarations. A method's are added to its type's.
func (e *Engine) noteEffects(unit *check.Unit) {
	for _, decl := range unit.Declarations {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			name, fx := decl.Name.Name, effects{}
			if decl.Recv != nil {
				fx.add(decl.Recv, unit.Info)
				name = fx.uses[0]
				fx = e.effects[name]
			}
			fx.add(decl, unit.Info)
			e.effects[name] = fx
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					fx := e.effects[spec.Name.Name]
					fx.add(spec, unit.Info)
					e.effects[spec.Name.Name] = fx
				}
			}
		}
	}
}

// mayHaveChanged reports whether the statements that a job has started, from an
// offset on, or the functions that they reach, may have changed a variable.
func (e *Engine) mayHaveChanged(j *job, offset int) bool {
	var all effects
	for _, step := range j.steps[:j.started] {
		for _, statement := range step.unit.Body {
			if at := e.checker.Position(statement.Pos()); at.Source == nil || at.Offset >= offset {
				all.add(statement, step.unit.Info)
			}
		}
	}
	for seen := map[string]bool{}; len(all.uses) > 0; {
		name := all.uses[0]
		if all.uses = all.uses[1:]; !seen[name] {
			seen[name] = true
			fx := e.effects[name]
			all = effects{all.exposes || fx.exposes, all.writes || fx.writes, append(all.uses, fx.uses...)}
		}
	}
	return all.exposes && all.writes
}

func (fx *effects) add(root ast.Node, info *types.Info) {
	change := func(targets ...ast.Expr) {
		fx.writes = true
		for _, target := range targets {
			if id, ok := ast.Unparen(target).(*ast.Ident); ok && isGlobal(info.Uses[id]) {
				fx.exposes = true
			}
		}
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			fx.mention(info.Uses[n])
		case *ast.AssignStmt:
			if n.Tok != token.DEFINE {
				change(n.Lhs...)
			}
		case *ast.IncDecStmt:
			change(n.X)
		case *ast.RangeStmt:
			if n.Tok == token.ASSIGN {
				change(n.Key, n.Value)
			}
			fx.writes = fx.writes || !isPlain(info.TypeOf(n.X)) // it may be a channel or a function
		case *ast.UnaryExpr:
			if n.Op == token.AND || n.Op == token.ARROW {
				change(n.X)
			}
		case *ast.SendStmt:
			change()
		case *ast.CallExpr:
			fx.writes = fx.writes || !onlyReads(n, info)
		}
		return true
	})
}

func (fx *effects) mention(obj types.Object) {
	if obj == nil || obj.Pkg() == nil {
		return
	}
	name := check.Plain(obj.Name())
	if !check.IsUsers(obj) {
		name = obj.Pkg().Path()
	} else if _, isVariable := obj.(*types.Var); isVariable {
		fx.exposes = fx.exposes || isGlobal(obj) && !isPlain(obj.Type())
		return
	}
	if !slices.Contains(fx.uses, name) {
		fx.uses = append(fx.uses, name)
	}
}

func isGlobal(obj types.Object) bool {
	_, isVariable := obj.(*types.Var)
	return isVariable && check.IsUsers(obj) && (obj.Parent() == nil && !obj.(*types.Var).IsField() || check.IsTopLevel(obj))
}

// isPlain reports whether t is a number, a string or a bool with no methods of the user's.
func isPlain(t types.Type) bool {
	_, isBasic := types.Unalias(t).(*types.Basic)
	return isBasic || check.IsInt(t)
}

// onlyReads reports whether a call changes nothing, but for what a function of the user's does.
func onlyReads(call *ast.CallExpr, info *types.Info) bool {
	switch callee := check.Callee(info, call).(type) {
	case *types.Builtin:
		return !slices.Contains([]string{"append", "clear", "close", "copy", "delete"}, callee.Name())
	case *types.Func:
		if callee.Signature().Recv() != nil {
			return false
		}
		return check.IsUsers(callee) || !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !isPlain(info.TypeOf(arg)) })
	}
	return info.Types[call.Fun].IsType()
}
