package check

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"runtime"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/stdlib"
)

// What cells mean is tested through package session, in testdata/cells.

func TestShapeIgnoresWhichCellDeclaredAType(t *testing.T) {
	checker := New(stdlib.New(nil))
	typeOfV := func(text string) types.Type {
		units, err := checker.Check(t.Context(), new(Env), &Source{Text: text + "; var v map[string]*T"}, Cell)
		if err != nil {
			t.Fatal(err)
		}
		return units[0].Env.Lookup("v").Type()
	}
	const list = "type T struct { next *T; f func(x int) byte }"
	plain, renamed := typeOfV(list), typeOfV("type T struct { next *T; f func(y int) uint8 }")
	withMethod, other := typeOfV(list+"; func (T) m() {}"), typeOfV("type T struct { next *T }")
	if Version(plain) != Version(renamed) || Shape(plain) != Shape(withMethod) || Version(plain) == Version(withMethod) || Shape(plain) == Shape(other) {
		t.Errorf("wrong identities among\n%s\n%s\n%s\n%s", Version(plain), Version(renamed), Version(withMethod), Version(other))
	}
}

// Any text gives units or problems with places in the text.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{
		"x := 1; x := x + H(3); x", "func (t T) m() { t.n++ }; type T struct{ n int }", "package main\nvar a, b = f()\nfunc main() {}",
		"import . \"math\"; const c = 1 << 900; Sqrt(2)\n// %%\nans", "L: for range 3 { goto L }; a, b := 1, 2; b, c := a, 1e2000",
		"type S[T any] []T; func g[T cmp.Ordered](s S[T]) T { return min(s[0], 1) }; var y Int = gcd(1e30, len(`a`))",
		"n := 70; r := Rat(1<<n, 3) + pow(Mod(n, 1e9+7), 1e18%7).Modulus(); var g, a, b int = egcd(1<<n, abs(-1e3)); sum([]int{g})",
		"seq(1, H(3), isqrt); counts(1e1, wythoff.Win); for range 1e3 { x = slices.Insert(x, 0, T{n: mex([]Int{1}...)}) }; 1e18 + 3",
	} {
		f.Add(seed)
	}
	library := stdlib.New(nil)
	earlier, err := New(library).Check(f.Context(), new(Env), &Source{Text: "type T struct{ n int }; x := []T{}; func f() int { return len(x) }"}, Cell)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := &Source{Text: text}
		checker := New(library)
		view := checker.ViewAt(earlier[0].Env, text, len(text))
		if view.Locals(); checker.typeFragment(earlier[0].Env, text).rounds == maxRounds {
			t.Fatal("the passes never settle")
		}
		_, err := checker.Check(t.Context(), earlier[0].Env, source, Cell)
		problems, ok := errors.AsType[Problems](err)
		if err != nil && !ok {
			t.Fatalf("error of type %T", err)
		}
		for _, p := range problems {
			if p.Position.Source == nil || p.Position.Offset > len(text) || strings.Contains(p.Message, marker) && !strings.Contains(text, marker) {
				t.Fatalf("bad problem %+v", p)
			}
		}
	})
}

// Each run of go/types is linear, so checking is if their number does not grow with the code.
func TestMixedCodeTakesFewRounds(t *testing.T) {
	const n = 100
	nested := func(open, close string) string { return strings.Repeat(open, n) + "x" + strings.Repeat(close, n) }
	chain := func(format string) string {
		code := "v0 := x\n"
		for i := range n {
			code += fmt.Sprintf("v%d := "+format+"\n", i+1, i)
		}
		return code
	}
	c := New(stdlib.New(nil))
	for _, code := range []string{
		nested("", " + k"), nested("k * -(", ")"), nested("min(k, ", " + k)"), nested("gcd(k, ", ")"), nested("id(", ") + k"),
		nested("Int(", " + k) + k"), nested("(", " + k).Big().BitLen() + x"), "Rat(1, 2) + " + nested("", " / k"),
		chain("v%d + k"), chain("isqrt(v%d) << k"), chain("append([]Int{}, v%d + k)[0] + k"), "func f() {" + chain("id(v%d) * k") + "}",
	} {
		typing := c.typeFragment(new(Env), "x, k := Int(1), 2; func id[T any](t T) T { return t }\n"+code)
		if typing.errors != nil || typing.rounds > 3 {
			t.Errorf("%.40q… takes %d rounds, and leaves %d errors", code, typing.rounds, len(typing.errors))
		}
	}
}

func TestCheckingIsInterruptible(t *testing.T) {
	c := New(stdlib.New(nil))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	go func() {
		for len(c.busy) == 0 && ctx.Err() == nil {
			runtime.Gosched()
		}
		interrupt()
	}()
	if _, err := c.Check(ctx, new(Env), &Source{Text: "x := Int(1)" + strings.Repeat("; x += len(`a`)", 10000)}, Cell); err != context.Canceled {
		t.Errorf("an interrupted check gives %v", err)
	}
	if _, err := c.Check(t.Context(), new(Env), &Source{Text: "H(3) + 1"}, Cell); err != nil {
		t.Errorf("the next check gives %v", err)
	}
}

func TestErrorsAreClassifiedByCode(t *testing.T) {
	for code, want := range map[string]errorKind{
		"var a = b; var b = a": initializationCycle, "const c = 1 << 500 * (1 << 500)": constantOverflow,
		"var i int = 1 << 70": notRepresentable, "var i int = 2.5": notRepresentable, "const c = 1 << 5000": badShiftCount,
		"var v = w": undefinedName, "var v = error(nil).x": undefinedMember, "var v = unsafe.X": undefinedMember,
		"func f(s string) { len(s) }": unusedValue, "func f() { v := 1 }": unusedName, "func f() { L: for {} }": unusedName,
		"var s string = 1": otherError,
	} {
		files := token.NewFileSet()
		file, _ := parser.ParseFile(files, "", `package p; import "unsafe"; var _ unsafe.Pointer; `+code, 0)
		_, err := (&types.Config{Importer: stdlib.New(nil)}).Check("p", files, []*ast.File{file}, nil)
		if e := classify(err.(types.Error)); e.kind != want || e.end < e.start {
			t.Errorf("%s: got %+v, want kind %d", code, e, want)
		}
	}
}

func TestTableAgreesWithAMapAndKeepsItsPast(t *testing.T) {
	var tables [3]*table[int]
	var wants [3]map[string]int
	var latest *table[int]
	want := map[string]int{}
	for i := range 300 {
		name := fmt.Sprint(i * i % 211)
		latest, want[name] = latest.with(name, i), i
		tables[i/100], wants[i/100] = latest, maps.Clone(want)
	}
	for i, table := range tables {
		if !maps.Equal(maps.Collect(table.since(nil)), wants[i]) || table.get("4") != wants[i]["4"] || table.get("none") != 0 {
			t.Errorf("table %d differs from its map", i)
		}
	}
	if changed := maps.Collect(latest.with("new", 1).since(latest)); changed["new"] != 1 || len(changed) > 20 {
		t.Errorf("one row changes %v", changed)
	}
}
