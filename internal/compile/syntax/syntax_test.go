package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestChunks(t *testing.T) {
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
		for _, ch := range outlineOf(source).chunks(source) {
			got = append(got, ch.Text())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q is split as %q, want %q", text, got, want)
		}
	}
}

func TestStatusOf(t *testing.T) {
	for want, texts := range map[Status][]string{
		Complete:   {"", "// note", "f(1)", "x++", "`a` + \"`\""},
		Incomplete: {"f(", "x +", "x + // more", "if x {\n}  else {", "`raw", "f(`", "/* note", "/*/", "a."},
		Invalid:    {"f(]", `"open`, "}", "x y", "# `raw"},
	} {
		for _, text := range texts {
			if got := StatusOf(text); got != want {
				t.Errorf("StatusOf(%q) = %v, want %v", text, got, want)
			}
		}
	}
}

func TestOnlyCommentsAreMarkersAndDirectives(t *testing.T) {
	const directive = "//bezout:native\n"
	want := []string{"// %%\ns := `\n// %%\n" + directive + "`\nf(\n// %%\n)\n", "// %% \n" + directive + "x // %%\n// %% not one\n"}
	var got []string
	for _, cell := range Cells(&Source{Text: strings.Join(want, "")}) {
		got = append(got, cell.Text())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the cells are %q, want %q", got, want)
	}
	if HasDirective(want[0], directive) || !HasDirective(want[1], directive) {
		t.Error("a directive counts only as a comment")
	}
	if !StartsCell(want[1]) || StartsCell("// %%time") || StartsCell("\n// %%") {
		t.Error("a marker is the whole of the first line")
	}
}

func TestLimits(t *testing.T) {
	for want, text := range map[string]string{
		"nested more than": strings.Repeat("(", MaxNesting+1),
		"larger than":      strings.Repeat(" ", MaxSourceBytes+1),
	} {
		if _, err := new(Parser).Parts(&Source{Text: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The splitter loses no token of any text.
func FuzzChunks(f *testing.F) {
	f.Add("x := 1; func (t T) m() { t.n++ }; type T struct{ n int }\n// %%\npackage main\nvar a, b = f(")
	f.Fuzz(func(t *testing.T, text string) {
		source := &Source{Text: text}
		o := outlineOf(source)
		if o.problem != nil {
			return
		}
		chunks := o.chunks(source)
		for word := range Words(text) {
			for len(chunks) > 0 && chunks[0].End <= word.Start {
				chunks = chunks[1:]
			}
			if (word.Kind.IsLiteral() || word.Kind.IsKeyword()) && (len(chunks) == 0 || word.Start < chunks[0].Start) {
				t.Fatalf("the token at %d is in no chunk", word.Start)
			}
		}
	})
}
