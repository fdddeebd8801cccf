package check

import (
	"errors"
	"go/types"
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
		checker.ViewAt(earlier[0].Env, text, len(text)).Locals()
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
