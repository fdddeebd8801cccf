package stdlib

import (
	"go/types"
	"io"
	"os"
	"reflect"

	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/host"
)

// symbol returns the compiled form of a package-level object, or nil.
func (l *Library) symbol(obj types.Object) any {
	owner := l.ownerOf(obj)
	if owner == nil || obj.Pkg().Scope().Lookup(obj.Name()) != obj {
		return nil
	}
	return owner.Symbol(obj.Pkg().Path(), obj.Name())
}

// Value returns a package-level function that is not generic, or a pointer to a
// package-level variable.
func (l *Library) Value(obj types.Object) (reflect.Value, bool) {
	_, isFunc := obj.(*types.Func)
	_, isVar := obj.(*types.Var)
	if !isFunc && !isVar {
		return reflect.Value{}, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	original := l.symbol(obj)
	if original == nil {
		return reflect.Value{}, false
	}
	if isVar && obj.Pkg().Path() == catalog.Prelude && obj.Exported() {
		return l.preludeVariable(obj.Name(), reflect.ValueOf(original).Elem()), true
	}
	return reflect.ValueOf(l.process.Replace(obj.Pkg().Path(), obj.Name(), original)), true
}

// preludeVariable returns a pointer to the session's own copy, so that assigning
// to it changes no other session.
func (l *Library) preludeVariable(name string, original reflect.Value) reflect.Value {
	pointer, ok := l.variables[name]
	if !ok {
		pointer = reflect.New(original.Type())
		pointer.Elem().Set(original)
		l.variables[name] = pointer
	}
	return pointer
}

// Method returns the function, with the receiver as first parameter, that cells
// must call in place of a compiled method. Most methods have none.
func (l *Library) Method(fn *types.Func) (reflect.Value, bool) {
	if fn.Pkg() == nil || fn.Signature().Recv() == nil {
		return reflect.Value{}, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	owner, path, name := l.ownerOf(fn), fn.Pkg().Path(), provider.NameOf(fn)
	if owner == nil {
		return reflect.Value{}, false
	}
	replacement := l.process.Replace(path, name, owner.Symbol(path, name))
	return reflect.ValueOf(replacement), replacement != nil
}

// Stream returns what an interface must hold in place of f, if f is one of the
// three standard files. The stand-in has all the methods of *os.File, and reads
// or writes the streams of whichever cell calls them.
func (l *Library) Stream(f *os.File) (io.ReadWriter, bool) { return host.Stream(f) }

// Unstream returns the file that v stands in for, if v came from [Library.Stream].
func Unstream(v any) (*os.File, bool) { return host.Unstream(v) }

// ExpectsEvents reports whether something outside the cells, such as a timer, might
// wake their goroutines. It goes by the names given to [Library.Value] and [Library.Method].
func (l *Library) ExpectsEvents() bool { return l.process.ExpectsEvents() }
