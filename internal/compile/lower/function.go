package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A value is a slot with its Go type. The slot may be a variable, or a part of
// one, and no copy.
type value struct {
	slot vm.Slot
	typ  types.Type
}

// A function is one that is being lowered.
type function struct {
	*Program
	*declaration
	b    *vm.Builder
	name string
	role vm.Role

	// parent is the function around a closure; captured are its slots that the closure shares.
	parent   *function
	captured []vm.Slot

	slots     map[*types.Var]vm.Slot
	constants map[constantKey]vm.Slot
	busy      []vm.Slot
	free      map[reflect.Type][]vm.Slot
	// ready holds the expressions that order has evaluated ahead of the rest.
	ready map[ast.Expr][]value

	results []*types.Var
	defers  *types.Var
	exit    vm.Label
	targets []target
	labels  map[types.Object]vm.Label
	// loop is set if the function is the body of a range over a function.
	loop *funcLoop
}

// A declaration is what a top-level function shares with the closures in it.
type declaration struct {
	info    *types.Info
	subst   *substitution
	escapes map[*types.Var]bool
}

func (p *Program) newFunction(name string, role vm.Role) *function {
	f := &function{
		Program: p, declaration: &declaration{}, b: vm.NewBuilder(name, role), name: name, role: role,
		slots: map[*types.Var]vm.Slot{}, constants: map[constantKey]vm.Slot{}, free: map[reflect.Type][]vm.Slot{},
		ready: map[ast.Expr][]value{}, labels: map[types.Object]vm.Label{},
	}
	f.exit = f.b.NewLabel()
	return f
}

// inner starts a closure of f.
func (f *function) inner(name string, role vm.Role) *function {
	g := f.newFunction(name, role)
	g.declaration, g.parent, g.b.Pos = f.declaration, f, f.b.Pos
	return g
}

// closure returns the func value of g, which inner started.
func (f *function) closure(g *function, t types.Type) value {
	dst := f.temp(t)
	f.b.Closure(dst.slot, g.b.Finish(), g.captured)
	return dst
}

// capture shares a slot of the parent, which Fresh made.
func (f *function) capture(outer vm.Slot) vm.Slot {
	f.captured = append(f.captured, outer)
	return f.b.Capture(f.parent.b.Type(outer))
}

func (p *Program) lowerFunction(from source, typeArgs []types.Type, role vm.Role) *vm.Code {
	fn := from.info.Defs[from.decl.Name].(*types.Func)
	name := fn.Name()
	if receiver := fn.Signature().Recv(); receiver != nil {
		base := types.Unalias(receiver.Type())
		if pointer, ok := base.(*types.Pointer); ok {
			base = types.Unalias(pointer.Elem())
		}
		name = base.(*types.Named).Obj().Name() + "." + name
	}
	f := p.newFunction(name, role)
	f.b.Pos = from.decl.Name.Pos()
	defer locate(&f.b.Pos)
	f.info, f.subst = from.info, p.newSubstitution(from.decl, fn.Signature(), typeArgs)
	f.findEscapes(from.decl.Body)
	f.body(fn.Signature(), from.decl.Body, f.statement)
	return f.b.Finish()
}

func (f *function) funcLiteral(literal *ast.FuncLit) value {
	name := "a func literal"
	if f.name != "" && f.parent == nil {
		name += " in " + f.name
	} else if f.name != "" {
		name = f.name
	}
	g := f.inner(name, f.role)
	defer locate(&g.b.Pos)
	g.body(f.info.TypeOf(literal).(*types.Signature), literal.Body, g.statement)
	return f.closure(g, f.typeOfExpr(literal))
}

// body lowers a whole function, whose top-level statements go to each.
func (f *function) body(sig *types.Signature, body *ast.BlockStmt, each func(ast.Stmt)) {
	defers, rangesOverFunc := f.survey(body)
	if defers {
		f.defers = hiddenVariable(pointerType)
		f.slots[f.defers] = f.b.Deferring()
	}
	if receiver := sig.Recv(); receiver != nil {
		f.parameter(receiver)
	}
	for v := range sig.Params().Variables() {
		f.parameter(v)
	}
	for v := range sig.Results().Variables() {
		f.escapes[v] = f.escapes[v] || rangesOverFunc
		result := f.declare(v)
		if v.Name() != "" || defers {
			f.b.Zero(result.slot)
		}
		f.b.Result(result.slot)
		f.results = append(f.results, v)
	}
	for _, s := range body.List {
		each(s)
	}
	f.b.Mark(f.exit)
}

