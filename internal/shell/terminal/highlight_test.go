package terminal

import (
	"regexp"
	"strings"
	"testing"
)

var colourCode = regexp.MustCompile(`\x1b\[(\d+)m`)

func TestHighlight(t *testing.T) {
	for _, c := range []struct{ literal, line, want string }{
		{"", "for φ := 1e9; s != \"世\"; { // if", "<35>for<0> φ := <36>1e9<0>; s != <32>\"世\"<0>; { <2>// if<0>"},
		{"`", "if` + 'x", "<32>if`<0> + <32>'x<0>"},
		{"`", "", ""},
		{"/*", "%who */ 1", "<2>%who */<0> <36>1<0>"},
		{"", " %time f(1)", " <1>%time<0> f(<36>1<0>)"},
		{"", "%load 1/for//x", "<1>%load<0> 1/for//x"},
		{"", "!echo 'for", "!echo 'for"},
	} {
		got := (&stream{colour: true}).highlight(c.literal, c.line)
		if got = colourCode.ReplaceAllString(got, "<$1>"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func FuzzHighlightKeepsTheText(f *testing.F) {
	f.Add("\ufeff\"\\\x00\xff /* `\n'")
	f.Add("//line a:1\n0x 1__e+ `")
	f.Fuzz(func(t *testing.T, line string) {
		line = strings.NewReplacer("\x1b", "", "\r", "").Replace(line)
		for _, literal := range []string{"", "`", "/*"} {
			if got := (&stream{colour: true}).highlight(literal, line); colourCode.ReplaceAllString(got, "") != line {
				t.Errorf("%q became %q", line, got)
			}
		}
	})
}
