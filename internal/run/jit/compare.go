package jit

import (
	"go/token"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

var conditions = map[token.Token][3]machine.Cond{ // signed, unsigned, and for floats with > as a swapped <
	token.EQL: {machine.Equal, machine.Equal, machine.FloatEqual},
	token.NEQ: {machine.NotEqual, machine.NotEqual, machine.FloatNotEqual},
	token.LSS: {machine.Less, machine.Below, machine.FloatLess},
	token.LEQ: {machine.LessOrEqual, machine.BelowOrEqual, machine.FloatLessOrEqual},
	token.GTR: {machine.Greater, machine.Above, machine.FloatLess},
	token.GEQ: {machine.GreaterOrEqual, machine.AboveOrEqual, machine.FloatLessOrEqual},
}

func (f *function) compare(op *ir.Op) {
	t, target := f.code.Type(op.In[0]), f.block(op.Label)
	c := conditions[op.Token]
	switch {
	case isSigned(t):
		f.jumpIf(c[0], f.word(op.In[0]), f.word(op.In[1]), target)
	case isFloat(t):
		x, y := f.double(t, f.word(op.In[0])), f.double(t, f.word(op.In[1]))
		if op.Token == token.GTR || op.Token == token.GEQ {
			x, y = y, x
		}
		f.jumpIf(c[2], x, y, target)
	case isUnsigned(t):
		f.jumpIf(c[1], f.word(op.In[0]), f.word(op.In[1]), target)
	case op.Token != token.EQL: // lowering leaves no !=
		f.jumpIf(c[0], f.callGo(compareStrings, f.readAll(op.In)...)[0], f.Int(0), target)
	case layoutOf(t).tooMany || len(leavesOf(t)) > mostVariables:
		x, xDone := f.lend(op.In[0], 0)
		y, yDone := f.lend(op.In[1], 1)
		equal := f.callGo(rtype.Equal, f.descriptor(t), x, y)[0]
		xDone()
		yDone()
		f.jumpIf(machine.NotEqual, equal, f.Int(0), target)
	default:
		differ := f.NewBlock()
		f.jumpIfUnequal(t, f.get(op.In[0]), f.get(op.In[1]), differ)
		f.Jump(target)
		f.Start(differ)
	}
}

// isShortConstant reports whether the leaves of a string are those of a constant that is compared in place.
func isShortConstant(text []*ssa.Value) bool {
	return text[0].Op == ssa.Const && text[1].Op == ssa.Const && text[1].N <= 16
}

// jumpUnlessBytes goes to differ unless the n bytes at x and at y are equal.
func (u *unit) jumpUnlessBytes(x, y *ssa.Value, n int, differ *ssa.Block) {
	var chunks layout
	chunks.addBytes(0, uintptr(n))
	for _, l := range chunks.leaves {
		u.jumpIf(machine.NotEqual, u.Load(l.class, l.width, x, l.offset), u.Load(l.class, l.width, y, l.offset), differ)
	}
}

// jumpIfUnequal compares the leaves of two values of type t, in order, as == does.
func (f *function) jumpIfUnequal(t reflect.Type, x, y []*ssa.Value, differ *ssa.Block) {
	part := func(t reflect.Type, compared bool) {
		n := len(leavesOf(t))
		if compared {
			f.jumpIfUnequal(t, x[:n], y[:n], differ)
		}
		x, y = x[n:], y[n:]
	}
	ask := func(equal any) { f.jumpIf(machine.Equal, f.callGo(equal, x[0], x[1], y[0], y[1])[0], f.Int(0), differ) }
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			part(field.Type, field.Name != "_")
		}
	case kind == reflect.Array && !isPacked(t):
		for len(x) > 0 {
			part(t.Elem(), true)
		}
	case kind == reflect.String:
		f.jumpIf(machine.NotEqual, x[1], y[1], differ)
		if isShortConstant(x) {
			x, y = y, x
		}
		if isShortConstant(y) {
			f.jumpUnlessBytes(x[0], y[0], int(y[1].N), differ)
		} else {
			ask(equalStrings)
		}
	case kind == reflect.Interface:
		if f.jumpIf(machine.NotEqual, x[0], y[0], differ); t.NumMethod() == 0 {
			ask(equalEmptyInterfaces)
		} else {
			ask(equalInterfaces)
		}
	default:
		for i, l := range leavesOf(t) {
			switch {
			case l.class != ssa.Float:
				f.jumpIf(machine.NotEqual, x[i], y[i], differ)
			case l.width == machine.Word:
				f.jumpIf(machine.FloatNotEqual, x[i], y[i], differ)
			default:
				f.jumpIf(machine.FloatNotEqual, f.Unary(machine.Float32To64, x[i]), f.Unary(machine.Float32To64, y[i]), differ)
			}
		}
	}
}
