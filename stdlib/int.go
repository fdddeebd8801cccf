package stdlib

import (
	"go/token"
	"go/types"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// Int is the type Int as the checker sees it: it takes every integer operator
// and constants of any size. Its underlying type is a *types.Basic of kind
// UntypedInt, but without the flag IsUntyped.
func (l *Library) Int() *types.Named {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.intType()
}

func (l *Library) intType() *types.Named {
	return l.mustLoad(catalog.Exact).Scope().Lookup("Int").Type().(*types.Named)
}

// declareOrdered declares a cmp.Ordered that admits Int. The importer keeps
// whatever it finds declared.
func (l *Library) declareOrdered() {
	var terms []*types.Term
	for kind := types.Int; kind <= types.String; kind++ {
		if basic := types.Typ[kind]; basic.Info()&types.IsOrdered != 0 {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	terms = append(terms, types.NewTerm(false, l.intType()))
	pkg := types.NewPackage("cmp", "cmp")
	name := types.NewTypeName(token.NoPos, pkg, "Ordered", nil)
	types.NewNamed(name, types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete(), nil)
	pkg.Scope().Insert(name)
	l.universe["cmp"] = pkg
}
