package lower

import (
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/check"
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
	}
	return storage.Addr().UnsafePointer()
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
