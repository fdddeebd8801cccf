package stdlib

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
	"github.com/bezout-lab/bezout/stdlib/internal/stdsym"
)

var pathsByName = sync.OnceValue(func() map[string]string {
	paths := map[string]string{"unsafe": "unsafe"}
	for _, pkg := range slices.Concat(stdsym.Packages, ownsym.Packages) {
		if (!strings.HasPrefix(pkg.Path, catalog.Module) || slices.Contains(catalog.Public, pkg.Path)) && !inPrelude(pkg.Name) {
			paths[pkg.Name] = pkg.Path
		}
	}
	maps.Copy(paths, catalog.Preferred)
	return paths
})

// PathOf gives the package that a name such as big or rand means with no
// import. The prelude's names, such as game, mean no package.
func PathOf(name string) (path string, ok bool) {
	path, ok = pathsByName()[name]
	return path, ok
}

// PackageNames lists the names that [PathOf] knows, in order.
func PackageNames() []string { return slices.Sorted(maps.Keys(pathsByName())) }

// PreludeNames lists the prelude's names as users type them, in order.
func PreludeNames() []string {
	names := make([]string, len(ownsym.Names))
	for i, name := range ownsym.Names {
		names[i] = name.Typed
	}
	return names
}

// preludeName returns the zero Name for one that is not in the prelude.
func preludeName(typed string) catalog.Name {
	i, found := slices.BinarySearchFunc(ownsym.Names, typed, func(n catalog.Name, typed string) int {
		return strings.Compare(n.Typed, typed)
	})
	if !found {
		return catalog.Name{}
	}
	return ownsym.Names[i]
}

func inPrelude(typed string) bool { return preludeName(typed).Go != "" }

// Prelude returns what a name means in the prelude, or nil. The object has its
// Go name: that of "euclidLine" is EuclidLine.
func (l *Library) Prelude(name string) types.Object {
	if goName := preludeName(name).Go; goName != "" {
		return l.mustLookUp(catalog.Prelude, goName)
	}
	return nil
}

// Overloads returns the forms among which a call of a prelude function or method
// chooses, in order of trial, or nil if it has but one. A method's forms are
// methods of the same receiver. A type's forms construct it, as in Rat(1, 2).
func (l *Library) Overloads(obj types.Object) []*types.Func {
	if obj == nil || obj.Pkg() == nil || obj.Pkg().Path() != catalog.Prelude {
		return nil
	}
	name := provider.NameOf(obj)
	i := slices.IndexFunc(ownsym.Overloads, func(o catalog.Overload) bool { return o.Go == name })
	if i < 0 {
		return nil
	}
	var forms []*types.Func
	for _, goName := range ownsym.Overloads[i].Forms {
		if name == obj.Name() {
			forms = append(forms, l.mustLookUp(catalog.Prelude, goName).(*types.Func))
		} else {
			sibling, _, _ := types.LookupFieldOrMethod(obj.(*types.Func).Signature().Recv().Type(), true, obj.Pkg(), goName)
			forms = append(forms, sibling.(*types.Func))
		}
	}
	return forms
}

// Narrow returns the form of a prelude function that takes and gives ints, or
// nil if it has none. [Library.Overloads] gives all its forms.
func (l *Library) Narrow(name string) *types.Func {
	if forms := l.Overloads(l.Prelude(name)); len(forms) > 0 && forms[0].Name() == preludeName(name).Go+"Int" {
		return forms[0]
	}
	return nil
}
