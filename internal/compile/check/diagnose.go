package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A typeError is an error of go/types, or one of ours in the same form.
type typeError struct {
	start, end token.Pos
	message    string
}

// usersWords hides what Int is to go/types, and how an expression to be shown is checked.
var usersWords = strings.NewReplacer(" of untyped int type Int", " of type Int", "truncated to untyped int", "truncated to Int",
	" in assignment to _ identifier", "")

var likeArgument = regexp.MustCompile(`in argument to ` + string(Like) + `\(&[^)]*\)`)

func readError(err types.Error) typeError {
	err.Msg = strings.Replace(err.Msg, " in multiple assignment", " in assignment", 1) // Go 1.27's words for 1.26's
	message := Plain(withoutConversions(likeArgument.ReplaceAllString(err.Msg, "in assignment")))
	e := typeError{err.Pos, err.Pos, strings.TrimSuffix(usersWords.Replace(message), ":")}
	// The extent is not exported, but go/types keeps it for tools to read this way.
	fields := reflect.ValueOf(err)
	if end := fields.FieldByName("go116end"); end.IsValid() && token.Pos(fields.FieldByName("go116start").Int()) == e.start {
		e.end = token.Pos(end.Int())
	}
	return e
}

var insertedConversion = regexp.MustCompile(`Int` + marker + `\w+\(`)

// withoutConversions takes the conversions that widening made out of a message.
func withoutConversions(message string) string {
	for {
		at := insertedConversion.FindStringIndex(message)
		if at == nil {
			return message
		}
		end, depth := at[1], 0
		for ; end < len(message) && (message[end] != ')' || depth > 0); end++ {
			depth += strings.Count(message[end:end+1], "(") - strings.Count(message[end:end+1], ")")
		}
		message = message[:at[0]] + message[at[1]:end] + strings.TrimPrefix(message[end:], ")")
	}
}

func (d *draft) fail(at ast.Node, format string, args ...any) {
	d.errors = append(d.errors, typeError{at.Pos(), at.End(), Plain(fmt.Sprintf(format, args...))})
}

func (d *draft) tolerates(e typeError) bool {
	// Some errors guard a finished program, and would only be in the way of an experiment.
	experiment := !d.part.Program || d.owner(e.start) != nil
	switch {
	case strings.HasPrefix(e.message, "\t"): // more about the error before
		return true
	case strings.Contains(e.message, "declared and not used"):
		return experiment
	case strings.HasPrefix(e.message, "initialization cycle"):
		return experiment && !d.declaresConstant(e.start)
	case strings.HasSuffix(e.message, "is not used"):
		// A top-level expression is there to be shown; but to drop what append returns is a slip.
		i := slices.IndexFunc(d.body, func(s ast.Stmt) bool { return s.Pos() == e.start })
		if i < 0 {
			return false
		}
		_, isExpression := d.body[i].(*ast.ExprStmt)
		return isExpression && (i == len(d.body)-1 || !strings.HasPrefix(e.message, "append("))
	}
	return false
}

func (d *draft) declaresConstant(pos token.Pos) bool {
	for n := range ast.Preorder(d.file) {
		if group, ok := n.(*ast.GenDecl); ok && group.Tok == token.CONST && group.Pos() <= pos && pos < group.End() {
			return true
		}
	}
	return false
}

// owner returns the earlier declaration that holds pos, if any.
func (d *draft) owner(pos token.Pos) *declaration {
	for _, p := range d.declarations {
		if p.earlier && p.file.FileStart <= pos && pos <= p.file.FileEnd {
			return p.declaration
		}
	}
	return nil
}

const maxProblems = 5

// sortErrors returns the errors in the cell's own text. If it has none, the
// earlier declarations that have some are dropped.
func (d *draft) sortErrors() (own Problems, dropped bool) {
	errs := slices.DeleteFunc(slices.Clone(d.errors), func(e typeError) bool { return d.owner(e.start) != nil })
	slices.SortStableFunc(errs, func(a, b typeError) int { return cmp.Compare(d.Position(a.start).Offset, d.Position(b.start).Offset) })
	errs = slices.CompactFunc(errs, func(a, b typeError) bool { return d.Position(a.start) == d.Position(b.start) })
	for _, e := range errs[:min(len(errs), maxProblems)] {
		own = append(own, d.problem(e))
	}
	if own != nil {
		return own, false
	}
	for _, e := range d.errors {
		if earlier := d.owner(e.start); d.dropped[earlier] == nil {
			problem := d.problem(e)
			d.dropped[earlier] = &problem
		}
	}
	return nil, len(d.errors) > 0
}

