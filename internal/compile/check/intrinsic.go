package check

import (
	"go/ast"
	"go/token"
	"go/types"
)

// An Intrinsic is a function that the checker puts into a tree, and that
// whoever runs the tree must supply.
type Intrinsic string

const (
	// FromBig is func(*big.Int) Int.
	FromBig Intrinsic = "Int" + marker + "fromBig"
	// FromWholeFloat is func(float64) Int.
	FromWholeFloat Intrinsic = "Int" + marker + "fromWholeFloat"
	// AtRunTime is func(Int) Int. It returns its argument, which is then no constant.
	AtRunTime Intrinsic = "Int" + marker + "atRunTime"
	// Like is func[T any](*T) func(T) T: Like(&x)(v) is v, with the type of x.
	Like Intrinsic = marker + "like"
)

// IntrinsicOf returns the intrinsic that fn, the function of a call, names.
func IntrinsicOf(fn ast.Expr) (Intrinsic, bool) {
	switch fn := fn.(type) {
	case *ast.Ident:
		name := Intrinsic(fn.Name)
		return name, name == FromBig || name == FromWholeFloat || name == AtRunTime
	case *ast.CallExpr:
		id, ok := fn.Fun.(*ast.Ident)
		return Like, ok && Intrinsic(id.Name) == Like
	}
	return "", false
}

func (n *namespace) intrinsic(name Intrinsic) string {
	return n.inject(types.NewFunc(token.NoPos, nil, string(name), signatureOf(name, n.library.Int())))
}

func signatureOf(name Intrinsic, integer types.Type) *types.Signature {
	function := func(params []*types.TypeParam, from, to types.Type) *types.Signature {
		tuple := func(t types.Type) *types.Tuple { return types.NewTuple(types.NewParam(token.NoPos, nil, "", t)) }
		return types.NewSignatureType(nil, nil, params, tuple(from), tuple(to), false)
	}
	if name == Like {
		t := types.NewTypeParam(types.NewTypeName(token.NoPos, nil, "T", nil), types.NewInterfaceType(nil, nil).Complete())
		return function([]*types.TypeParam{t}, types.NewPointer(t), function(nil, t, t))
	}
	switch name {
	case FromBig:
		big, _, _ := types.LookupFieldOrMethod(integer, false, nil, "Big")
		return function(nil, big.(*types.Func).Signature().Results().At(0).Type(), integer)
	case FromWholeFloat:
		return function(nil, types.Typ[types.Float64], integer)
	}
	return function(nil, integer, integer)
}