func (f *function) parameter(v *types.Var) {
	slot := f.b.Param(f.typeOf(f.subst.apply(v.Type())))
	if f.escapes[v] {
		f.b.Move(f.declare(v).slot, slot)
	} else {
		f.slots[v] = slot
	}
}

// maxLocalBytes keeps frames small: a larger variable is made when its declaration runs.
const maxLocalBytes = 1024

// declare starts the life of v, whose value is then arbitrary.
func (f *function) declare(v *types.Var) value {
	if v.Kind() == types.PackageVar {
		return f.variableOf(v)
	}
	t := f.subst.apply(v.Type())
	if f.escapes[v] || f.typeOf(t).Size() > maxLocalBytes {
		f.slots[v] = f.fresh(t).slot
	} else {
		f.slots[v] = f.b.Local(f.typeOf(t))
	}
	return value{f.slots[v], t}
}

// hiddenVariable returns a local variable of ours, for closures to capture.
func hiddenVariable(t types.Type) *types.Var { return types.NewParam(token.NoPos, nil, "", t) }

// fresh makes a zero variable that may outlive the call.
func (f *function) fresh(t types.Type) value {
	slot := f.b.Alias(f.typeOf(t))
	f.b.Fresh(slot)
	return value{slot, t}
}

func (f *function) variableOf(v *types.Var) value {
	t := f.subst.apply(v.Type())
	slot, ok := f.slots[v]
	switch {
	case ok:
	case v.Kind() != types.PackageVar:
		slot = f.capture(f.parent.variableOf(v).slot)
	case check.IsScratch(v):
		slot = f.b.Local(f.typeOf(t))
	case check.IsUsers(v):
		slot = f.b.Bound(f.variable(v))
	case f.fromDisk[v.Pkg()] != nil:
		if !f.imported[v].IsValid() {
			remember(f.Program, f.imported, v, reflect.New(f.typeOf(t)).Elem())
		}
		slot = f.b.Bound(f.imported[v])
	default:
		pointer, ok := f.library.Value(v)
		if !ok {
			refuse("%s.%s is not available in interpreted code", v.Pkg().Name(), v.Name())
		}
		slot = f.b.BoundAt(f.typeOf(t), pointer.UnsafePointer())
	}
	f.slots[v] = slot
	return value{slot, t}
}

// outermost returns the function that return and defer belong to.
func (f *function) outermost() *function {
	for f.loop != nil {
		f = f.parent
	}
	return f
}

// temp returns a slot that is free until the end of the statement.
func (f *function) temp(t types.Type) value {
	runTime := f.typeOf(t)
	var slot vm.Slot
	if free := f.free[runTime]; len(free) > 0 {
		slot, f.free[runTime] = free[len(free)-1], free[:len(free)-1]
	} else {
		slot = f.b.Local(runTime)
	}
	f.busy = append(f.busy, slot)
	return value{slot, t}
}

// release frees the temporaries taken since there were mark of them.
func (f *function) release(mark int) {
	for _, slot := range f.busy[mark:] {
		f.free[f.b.Type(slot)] = append(f.free[f.b.Type(slot)], slot)
	}
	f.busy = f.busy[:mark]
}

// into returns hint as the place for a result, or a temporary if there is no hint.
func (f *function) into(hint vm.Slot, t types.Type) value {
	if hint == vm.None {
		return f.temp(t)
	}
	return value{hint, t}
}

// copyOf returns x in a temporary, where later assignments do not reach it.
func (f *function) copyOf(x value) value {
	dst := f.temp(x.typ)
	f.b.Move(dst.slot, x.slot)
	return dst
}

func (f *function) typeOfExpr(e ast.Expr) types.Type {
	return f.subst.apply(types.Default(f.info.TypeOf(e)))
}
