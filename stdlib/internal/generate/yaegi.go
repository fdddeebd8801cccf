package main

import (
	"bytes"
	"fmt"
	"go/constant"
	"go/format"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/outline"
)

const yaegiDir = "stdlib/symbols/"

// addYaegiTables adds a file of package symbols for each public package of the solver.
func addYaegiTables(files output, root string, l *loader) (err error) {
	old, _ := fs.Glob(os.DirFS(root), yaegiDir+"*.gen.go") // the pattern is well formed
	for _, name := range old {
		files[name] = nil
	}
	for _, importPath := range catalog.Public {
		if strings.HasPrefix(importPath, catalog.Module+"/solver") {
			if files[yaegiDir+outline.Alias(importPath)+".gen.go"], err = yaegiTable(l.packages[importPath]); err != nil {
				return err
			}
		}
	}
	return nil
}

// A yaegiFile is what the command yaegi extract would write for a package, but for its generics.
type yaegiFile struct {
	imports           map[string]string // names by path
	entries, wrappers bytes.Buffer
}

func yaegiTable(pkg *types.Package) ([]byte, error) {
	f := yaegiFile{imports: map[string]string{"reflect": "reflect"}}
	for _, obj := range exported(pkg) {
		f.add(obj)
	}
	var imports bytes.Buffer
	for _, importPath := range slices.Sorted(maps.Keys(f.imports)) {
		if name := f.imports[importPath]; name != path.Base(importPath) {
			imports.WriteString(name + " ")
		}
		fmt.Fprintf(&imports, "%q\n", importPath)
	}
	return format.Source(fmt.Appendf(nil, header+"package symbols\n\nimport (\n%s)\n\nfunc init() {\nSymbols[%q] = map[string]reflect.Value{\n%s}\n}\n%s",
		&imports, pkg.Path()+"/"+pkg.Name(), &f.entries, &f.wrappers))
}

// qualify is a types.Qualifier that notes the import.
func (f *yaegiFile) qualify(pkg *types.Package) string {
	f.imports[pkg.Path()] = outline.Alias(pkg.Path())
	return f.imports[pkg.Path()]
}

func (f *yaegiFile) add(obj types.Object) {
	entry := func(name, value string) { fmt.Fprintf(&f.entries, "%q: reflect.ValueOf(%s),\n", name, value) }
	if c, ok := obj.(*types.Const); ok && c.Type().Underlying().(*types.Basic).Info()&types.IsUntyped != 0 {
		if whole := constant.ToInt(c.Val()); whole.Kind() == constant.Int { // it may fit in no Go type
			f.imports["go/constant"], f.imports["go/token"] = "constant", "token"
			entry(obj.Name(), fmt.Sprintf("constant.MakeFromLiteral(%q, token.INT, 0)", whole.ExactString()))
			return
		}
	}
	form := bindingForm(obj, true)
	if form == "" {
		return
	}
	entry(obj.Name(), fmt.Sprintf(form, f.qualify(obj.Pkg())+"."+obj.Name()))
	if _, isType := obj.(*types.TypeName); isType && types.IsInterface(obj.Type()) {
		wrapper := "_" + f.qualify(obj.Pkg()) + "_" + obj.Name()
		if f.addWrapper(wrapper, obj.Type().Underlying().(*types.Interface)) {
			entry("_"+obj.Name(), "(*"+wrapper+")(nil)")
		}
	}
}

// addWrapper writes the struct through which an interpreted type implements an
// interface, unless the interface has methods that only its own package can.
func (f *yaegiFile) addWrapper(name string, face *types.Interface) bool {
	if slices.ContainsFunc(slices.Collect(face.Methods()), func(m *types.Func) bool { return !m.Exported() }) {
		return false
	}
	var fields, methods bytes.Buffer
	for method := range face.Methods() {
		signature := method.Signature()
		var params []*types.Var
		var args []string
		for param := range signature.Params().Variables() {
			args = append(args, fmt.Sprint("a", len(args)))
			params = append(params, types.NewParam(0, nil, args[len(args)-1], param.Type()))
		}
		call := "W.W" + method.Name() + "(" + strings.Join(args, ", ")
		if signature.Variadic() {
			call += "..."
		}
		if signature.Results().Len() > 0 {
			call = "return " + call
		}
		text := types.TypeString(types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), signature.Results(), signature.Variadic()), f.qualify)
		fmt.Fprintf(&fields, "W%s %s\n", method.Name(), text)
		fmt.Fprintf(&methods, "\nfunc (W %s) %s%s {\n%s)\n}\n", name, method.Name(), strings.TrimPrefix(text, "func"), call)
	}
	fmt.Fprintf(&f.wrappers, "\ntype %s struct {\nIValue any\n%s}\n%s", name, &fields, &methods)
	return true
}
