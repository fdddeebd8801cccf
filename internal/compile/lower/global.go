package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// variable returns the address of one of the user's package-level variables.
func (p *Program) variable(v *types.Var) unsafe.Pointer {
	name, shape, t := check.Plain(v.Name()), check.Shape(v.Type()), p.typeOf(v.Type())
	if p.variables[name] == nil {
		p.variables[name] = map[string]reflect.Value{}
	}
	storage, ok := p.variables[name][shape]
	if !ok {
		storage = remember(p, p.variables[name], shape, reflect.New(t).Elem())
		p.unswept = append(p.unswept, name)
		if t.Size() >= task.SmallAllocation && !rtype.HasPointers(t) {
			task.NoteSparse(storage.Addr().UnsafePointer(), int64(t.Size()))
			p.untouched = append(p.untouched, v)
		}
	}
	return storage.Addr().UnsafePointer()
}

// zeroVariable lowers a declaration with no value. A large new variable is zero
// already, and writing that again would make the system find memory for all of it.
func (f *function) zeroVariable(v types.Object, variable value) {
	if !slices.ContainsFunc(f.untouched, func(other *types.Var) bool { return other == v }) {
		f.b.Zero(variable.slot)
		return
	}
	declared := value{f.b.Global(reflect.TypeFor[bool](), unsafe.Pointer(new(bool))), boolType} // a cell may run many times
	f.unless(declared, token.EQL, f.boolean(false, boolType), func() { f.b.Zero(variable.slot) })
	f.b.Move(declared.slot, f.boolean(true, boolType).slot)
}

// Sweep lets go of the variables that env has replaced, or never had.
func (p *Program) Sweep(env *check.Env) {
	names := slices.AppendSeq(p.unswept, env.Changed(&p.swept))
	p.swept, p.unswept = *env, nil
	for _, name := range names {
		current, ok := env.Lookup(name).(*types.Var)
		if shapes := p.variables[name]; !ok {
			delete(p.variables, name)
		} else if len(shapes) > 1 {
			shape := check.Shape(current.Type())
			p.variables[name] = map[string]reflect.Value{shape: shapes[shape]}
		}
	}
}
