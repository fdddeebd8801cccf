package syntax

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFormat(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "",
		"\n// only\n\n":                         "// only\n",
		"  x:=1;x+2":                            "x := 1\nx + 2\n",
		"x:=1; func f( ){}; f( )":               "x := 1\nfunc f() {}\nf()\n",
		"func(){x++}()\n":                       "func() { x++ }()\n",
		"x:=1; // one\n\n\n// f.\nfunc f(){}":   "x := 1 // one\n\n// f.\nfunc f() {}\n",
		"type T int // t\n// next\nif x{\ny\n}": "type T int // t\n// next\nif x {\n\ty\n}\n",
		"if x {\ns:=`\n\t\ta\n`\n}":             "if x {\n\ts := `\n\t\ta\n`\n}\n",
		"// %%\nfunc f(){}\n// %%\n//bezout:native\nfunc f(){}\n// %%\n1": "// %%\nfunc f() {}\n\n// %%\n//\n//bezout:native\nfunc f() {}\n// %%\n1\n",
		"package p\nimport(\n\"b\"\n\"a\"\n)":                             "package p\n\nimport (\n\t\"a\"\n\t\"b\"\n)\n",
		"1\n// %%\npackage main\nvar x=1\nfunc main(){}\n// %%\nx+1":      "1\n// %%\npackage main\n\nvar x = 1\n\nfunc main() {}\n// %%\nx + 1\n",
		"outer:\nfor{break outer}":                                        "outer:\nfor {\n\tbreak outer\n}\n",
	} {
		if got, problems := Format(&Source{Text: text}); got != want || problems != nil {
			t.Errorf("%q gave %q, %v; want %q", text, got, []Problem(problems), want)
		}
	}
	if _, problems := Format(&Source{Text: "x := 1\ny := := 2"}); len(problems) != 1 || problems[0].Position.Offset != 12 {
		t.Errorf("a syntax error gave %v", problems)
	}
}

func FuzzFormatKeepsTheCode(f *testing.F) {
	paths, _ := filepath.Glob("../../../examples/*.bez")
	if len(paths) == 0 {
		f.Fatal("no examples")
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(strings.Replace(string(text), "#!", "//", 1))
	}
	// gofmt may sort imports, and drop semicolons, commas and parentheses.
	words := func(code string) (all []string) {
		for w := range Words(code) {
			if w.Kind == token.IDENT || w.Kind.IsKeyword() || w.Kind.Precedence() > 0 {
				all = append(all, w.Text)
			}
		}
		return all
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, problems := Format(&Source{Text: text})
		if problems != nil || strings.Contains(text, "import") {
			return
		}
		if _, problems := Format(&Source{Text: once}); problems != nil || !slices.Equal(words(text), words(once)) {
			t.Errorf("%q became %q: %v", text, once, problems)
		}
	})
}
