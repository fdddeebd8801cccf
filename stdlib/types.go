package stdlib

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/linked"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
	"github.com/bezout-lab/bezout/stdlib/internal/stdsym"
)

// Type returns the compiled form of a named type that is not generic, whether
// or not it is exported.
func (l *Library) Type(obj *types.TypeName) (reflect.Type, bool) {
	if obj == types.Universe.Lookup("error") {
		return reflect.TypeFor[error](), true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if obj.Pkg() == nil || l.universe.Packages[obj.Pkg().Path()] != obj.Pkg() {
		return nil, false
	}
	if pointer := l.symbol(obj); pointer != nil {
		return reflect.TypeOf(pointer).Elem(), true
	}
	named, ok := types.Unalias(obj.Type()).(*types.Named)
	if !ok || named.TypeParams().Len() > 0 || named.Obj().Pkg() == nil {
		return nil, false
	}

	// Only a value or type that mentions it leads to any other type.
	name := typeName{named.Obj().Pkg().Path(), named.Obj().Name()}
	for _, path := range slices.Concat([]string{name.path}, l.imported) {
		if t := l.reachable.search(path, name); t != nil {
			return t, true
		}
	}
	return nil, false
}

type typeName struct{ path, name string }

// A typeIndex holds the named types that some packages' symbols mention.
type typeIndex struct {
	searched map[string]bool
	named    map[typeName]reflect.Type
}

func (index *typeIndex) search(path string, name typeName) reflect.Type {
	if index.named == nil {
		index.searched, index.named = map[string]bool{}, map[typeName]reflect.Type{}
	}
	if index.named[name] == nil && !index.searched[path] {
		index.searched[path] = true
		if pkg := cmp.Or(stdsym.Packages.Find(path), ownsym.Packages.Find(path)); pkg != nil {
			for _, symbol := range pkg.Symbols {
				index.add(reflect.TypeOf(symbol.Value))
			}
		}
		for _, symbol := range linked.Symbols[path] {
			index.add(reflect.TypeOf(symbol))
		}
	}
	return index.named[name]
}

func (index *typeIndex) add(t reflect.Type) {
	if t.Name() != "" {
		name := typeName{t.PkgPath(), t.Name()}
		if index.named[name] != nil {
			return
		}
		index.named[name] = t
		index.addMethods(reflect.PointerTo(t))
	}
	switch t.Kind() {
	case reflect.Map:
		index.add(t.Key())
		index.add(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		index.add(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			index.add(field.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			index.add(in)
		}
		for out := range t.Outs() {
			index.add(out)
		}
	case reflect.Interface:
		index.addMethods(t)
	}
}

func (index *typeIndex) addMethods(t reflect.Type) {
	for method := range t.Methods() {
		if method.Type != nil {
			index.add(method.Type)
		}
	}
}
