package stdlib

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
	"github.com/bezout-lab/bezout/stdlib/internal/stdsym"
)

var pathsByName = sync.OnceValue(func() map[string]string {
	paths := map[string]string{"unsafe": "unsafe"}
	for _, pkg := range slices.Concat(stdsym.Packages, ownsym.Packages) {
		if !slices.Contains(catalog.Hidden, pkg.Path) && !inPrelude(pkg.Name) {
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
	return l.preludeObject(preludeName(name).Go)
}

// Narrow returns the form of a prelude function that takes and gives ints, or
// nil if it has none.
func (l *Library) Narrow(name string) *types.Func {
	narrow, _ := l.preludeObject(preludeName(name).Narrow).(*types.Func)
	return narrow
}

func (l *Library) preludeObject(goName string) types.Object {
	if goName == "" {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.mustLoad(catalog.Prelude).Scope().Lookup(goName)
}
