package lower

import (
	"go/types"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// variable returns the storage of one of the user's package-level variables.
func (p *Program) variable(v *types.Var) reflect.Value {
	name, shape, t := check.Plain(v.Name()), check.Shape(v.Type()), p.typeOf(v.Type())
	if p.variables[name] == nil {
		p.variables[name] = map[string]reflect.Value{}
	}
	storage, ok := p.variables[name][shape]
	if !ok {
		storage = remember(p, p.variables[name], shape, reflect.New(t).Elem())
	}
	return rtype.At(t, storage.Addr().UnsafePointer()).Value()
}

// Sweep lets go of the variables that env has replaced, or never had.
func (p *Program) Sweep(env *check.Env) {
	for name, shapes := range p.variables {
		current, ok := env.Lookup(name).(*types.Var)
		if !ok {
			delete(p.variables, name)
		} else if len(shapes) > 1 {
			shape := check.Shape(current.Type())
			p.variables[name] = map[string]reflect.Value{shape: shapes[shape]}
		}
	}
}
