package stdlib

import (
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/stdsym"
)

func mustImport(t *testing.T, l *Library, path string) *types.Package {
	t.Helper()
	pkg, err := l.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// everyObject loads all packages and returns what they export.
func everyObject(t *testing.T, l *Library) []types.Object {
	var objects []types.Object
	for _, path := range slices.Concat(catalog.Standard, catalog.Public, catalog.Hidden) {
		pkg, err := l.load(path)
		if err != nil {
			t.Fatal(err)
		}
		scope := pkg.Scope()
		for _, name := range scope.Names() {
			if obj := scope.Lookup(name); obj.Exported() {
				objects = append(objects, obj)
			}
		}
	}
	if len(objects) < 5000 {
		t.Fatalf("only %d objects", len(objects))
	}
	return objects
}

// check type-checks a file in which Int and H are declared.
func check(l *Library, source string) error {
	file, err := parser.ParseFile(l.FileSet(), "cell.go", "package main\n"+source, 0)
	if err != nil {
		return err
	}
	pkg := types.NewPackage("main", "main")
	pkg.Scope().Insert(types.NewTypeName(0, pkg, "Int", l.Int()))
	pkg.Scope().Insert(types.NewFunc(0, pkg, "H", l.Prelude("H").(*types.Func).Signature()))
	return types.NewChecker(&types.Config{Importer: l}, l.FileSet(), pkg, nil).Files([]*ast.File{file})
}

// The checker's Int rests on behaviour of go/types that is not documented.
func TestIntChecksAsAnInteger(t *testing.T) {
	const valid = `import ("cmp"; "fmt"; "math/big"; "slices")
		func f(x, y Int) {
			x = (x+y)*x/y%x&y | x ^ y&^x<<3>>y - ^x
			x++
			const c Int = 1 << 100
			for i := range x { x = i + c<<x + Int(uint8(1)<<x) + Int(len(make([]int, x)[x:])) }
			switch any(x).(type) { case int, Int: }
			x = H(1e30) + 100000000000000000000000
			var _ bool = x < y && x != 7
			var _ map[Int]Int = map[Int]Int{1e25: min(x, y, 3)}
			var _ *big.Int = x.Big()
			var _ float64 = float64(x) + float64(Int(len("")))
			var _ fmt.Formatter = x
			var _ fmt.Scanner = &x
			slices.Sort([]Int{x})
			x = slices.Max([]Int{x}) + Int(cmp.Compare(x, y))
		}`
	if err := check(New(nil), valid); err != nil {
		t.Error(err)
	}
	for _, invalid := range []string{
		`var _ Int = 2.5`, `var _ Int = "1"`, `var _ = H(1).small`, `var _ string = H(1)`,
		`var _ int = H(1)`, `var _ error = H(1)`, `var _ = H(1) == "1"`, `var _ = []int(H(1))`,
	} {
		if check(New(nil), invalid) == nil {
			t.Errorf("%s was accepted", invalid)
		}
	}
}

func TestOneUniverseInAnyOrder(t *testing.T) {
	const source = `import ("bufio"; "display"; "io"; "math/big"; "net/http"; "os"; "time")
		var _ io.Reader = bufio.NewReader(os.Stdin)
		var _ time.Duration = http.DefaultClient.Timeout
		var _ *big.Int = H(1).Big()
		var _ = display.HTML("")`
	for _, first := range []string{"net/http", "io", "slices", "math/big", "cmp"} {
		l := New(nil)
		mustImport(t, l, first)
		if err := check(l, source); err != nil {
			t.Errorf("after %s: %v", first, err)
		}
	}
}

func TestOnlyListedPackagesUseOrdered(t *testing.T) {
	l := New(nil)
	for _, path := range catalog.Standard {
		if !slices.Contains(usingOrdered, path) && mustImport(t, l, path) != nil && l.universe.Packages["cmp"] != nil {
			t.Fatalf("%s belongs in usingOrdered", path)
		}
	}
}

func TestImportErrors(t *testing.T) {
	for path, want := range map[string]string{
		"C": "cgo", "plugin": "cgo", "golang.org/x/exp/slices": "only the standard library",
		"big": `did you mean "math/big"?`, "internal/abi": "not in the standard library", "": "not available",
		catalog.Exact: "internal", catalog.Module + "/nothing": "only the standard library",
	} {
		if _, err := New(nil).Import(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Import(%q): %v, want %q", path, err, want)
		}
	}
}

func TestPathOf(t *testing.T) {
	for name, want := range map[string]string{
		"rand": "math/rand", "template": "text/template", "scanner": "text/scanner", "big": "math/big",
		"display": catalog.Display, "solver": catalog.Module + "/solver", "exact": "", "prelude": "", "v2": "",
	} {
		if got, ok := PathOf(name); got != want || ok != (want != "") {
			t.Errorf("PathOf(%q) = %q, %v, want %q", name, got, ok, want)
		}
	}
	seen := map[string]string{}
	for _, path := range catalog.Standard {
		compiled := stdsym.Packages.Find(path)
		if other := seen[compiled.Name]; other != "" && catalog.Preferred[compiled.Name] == "" {
			t.Errorf("nothing settles between %s and %s", other, path)
		}
		seen[compiled.Name] = path
	}
}

func TestNothingLoadsOnAMiss(t *testing.T) {
	l := New(nil)
	if l.Prelude("x") != nil || l.Prelude("Gcd") != nil || l.Prelude("gcdInt") != nil || l.Narrow("x") != nil {
		t.Error("found a name that is not in the prelude")
	}
	if len(l.universe.Packages) > 0 {
		t.Errorf("loaded %v", l.universe.Packages)
	}
}

func TestPrelude(t *testing.T) {
	l := New(nil)
	for _, name := range PreludeNames() {
		if _, ok := Help(name); !ok || l.Prelude(name) == nil {
			t.Errorf("%s lacks help or a declaration", name)
		}
	}
	narrow, _ := l.Value(l.Narrow("gcd"))
	if got := narrow.Interface().(func(int, int) int)(1071, -462); got != 21 {
		t.Errorf("gcd = %d", got)
	}
	if got, _ := l.Type(l.Int().Obj()); got != reflect.TypeFor[exact.Int]() {
		t.Errorf("Int is %v", got)
	}
}

func TestPlatformConstants(t *testing.T) {
	l := New(nil)
	value := func(path, name string) any {
		return constant.Val(mustImport(t, l, path).Scope().Lookup(name).(*types.Const).Val())
	}
	got := []any{value("runtime", "GOOS"), value("runtime", "GOARCH"), value("os", "O_CREATE"), value("path/filepath", "Separator")}
	if want := []any{runtime.GOOS, runtime.GOARCH, int64(os.O_CREATE), int64(filepath.Separator)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}

	// As on a platform other than that of the type data.
	adoptPlatformConstants(mustImport(t, l, "runtime"), &catalog.Package{Symbols: []catalog.Symbol{{Name: "GOOS", Value: "plan9"}}})
	if got := value("runtime", "GOOS"); got != "plan9" {
		t.Errorf("GOOS = %v after adoption", got)
	}
}

func isGeneric(t types.Type) bool {
	generic, ok := t.(interface{ TypeParams() *types.TypeParamList })
	return ok && generic.TypeParams().Len() > 0
}

func TestEveryValueHasItsOriginalsType(t *testing.T) {
	l := New(nil)
	for _, obj := range everyObject(t, l) {
		switch obj.(type) {
		case *types.Func, *types.Var:
			if v, ok := l.Value(obj); ok == isGeneric(obj.Type()) {
				t.Errorf("%v: Value gives %v", obj, ok)
			} else if ok && v.Type() != reflect.TypeOf(l.symbol(obj)) {
				t.Errorf("%v is replaced by a %v", obj, v.Type())
			}
		}
	}
}

func TestEveryMethodHasItsOriginalsType(t *testing.T) {
	l := New(nil)
	replaced := 0
	for _, obj := range everyObject(t, l) {
		named, ok := obj.Type().(*types.Named)
		if _, isType := obj.(*types.TypeName); !isType || !ok {
			continue
		}
		for method := range named.Methods() {
			if v, ok := l.Method(method); ok {
				replaced++
				compiled, _ := l.Type(named.Obj())
				if _, byPointer := method.Signature().Recv().Type().(*types.Pointer); byPointer {
					compiled = reflect.PointerTo(compiled)
				}
				if original, _ := compiled.MethodByName(method.Name()); v.Type() != original.Type {
					t.Errorf("%v is replaced by a %v", method, v.Type())
				}
			}
		}
	}
	if replaced < 30 {
		t.Errorf("only %d methods are replaced", replaced)
	}
}

// reach calls visit for each named type that a cell can get from a value of type t.
func reach(t types.Type, seen map[types.Type]bool, visit func(*types.Named)) {
	if t = types.Unalias(t); seen[t] || isGeneric(t) && t.Underlying() == t {
		return
	}
	seen[t] = true
	switch t := t.(type) {
	case *types.Named:
		if isGeneric(t) {
			return
		}
		visit(t)
		reach(t.Underlying(), seen, visit)
		for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
			if method.Obj().Exported() {
				reach(method.Type(), seen, visit)
			}
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			reach(v.Type(), seen, visit)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				reach(field.Type(), seen, visit)
			}
		}
	case interface{ Elem() types.Type }:
		reach(t.Elem(), seen, visit)
	}
}

