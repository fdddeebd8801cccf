package main

import (
	"go/types"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/provider"
)

// readOverloads notes the forms that each //prelude:overloads directive lists.
func (r *helpReader) readOverloads(prelude *types.Package) {
	for _, obj := range exported(prelude) {
		r.readForms(obj, prelude.Scope().Lookup)
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			for method := range named.Methods() {
				r.readForms(method, func(name string) types.Object {
					sibling, _, _ := types.LookupFieldOrMethod(named, true, prelude, name)
					return sibling
				})
			}
		}
	}
}

func (r *helpReader) readForms(obj types.Object, find func(name string) types.Object) {
	names := strings.Fields(r.directive(obj, "//prelude:overloads "))
	if len(names) > 0 && isFunc(obj) && !slices.Contains(names, obj.Name()) {
		r.fail(obj, "is not among its own overloads")
	}
	for _, name := range names {
		form, ok := find(name).(*types.Func)
		if !ok || !form.Exported() {
			r.fail(obj, "has an overload "+name+" that is no exported function")
			continue
		}
		r.overloads[provider.NameOf(obj)] = append(r.overloads[provider.NameOf(obj)], form)
		if form != obj {
			r.isForm[provider.NameOf(form)] = true
		}
	}
}

// signatures gives that of obj, and then those of its other forms. It leaves out
// a form such as GcdInt, which only saves time, and which the help's text explains.
func (r *helpReader) signatures(obj types.Object, name string) string {
	lines := []string{r.signature(obj, name)}
	for _, form := range r.overloads[provider.NameOf(obj)] {
		if form != obj && (form.Name() != obj.Name()+"Int" || !onlyInts(form)) {
			lines = append(lines, r.signature(form, name))
		}
	}
	return strings.Join(lines, "\n")
}

func onlyInts(fn *types.Func) bool {
	return !slices.ContainsFunc(slices.Collect(fn.Signature().Params().Variables()), func(v *types.Var) bool {
		return v.Type() != types.Typ[types.Int]
	})
}
