package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

func (f *function) statements(list []ast.Stmt) { f.sequence(list, f.statement) }

// sequence gives the statements of list to lower, in turn.
func (f *function) sequence(list []ast.Stmt, lower func(ast.Stmt)) {
	for i, s := range list {
		if i+1 < len(list) {
			f.markMasked(s, list[i+1])
		}
		lower(s)
	}
}

func (f *function) statement(s ast.Stmt) { f.labelled(s, nil) }

// labelled lowers a statement that has the given label, or none.
func (f *function) labelled(s ast.Stmt, label types.Object) {
	if s == nil {
		return
	}
	defer f.release(len(f.busy))
	f.b.Pos = s.Pos()
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		f.statements(s.List)
	case *ast.LabeledStmt:
		if label = f.info.Defs[s.Label]; label != nil {
			f.b.Mark(f.labelOf(label))
		}
		f.labelled(s.Stmt, label)
	case *ast.DeclStmt:
		if group := s.Decl.(*ast.GenDecl); group.Tok == token.VAR {
			for _, spec := range group.Specs {
				f.variableDeclaration(spec.(*ast.ValueSpec))
			}
		}
	case *ast.ExprStmt:
		f.evaluateAll(s.X)
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		f.increment(s)
	case *ast.SendStmt:
		f.b.Select(f.temp(intType).slot, []ir.Case{f.sendCase(s)}, true)
	case *ast.GoStmt:
		f.b.Go(f.thunk(s.Call))
	case *ast.DeferStmt:
		f.b.Defer(f.variableOf(f.outermost().defers).slot, f.thunk(s.Call))
	case *ast.ReturnStmt:
		f.returnStatement(s)
	case *ast.BranchStmt:
		f.branch(s)
	case *ast.IfStmt:
		f.ifStatement(s)
	case *ast.SwitchStmt:
		f.switchStatement(s, label)
	case *ast.TypeSwitchStmt:
		f.typeSwitch(s, label)
	case *ast.SelectStmt:
		f.selectStatement(s, label)
	case *ast.ForStmt:
		f.forStatement(s, label)
	case *ast.RangeStmt:
		f.rangeStatement(s, label)
	default:
		panic(fmt.Sprintf("unexpected statement %T", s))
	}
}

func (f *function) ifStatement(s *ast.IfStmt) {
	yes, no, end := f.b.NewLabel(), f.b.NewLabel(), f.b.NewLabel()
	f.statement(s.Init)
	f.condition(s.Cond, yes, no)
	f.b.Mark(yes)
	f.statement(s.Body)
	f.b.Jump(end)
	f.b.Mark(no)
	f.statement(s.Else)
	f.b.Mark(end)
}

// A target is a statement that break, or continue, may refer to.
type target struct {
	label     types.Object
	isLoop    bool
	end, next ir.Label
}

// within lowers the inside of a loop, a switch or a select.
func (f *function) within(t target, lower func()) {
	f.targets = append(f.targets, t)
	lower()
	f.targets = f.targets[:len(f.targets)-1]
}

func (f *function) labelOf(label types.Object) ir.Label {
	if _, ok := f.labels[label]; !ok {
		f.labels[label] = f.b.NewLabel()
	}
	return f.labels[label]
}

func (f *function) branch(s *ast.BranchStmt) {
	label := f.info.Uses[s.Label]
	switch s.Tok {
	case token.FALLTHROUGH: // clauses does it
		return
	case token.GOTO:
		if f.loop == nil || contains(f.loop.body, label.Pos()) {
			f.b.Jump(f.labelOf(label))
			return
		}
	default:
		for _, t := range slices.Backward(f.targets) {
			if label != nil && t.label != label || s.Tok == token.CONTINUE && !t.isLoop {
				continue
			}
			if s.Tok == token.BREAK {
				f.b.Jump(t.end)
			} else {
				f.b.Jump(t.next)
			}
			return
		}
	}
	f.leaveLoop(func() { f.parent.branch(s) })
}

// leave returns from the function, whose results have been set.
func (f *function) leave() {
	if f.loop != nil {
		f.leaveLoop(f.parent.leave)
	} else {
		f.b.Jump(f.exit)
	}
}
