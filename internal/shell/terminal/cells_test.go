package terminal

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func cellsOf(t testing.TB, r io.Reader) (cells []string) {
	in := pipedInput(r)
	in.patience = patienceInTests
	reader := cellReader{in: in, readLine: in.readPipedLine, isDefined: func(name string) bool { return name == "old" }}
	for {
		code, err := reader.next(context.Background())
		if err == nil || code != "" {
			cells = append(cells, code)
		}
		if err == io.EOF {
			return cells
		} else if err != nil {
			t.Fatal(err)
		}
	}
}

func TestCells(t *testing.T) {
	for name, want := range map[string][]string{
		"statements":            {"x := 1", "x + 1", "", "x +\n2"},
		"block with a gap":      {"for {\n\n}", "1"},
		"raw string":            {"s := `{\n\n%who`", "1"},
		"block comment":         {"/* {\n\n*/", "1"},
		"doc comment":           {"// One.\n// Two.\nfunc f() {}", "1"},
		"broken block":          {"for {\nx := := 1\nf()\n}", "1"},
		"broken head":           {"for x := := 1 {\nf()\n}", "1"},
		"unclosed in a block":   {"for {\nf(1\ng()\n}", "1"},
		"broken call":           {"f(\n1 2,\n3,\n)", "1"},
		"unclosed call":         {"f(1", "x[1 +\n2", "var (\nx = 1\n)", "1"},
		"unclosed to the end":   {"1", "func f() {\n2\n3"},
		"shell":                 {"!echo {", "$echo `", "1"},
		"magic with a block":    {"%time for {\n}", "1"},
		"cell magic":            {"%%native\nfunc f() {\n\n}\n\n// g.\nfunc g() {}\nfor {\n}\nf()\n", "g()", "g()"},
		"cell magic to a magic": {"// c\n%%time\nf()\ng()", "%who", "%%time\n1", "// %%\n2", "%%time\n1\n2"},
		"timed native cell":     {"%%time\n%%native\nf()\ng()", "%%native\nfunc f() {}\n%time f()\n%timeit for {\n}", "%who", "%%time\nf()", "%time f()"},
		"independent":           {"func f() {}", "", "func g() { f() }", "var x = 1"},
		"forward":               {"func f() { h() }\nfunc g() {}\n\nfunc h() {}", "func i() {}"},
		"chained":               {"func f() { g() }\nfunc g() { h() }\nfunc h() {}", "f()"},
		"type":                  {"type a struct{ p *b }\ntype b struct{ p *a }"},
		"method":                {"type t int", "var s fmt.Stringer = t(1)\nfunc (t) String() string { return `` }"},
		"declared again":        {"func f() {}", "func g() { f() }", "func f() {}"},
		"var takes the old one": {"var x = old()", "func old() int { return 2 }"},
		"var needs a new one":   {"var x = fresh()\nfunc fresh() int { return 2 }"},
		"not past a statement":  {"func f() { g() }", "1", "func g() {}"},
		"literal":               {"func() { g() }()", "func g() {}"},
		"file":                  {"package main\n\nimport \"fmt\"\nfunc init() {}\nfunc init() {}\nfunc main() {}", "main()"},
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			text := strings.ReplaceAll(strings.Join(want, "\n"), "\n", end)
			for _, r := range []io.Reader{strings.NewReader(text + end), iotest.OneByteReader(strings.NewReader(text))} {
				if got := cellsOf(t, r); !slices.Equal(got, want) {
					t.Errorf("%s, %q: got %q, want %q", name, end, got, want)
				}
			}
		}
	}
}

func TestLargeCells(t *testing.T) {
	want := []string{`"` + strings.Repeat("x", 1<<20) + `"`, "[]int{\n" + strings.Repeat("1,\n", 50_000) + "}", "1"}
	if got := cellsOf(t, strings.NewReader(strings.Join(want, "\n"))); !slices.Equal(got, want) {
		t.Errorf("got %d cells", len(got))
	}
}

// FuzzCells checks that cutting neither loses nor adds text.
func FuzzCells(f *testing.F) {
	f.Add("func f() { g(\n)}\n// c\nfunc g() {}\n%time {\n}\n!x\n`\n")
	f.Add("package p\nvar (\n/*\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = "1;" + strings.NewReplacer("\r", "", "\x00", "").Replace(text)
		got := strings.Join(cellsOf(t, strings.NewReader(text)), "\n")
		if strings.TrimRight(got, "\n") != strings.TrimRight(text, "\n") {
			t.Errorf("got %q", got)
		}
	})
}

func TestIndent(t *testing.T) {
	for code, want := range map[string]int{
		"1 +": 0, "for {": 1, "f(func() {": 1, "f(func() {\nif x {": 2, "for {\nif x {\n}": 1,
		"if x {\n} else {": 1, "for {\ns := `": 0, "f(\"{\", // {": 1,
	} {
		if got := indentAfter(strings.Split(code, "\n")); got != strings.Repeat(indentation, want) {
			t.Errorf("after %q: got %q, want %d levels", code, got, want)
		}
	}
}
