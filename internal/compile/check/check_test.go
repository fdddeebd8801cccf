package check

import (
	"errors"
	"go/types"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/stdlib"
)

// What cells mean is tested through package session, in testdata/cells.

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"x := 1; func f() {}; f()":                         "x := 1;|func f() {};|f()",
		"for i := 0; i < 3; i++ {}\ntype T int":            "for i := 0; i < 3; i++ {}|type T int",
		"func(x int) T { return 0 }(1); func (t T) m() {}": "func(x int) T { return 0 }(1);|func (t T) m() {}",
		"func() func() {}()\nvar v int":                    "func() func() {}()\nvar v int",
		"// doc\nfunc f() {}\n// %%\nf() // %%":            "// doc\nfunc f() {}||f() // %%",
		"s := `\n// %%\nfunc g()`":                         "s := `\n// %%\nfunc g()`",
	} {
		source := &Source{Text: text}
		var got []string
		for _, ch := range split(source, scanSource(source).lexemes) {
			got = append(got, ch.text())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q is split as %q, want %q", text, got, want)
		}
	}
}

func TestUnfinished(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "// note": false, "f(1)": false, "x++": false, "f(]": false, `"open`: false, "}": false,
		"f(": true, "x +": true, "x + // more": true, "if x {\n}  else {": true, "`raw": true, "/* note": true, "a.": true,
	} {
		if got := Unfinished(text); got != want {
			t.Errorf("Unfinished(%q) = %v", text, got)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"nested more than": strings.Repeat("(", MaxNesting+1),
		"larger than":      strings.Repeat(" ", MaxSourceBytes+1),
	} {
		if _, err := New(stdlib.New(nil)).Check(new(Env), &Source{Text: text}, Cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShapeIgnoresWhichCellDeclaredAType(t *testing.T) {
	checker := New(stdlib.New(nil))
	typeOfV := func(text string) types.Type {
		units, err := checker.Check(new(Env), &Source{Text: text + "; var v map[string]*T"}, Cell)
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

// Any text gives units or problems with places in the text, and the splitter loses no token.
func FuzzCheck(f *testing.F) {
	for _, seed := range []string{
		"x := 1; x := x + H(3); x", "func (t T) m() { t.n++ }; type T struct{ n int }", "package main\nvar a, b = f()\nfunc main() {}",
		"import . \"math\"; const c = 1 << 900; Sqrt(2)\n// %%\nans", "L: for range 3 { goto L }; a, b := 1, 2; b, c := a, 1e2000",
		"type S[T any] []T; func g[T cmp.Ordered](s S[T]) T { return min(s[0], 1) }; var y Int = gcd(1e30, len(`a`))",
	} {
		f.Add(seed)
	}
	library := stdlib.New(nil)
	earlier, err := New(library).Check(new(Env), &Source{Text: "type T struct{ n int }; x := []T{}; func f() int { return len(x) }"}, Cell)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := &Source{Text: text}
		if s := scanSource(source); s.problem == nil {
			chunks := split(source, s.lexemes)
			for _, l := range s.lexemes {
				for len(chunks) > 0 && chunks[0].end <= l.offset {
					chunks = chunks[1:]
				}
				if (l.token.IsLiteral() || l.token.IsKeyword()) && (len(chunks) == 0 || l.offset < chunks[0].start) {
					t.Fatalf("the token at %d is in no chunk", l.offset)
				}
			}
		}
		checker := New(library)
		checker.ViewAt(earlier[0].Env, text, len(text)).Locals()
		_, err := checker.Check(earlier[0].Env, source, Cell)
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
