package script

import (
	"go/types"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// generics knows where Int goes as a type argument.
//
// Generic code stays generic. A type parameter that is given Int is relaxed: its
// constraint loses its type terms, and its operators become calls of package host.
// Every other one compiles as it was written.
type generics struct {
	// keys make one parameter of a type's, its methods' and their later checks'.
	keys             map[*types.TypeParam]parameter
	relaxed, holding map[parameter]bool
}

type parameter struct {
	function *types.Func
	typeKey  string
	index    int
}

func typeParamsOf(obj types.Object) *types.TypeParamList {
	if generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		return generic.TypeParams()
	}
	return nil
}

func receiverOf(method *types.Func) (named *types.Named, isPointer bool) {
	t := types.Unalias(method.Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t, isPointer = types.Unalias(pointer.Elem()), true
	}
	return t.(*types.Named), isPointer
}

func followInt(units []*check.Unit, integer types.Type, typeKey func(*types.TypeName) string) *generics {
	g := &generics{map[*types.TypeParam]parameter{}, map[parameter]bool{}, map[parameter]bool{}}
	for _, unit := range units {
		for _, obj := range unit.Info.Defs {
			switch obj := obj.(type) {
			case *types.TypeName:
				if params := typeParamsOf(obj); params.Len() > 0 {
					g.add(params, parameter{typeKey: typeKey(obj)}, integer)
				}
			case *types.Func:
				g.add(typeParamsOf(obj), parameter{function: obj}, integer)
				if params := obj.Signature().RecvTypeParams(); params.Len() > 0 {
					receiver, _ := receiverOf(obj)
					g.add(params, parameter{typeKey: typeKey(receiver.Obj())}, integer)
				}
			}
		}
	}
	for known := -1; known < len(g.relaxed)+len(g.holding); {
		known = len(g.relaxed) + len(g.holding)
		for _, unit := range units {
			for id, instance := range unit.Info.Instances {
				g.pass(instance.TypeArgs, typeParamsOf(unit.Info.Uses[id]))
			}
		}
	}
	return g
}

func (g *generics) add(params *types.TypeParamList, key parameter, integer types.Type) {
	for param := range params.TypeParams() {
		key.index = param.Index()
		g.keys[param] = key
		constraint := param.Underlying().(*types.Interface)
		admits := func(t *types.Basic) bool { return types.Satisfies(t, constraint) }
		if !constraint.IsMethodSet() && types.Satisfies(integer, constraint) && !slices.ContainsFunc(types.Typ[types.Bool:types.String+1], admits) {
			g.relaxed[key] = true // without Int, there may be no terms left
		}
	}
}

func (g *generics) pass(args *types.TypeList, params *types.TypeParamList) {
	for param := range params.TypeParams() {
		key, isUsers := g.keys[param]
		arg := args.At(param.Index())
		if isUsers && g.mayBeInt(arg) && !param.Underlying().(*types.Interface).IsMethodSet() {
			g.relaxed[key] = true
		}
		if isUsers && g.holdsInt(arg) {
			g.holding[key] = true
		}
	}
}

func (g *generics) isRelaxed(t types.Type) bool {
	param, ok := types.Unalias(t).(*types.TypeParam)
	return ok && g.relaxed[g.keys[param]]
}

func (g *generics) mayBeInt(t types.Type) bool { return check.IsInt(t) || g.isRelaxed(t) }

// holdsInt reports whether a value of type t may have an Int in it.
func (g *generics) holdsInt(t types.Type) bool {
	return check.Holds(t, func(t types.Type) bool {
		param, ok := t.(*types.TypeParam)
		return check.IsInt(t) || ok && g.holding[g.keys[param]]
	})
}