func TestEveryReachableTypeIsKnown(t *testing.T) {
	l := New(nil)
	seen := map[types.Type]bool{}
	for _, obj := range everyObject(t, l) {
		if constraint, ok := obj.Type().Underlying().(*types.Interface); ok && !constraint.IsMethodSet() {
			continue
		}
		reach(obj.Type(), seen, func(named *types.Named) {
			want := named.Obj().Name()
			if named.String() == "encoding/json.RawMessage" { // an alias since Go 1.27
				want = reflect.TypeFor[json.RawMessage]().Name()
			}
			if got, ok := l.Type(named.Obj()); !ok || got.Name() != want {
				t.Errorf("%v, reached from %s.%s, is %v", named, obj.Pkg().Path(), obj.Name(), got)
			}
		})
	}
}

func TestCellsObjectsAreNotTheLibrarys(t *testing.T) {
	l := New(nil)
	mustImport(t, l, "slices")
	pkg := types.NewPackage("main", "main")
	fn := types.NewFunc(0, pkg, "Sort", types.NewSignatureType(nil, nil, nil, nil, nil, false))
	name := types.NewTypeName(0, pkg, "Int", l.Int())
	_, isValue := l.Value(fn)
	_, isMethod := l.Method(fn)
	_, _, hasSource := l.Generic(fn)
	_, isType := l.Type(name)
	if isValue || isMethod || hasSource || isType {
		t.Error(isValue, isMethod, hasSource, isType)
	}
}

func BenchmarkLoad(b *testing.B) {
	b.Run("prelude", func(b *testing.B) {
		for b.Loop() {
			New(nil).Prelude("H")
		}
	})
	b.Run("whole prelude", func(b *testing.B) {
		for b.Loop() {
			_, _ = New(nil).load(catalog.Prelude)
		}
	})
	for _, path := range []string{"fmt", "os", "net/http"} {
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				_, _ = New(nil).Import(path)
			}
		})
	}
}
