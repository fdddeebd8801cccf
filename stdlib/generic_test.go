package stdlib

import (
	"go/types"
	"slices"
	"testing"
)

// refused is the generic functions, and types with methods, that have no source.
var refused = []string{
	"crypto/hkdf.Expand", "crypto/hkdf.Extract", "crypto/hkdf.Key", "crypto/pbkdf2.Key",
	"database/sql.Null", "hash/maphash.Comparable", "hash/maphash.WriteComparable", "runtime.AddCleanup",
	"unique.Handle", "unique.Make", "weak.Make", "weak.Pointer",
}

func TestEveryGenericHasASourceOrIsRefused(t *testing.T) {
	l := New(nil)
	for _, obj := range everyObject(t, l) {
		if !isGeneric(obj.Type()) {
			continue
		}
		var functions []*types.Func
		if fn, ok := obj.(*types.Func); ok {
			functions = append(functions, fn)
		} else if named, ok := obj.Type().(*types.Named); ok {
			functions = slices.DeleteFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return !m.Exported() })
		}
		for _, fn := range functions {
			decl, info, ok := l.Generic(fn)
			if name := obj.Pkg().Path() + "." + obj.Name(); ok == slices.Contains(refused, name) {
				t.Errorf("%s: has source: %v", fn.FullName(), ok)
			}
			if ok {
				compareSignatures(t, fn, info.Defs[decl.Name].(*types.Func))
			}
		}
	}
}

// compareSignatures instantiates ours with the original's type parameters.
func compareSignatures(t *testing.T, original, ours *types.Func) {
	if original.Signature().Recv() != nil {
		if a, b := original.Signature(), ours.Signature(); a.Params().Len() != b.Params().Len() || a.Results().Len() != b.Results().Len() {
			t.Errorf("ours is %v, not %v", ours, original)
		}
		return
	}
	var args []types.Type
	for param := range original.Signature().TypeParams().TypeParams() {
		args = append(args, param)
	}
	want, _ := types.Instantiate(nil, original.Type(), args, false)
	if got, err := types.Instantiate(nil, ours.Type(), args, true); err != nil || !types.Identical(got, want) {
		t.Errorf("ours is %v, not %v: %v", ours, original, err)
	}
}

func TestHelpersHaveSource(t *testing.T) {
	l := New(nil)
	_, info, _ := l.Generic(mustImport(t, l, "slices").Scope().Lookup("Insert").(*types.Func))
	for _, obj := range info.Uses {
		if fn, ok := obj.(*types.Func); ok {
			_, isCompiled := l.Value(fn)
			if _, _, hasSource := l.Generic(fn); hasSource == isCompiled {
				t.Errorf("%v: has source %v, is compiled %v", fn, hasSource, isCompiled)
			}
		}
	}
}
