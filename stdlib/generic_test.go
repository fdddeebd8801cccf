package stdlib

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
)

func TestEveryGenericHasASource(t *testing.T) {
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
			if !ok {
				t.Errorf("%s has no source", fn.FullName())
			} else {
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

// Generic code of ours must check as cells see it, and find all that it calls.
func TestOwnOutlinesAreComplete(t *testing.T) {
	l, bodies := New(nil), 0
	for _, compiled := range ownsym.Packages {
		own, err := l.providerOf(compiled.Path).(*ownProvider).open(compiled.Path)
		if err == nil {
			_, err = l.load(compiled.Path, slices.Collect(maps.Keys(own.Decls))...)
		}
		if err != nil {
			t.Fatal(err)
		}
		for name := range own.Decls {
			receiver, method, isMethod := strings.Cut(name, ".")
			obj := own.types.Scope().Lookup(receiver)
			if isMethod {
				obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, own.types, method)
			}
			if fn, ok := obj.(*types.Func); ok {
				if _, info, ok := l.Generic(fn); ok {
					bodies++
					checkUses(t, l, fn, info)
				}
			}
		}
	}
	if bodies == 0 {
		t.Error("no generic code was checked")
	}
}

func checkUses(t *testing.T, l *Library, user *types.Func, info *types.Info) {
	for _, obj := range info.Uses {
		found := true
		switch fn, isFunc := obj.(*types.Func); {
		case obj.Pkg() == nil || obj.Pkg() == types.Unsafe:
		case isFunc && fn.Signature().Recv() != nil:
			_, isLinked := l.Method(fn)
			_, _, hasSource := l.Generic(fn)
			found = isLinked || hasSource || fn.Exported() || types.IsInterface(fn.Signature().Recv().Type())
		case isFunc && isGeneric(fn.Type()):
			_, _, found = l.Generic(fn)
		case isFunc || isVariable(obj):
			_, found = l.Value(obj)
		}
		if !found {
			t.Errorf("%s uses %v, which has neither source nor a compiled form", user.FullName(), obj)
		}
	}
}

func isVariable(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && v.Parent() == v.Pkg().Scope()
}

func TestOverloads(t *testing.T) {
	l := New(nil)
	if forms := l.Overloads(l.Prelude("gcd")); len(forms) != 2 || forms[0].Name() != "GcdInt" || forms[1] != l.Prelude("gcd") {
		t.Errorf("gcd has the forms %v", forms)
	}
	if forms := l.Overloads(l.Prelude("H")); forms != nil {
		t.Errorf("H has the forms %v", forms)
	}
}