func (d *draft) problem(e typeError) Problem {
	if original, ok := d.masked[e.start]; ok && original.end == e.end {
		e = original
	}
	p := Problem{Position: d.Position(e.start), Message: e.message}
	p.Hint = cmp.Or(hintHabit(p), d.hint(e))
	return p
}

// refuseMisuse adds the errors that go/types cannot know of.
func (d *draft) refuseMisuse() {
	for n := range ast.Preorder(d.file) {
		switch n := n.(type) {
		case *ast.TypeSpec:
			if obj := d.info.Defs[n.Name]; obj != nil && !n.Assign.IsValid() && IsInt(obj.Type()) {
				d.fail(n.Name, "a type cannot be defined as Int; make it an alias (type %s = Int), or a struct that holds an Int", n.Name.Name)
			}
		case *ast.CallExpr:
			isString := func(t types.Type) bool { return t.Underlying() == types.Typ[types.String] }
			if isConversion(d.info, n, isString) && d.isInt(n.Args[0]) {
				d.fail(n, "cannot convert an Int to a string; for its digits use the method String")
			}
		case *ast.FuncDecl:
			if n.Body == nil && n.Type.TypeParams == nil && d.errors == nil {
				d.fail(n.Name, "missing function body")
			}
		}
	}
	if answer := d.env.entries[answerName]; answer.automatic {
		for _, p := range d.declarations {
			references(p.tree, func(id *ast.Ident, _ ast.Expr) {
				if obj := d.info.Uses[id]; id.Name == answerName && obj != nil && IsTopLevel(obj) && !d.defines(answerName) {
					d.fail(id, "undefined: ans (a function cannot use the last value shown, which keeps changing)")
				}
			})
		}
	}
	if d.part.Program && len(d.errors) == 0 && len(d.declarations) > 0 {
		d.refuseUnusedImports()
	}
}

func (d *draft) defines(name string) bool {
	return slices.ContainsFunc(d.defined, func(id *ast.Ident) bool { return Plain(id.Name) == name })
}

func (d *draft) refuseUnusedImports() {
	used := map[string]bool{}
	for _, obj := range d.info.Uses {
		used[obj.Name()] = used[obj.Name()] || isImport(obj)
	}
	for name, spec := range d.imports {
		if !used[name] {
			d.fail(spec, "%s imported and not used", spec.Path.Value)
		}
	}
}

// powerWarnings points out each 10^9, which is surely meant as a power.
func (d *draft) powerWarnings() []Problem {
	var warnings []Problem
	decimal := func(e ast.Expr) bool {
		literal, ok := e.(*ast.BasicLit)
		return ok && literal.Kind == token.INT && literal.Value[0] != '0' && literal.Value != "1"
	}
	isXor := func(n ast.Node) bool {
		operation, ok := n.(*ast.BinaryExpr)
		return ok && operation.Op == token.XOR
	}
	ast.PreorderStack(d.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if !isXor(n) || isXor(stack[len(stack)-1]) || d.owner(n.Pos()) != nil {
			return true
		}
		xor := n.(*ast.BinaryExpr)
		base, exponent := nearest(xor.X, true), nearest(xor.Y, false)
		if isXor(xor.X) || !decimal(base) {
			return true
		}
		b, e := types.ExprString(base), Plain(types.ExprString(exponent))
		if decimal(exponent) || b == "10" || b == "2" {
			example := "1e9"
			if b == "10" && decimal(exponent) {
				example = "1e" + e
			}
			warnings = append(warnings, Problem{
				Position: d.Position(xor.OpPos),
				Message:  fmt.Sprintf("^ is exclusive or in Go; for a power write pow(%s, %s), or a constant such as %s", b, e, example),
			})
		}
		return true
	})
	return warnings
}

// nearest returns the operand at the right or left end of e: in 2*10^9+7, those beside the ^.
func nearest(e ast.Expr, right bool) ast.Expr {
	for {
		operation, ok := e.(*ast.BinaryExpr)
		switch {
		case !ok:
			return e
		case right:
			e = operation.Y
		default:
			e = operation.X
		}
	}
}
