package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// Generic code is lowered once for each list of type arguments.

func isGeneric(fn *types.Func) bool {
	sig := fn.Origin().Signature()
	return sig.TypeParams().Len()+sig.RecvTypeParams().Len() > 0
}

// maxInstanceKey stops a generic function that instantiates itself with ever larger types.
const maxInstanceKey = 20_000

// instance returns the code of fn, a generic function or a helper of the library's, for args.
func (p *Program) instance(fn *types.Func, args []types.Type) *vm.Function {
	fn = fn.Origin()
	key := fmt.Sprintf("%p", fn)
	for _, arg := range args {
		key += " " + check.Version(arg)
	}
	if instance := p.instances[key]; instance != nil {
		return instance
	}
	if len(key) > maxInstanceKey {
		refuse("instantiation cycle: %s is instantiated with ever larger types", fn.Name())
	}
	from, role := p.generics[fn], ir.User
	if from.decl == nil {
		var ok bool
		if from.decl, from.info, ok = p.library.Generic(fn); !ok {
			refuse("%s is not available in a cell; write it out", fn.FullName())
		}
		if p.fromDisk[fn.Pkg()] == nil {
			role = ir.Library
		}
	}
	instance := remember(p, p.instances, key, p.runtime.NewFunction(fn.Name()))
	p.queue = append(p.queue, func() { instance.Define(p.lowerFunction(from, args, role)) })
	return instance
}

// A substitution replaces the type parameters of one function.
type substitution struct {
	*Program
	decl *ast.FuncDecl
	args []types.Type
	done map[types.Type]types.Type
}

func (p *Program) newSubstitution(decl *ast.FuncDecl, sig *types.Signature, args []types.Type) *substitution {
	if len(args) == 0 {
		return nil
	}
	s := &substitution{p, decl, args, map[types.Type]types.Type{}}
	params := slices.AppendSeq(slices.Collect(sig.TypeParams().TypeParams()), sig.RecvTypeParams().TypeParams())
	for i, param := range params {
		s.done[param] = args[i]
	}
	return s
}

func (s *substitution) apply(t types.Type) types.Type {
	t = types.Unalias(t)
	if s == nil || t == nil {
		return t
	}
	if _, ok := s.done[t]; !ok {
		s.done[t] = s.rebuild(t)
	}
	return s.done[t]
}

func (s *substitution) rebuild(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Pointer:
		return types.NewPointer(s.apply(t.Elem()))
	case *types.Slice:
		return types.NewSlice(s.apply(t.Elem()))
	case *types.Array:
		return types.NewArray(s.apply(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(s.apply(t.Key()), s.apply(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), s.apply(t.Elem()))
	case *types.Tuple:
		return s.tuple(t)
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, s.tuple(t.Params()), s.tuple(t.Results()), t.Variadic())
	case *types.Struct:
		fields, tags := make([]*types.Var, t.NumFields()), make([]string, t.NumFields())
		for i := range fields {
			f := t.Field(i)
			fields[i], tags[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), s.apply(f.Type()), f.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(m.Pos(), m.Pkg(), m.Name(), s.rebuild(m.Type()).(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	case *types.Named:
		return s.named(t)
	}
	return t
}

func (s *substitution) tuple(t *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range t.Variables() {
		variables = append(variables, types.NewParam(v.Pos(), v.Pkg(), v.Name(), s.apply(v.Type())))
	}
	return types.NewTuple(variables...)
}

func (s *substitution) named(t *types.Named) types.Type {
	obj := t.Obj()
	if s.decl.Body.Pos() <= obj.Pos() && obj.Pos() < s.decl.Body.End() {
		// A type declared inside a generic function is another type in each instance.
		if t.TypeArgs().Len() > 0 {
			refuse("generic type %s is declared inside a generic function; move it to the top level", obj.Name())
		}
		local := types.NewNamed(types.NewTypeName(obj.Pos(), obj.Pkg(), obj.Name()+"["+s.typeList(s.args)+"]", nil), nil, nil)
		s.done[t] = local
		local.SetUnderlying(s.apply(t.Underlying()))
		return local
	}
	if t.TypeArgs().Len() == 0 {
		return t
	}
	instance, err := types.Instantiate(s.context, t.Origin(), s.all(check.Components(t)), false)
	if err != nil {
		panic(err)
	}
	return instance
}

func (s *substitution) all(list []types.Type) []types.Type {
	applied := make([]types.Type, len(list))
	for i, t := range list {
		applied[i] = s.apply(t)
	}
	return applied
}
