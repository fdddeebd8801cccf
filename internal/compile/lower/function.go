package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// A value is a slot with its Go type. The slot may be a variable, or a part of
// one, and no copy.
type value struct {
	slot ir.Slot
	typ  types.Type
}

// A function is one that is being lowered.
type function struct {
	recycling *recycling // of the loop being lowered, if any
	*Program
	*declaration
	b    *ir.Builder
	name string
	role ir.Role

	// parent is the function around a closure; captured are its slots that the closure shares.
	parent   *function
	captured []ir.Slot

	slots     map[*types.Var]ir.Slot
	constants map[constantKey]ir.Slot
	busy      []ir.Slot
	free      map[reflect.Type][]ir.Slot
	// ready holds the expressions that order has evaluated ahead of the rest.
	ready map[ast.Expr][]value

	results []*types.Var
	defers  *types.Var
	exit    ir.Label
	targets []target
	labels  map[types.Object]ir.Label
	// loop is set if the function is the body of a range over a function.
	loop *funcLoop
}

// A declaration is what a top-level function shares with the closures in it.
type declaration struct {
	info    *types.Info
	subst   *substitution
	root    ast.Node
	usage   *usage // once it is needed
	escapes map[*types.Var]bool
	// foreign is set for code of another module, whose overflow is its author's business.
	foreign bool
	// wrapping holds the arithmetic that is checked less than fully for overflow.
	wrapping map[ast.Expr]ir.Overflow
}

func (p *Program) newFunction(name string, role ir.Role) *function {
	f := &function{
		Program: p, declaration: &declaration{wrapping: map[ast.Expr]ir.Overflow{}}, b: ir.NewBuilder(name, role), name: name, role: role,
		slots: map[*types.Var]ir.Slot{}, constants: map[constantKey]ir.Slot{}, free: map[reflect.Type][]ir.Slot{},
		ready: map[ast.Expr][]value{}, labels: map[types.Object]ir.Label{},
	}
	f.exit = f.b.NewLabel()
	return f
}

// inner starts a closure of f.
func (f *function) inner(name string, role ir.Role) *function {
	g := f.newFunction(name, role)
	g.declaration, g.parent, g.b.Pos = f.declaration, f, f.b.Pos
	return g
}

// closure returns the func value of g, which inner started.
func (f *function) closure(g *function, t types.Type) value {
	dst, fn := f.temp(t), f.runtime.NewFunction(g.name)
	fn.Define(g.b.Finish())
	f.b.Closure(dst.slot, fn, g.captured)
	return dst
}

// apply sets dst to fn(args), where fn is a helper of ours. The slots need only have the layouts of its types.
func (f *function) apply(name string, fn any, dst ir.Slot, args ...ir.Slot) {
	f.b.Apply(name, reflect.ValueOf(fn), dst, args...)
}

// capture shares a slot of the parent, which Fresh made.
func (f *function) capture(outer ir.Slot) ir.Slot {
	f.captured = append(f.captured, outer)
	return f.b.Capture(f.parent.b.Type(outer))
}

func (p *Program) lowerFunction(from source, typeArgs []types.Type, role ir.Role) *ir.Code {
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
	f.foreign = p.fromDisk[fn.Pkg()] != nil && p.fromDisk[fn.Pkg()].Foreign
	f.root, f.escapes = from.decl.Body, f.escapesIn(from.decl.Body)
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
	f.sequence(body.List, each)
	if body.Rbrace.IsValid() {
		f.b.Pos = body.Rbrace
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
		slot = f.b.Global(f.typeOf(t), f.variable(v))
	case f.fromDisk[v.Pkg()] != nil:
		if !f.imported[v].IsValid() {
			remember(f.Program, f.imported, v, reflect.New(f.typeOf(t)))
		}
		slot = f.b.Global(f.typeOf(t), f.imported[v].UnsafePointer())
	default:
		pointer, ok := f.library.Value(v)
		if !ok {
			refuse("%s.%s is not available in a cell", v.Pkg().Name(), v.Name())
		}
		slot = f.b.Global(f.typeOf(t), pointer.UnsafePointer())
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
	var slot ir.Slot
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
func (f *function) into(hint ir.Slot, t types.Type) value {
	if hint == ir.None {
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
