package session

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/stdlib"
)

const completionSetting = `
type base struct{ shared int }
func (*base) promoted() {}
type point struct { base; xs []*big.Int }
// norm is the size of p.
func norm(p point) int { return p.shared }
pt, φφ := point{}, euclid(34, 12)`

// atCursor splits code at the | that marks the cursor.
func atCursor(marked string) (code string, cursor int) {
	return strings.Replace(marked, "|", "", 1), strings.Index(marked, "|")
}

func TestComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("my dir", 0o700); err != nil {
		t.Fatal(err)
	}
	writeTestFile(t, "my dir/file.bez", "")
	u := newTypist(t, "")
	u.expect(completionSetting, "")
	for marked, want := range map[string]string{
		"euclidLi|":                            "euclidLine",
		"1 + nor| + 2":                         "norm",
		"φ|":                                   "φφ",
		"fallt|":                               "fallthrough",
		"strc|":                                "strconv",
		"appe|":                                "append",
		"strings.TrimS|":                       "TrimSpace TrimSuffix",
		"strings.trimsp|":                      "TrimSpace",
		"wythoff.W|":                           "Win",
		"pt.|":                                 "base promoted shared xs",
		"(&pt).sh|":                            "shared",
		"2*pt.xs[norm(pt)].BitL|":              "BitLen",
		"φφ.P|":                                "Playable",
		"euclid(1, 2).Grundy.Bi|":              "Big",
		"point{}.x|":                           "xs",
		"time.Now().\n\tUnixMil|":              "UnixMilli",
		"big.NewInt(1).ne|":                    "Neg",
		"func f(local point) {\nlocal.x|":      "xs",
		"for index := range 3 {\ninde|":        "index",
		"strings := pt\nstrings.x|":            "xs",
		"import m \"math\"\nm.Hyp|":            "Hypot",
		`import "math/bi|`:                     "math/big math/bits",
		"%who\n!ls -l\npt.x|":                  "xs",
		"!nor|":                                "norm",
		"%tim|":                                "%time %timeit",
		"%time pt.x|":                          "xs",
		"%help euclidLi|":                      "euclidLine",
		"%help arithm|":                        "arithmetic",
		"?euclidLi|":                           "euclidLine",
		"%load my dir/f|":                      "my dir/file.bez",
		"!cat m|":                              "my dir" + string(os.PathSeparator),
		"point{x|":                             "xs",
		"&point{|":                             "base xs",
		"point{xs: nil,\n|":                    "base",
		"[]*point{{}, {x|":                     "xs",
		"point{base: base{sha|":                "shared",
		"map[int]image.Point{1: {|":            "X Y",
		"type Pos struct{ Left int }; Pos{Le|": "Left",
		"point{nor|":                           "norm",
		"point{xs: nil, nor|":                  "",
		"point{base{}, x|":                     "x509 xml xorConvolve",
		"func f() point { nor|":                "norm",
		`"nor|`:                                "",
		"// nor|":                              "",
		"`\n%tim|":                             "",
		"1.|":                                  "",
		"1e|":                                  "",
		"nowhere.|":                            "",
		"%history nor|":                        "",
	} {
		code, cursor := atCursor(marked)
		c := u.Complete(code, cursor)
		var texts []string
		for _, m := range c.Matches {
			texts = append(texts, m.Text)
			if !strings.HasPrefix(strings.ToLower(m.Text), strings.ToLower(code[c.Start:c.End])) || c.End != cursor {
				t.Errorf("%q: %s would replace %q", marked, m.Text, code[c.Start:c.End])
			}
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("%q: got %q, want %q", marked, got, want)
		}
	}
	if got, want := u.Complete("nor", 3).Matches[0], (engine.Match{Text: "norm", Kind: "function", Signature: "func(p point) int"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInspect(t *testing.T) {
	u := newTypist(t, "")
	u.expect(completionSetting, "")
	for marked, want := range map[string]string{
		"H|":                  `^H\(n Int\) Int\n.*Example:`,
		"1 + eu|clid(1, 2)":   `^euclid\(a, b Int\) Verdict`,
		"euclid(H(1), (2 + |": `^euclid\(`,
		"norm(|)":             `^// norm is the size of p.\nfunc norm`,
		"%time no|rm(pt)":     `^// norm`,
		"φφ|":                 `^var φφ Verdict\n\nStan wins.*Fields: .*Playable`,
		"pt.sha|red":          `^var pt.shared int`,
		"strings.Sp|lit":      `^func strings.Split\(s string, sep string\) \[\]string`,
		"bi|ts":               `^package bits // import "math/bits".*OnesCount`,
		"wythoff.Win|":        `^Game.Win\(`,
		"poi|nt":              `^type point struct.*Methods: promoted`,
		"func f(H int) { H|":  `^var H int`,
		"%ti|me 1":            `^%time STATEMENT`,
		"nowhere|":            `^$`,
		"|":                   `^$`,
	} {
		help, found := u.Inspect(atCursor(marked))
		if !regexp.MustCompile("(?s)"+want).MatchString(help) || found != (help != "") {
			t.Errorf("%q: got %v, %q; want %s", marked, found, help, want)
		}
	}
}

func TestHelpCoversEverything(t *testing.T) {
	u := newTypist(t, "")
	page := u.enter("%help")
	var groups string
	for _, match := range regexp.MustCompile(`(?m): (%help \w+)$`).FindAllStringSubmatch(page, -1) {
		groups += u.enter(match[1]) + "\n"
	}
	for _, name := range append(stdlib.PreludeNames(), magicNames()...) {
		if !slices.Contains(strings.Fields(page), name) || !strings.Contains(groups, "\n  "+name+" ") {
			t.Errorf("%%help does not list %s", name)
		}
		help := u.enter("%help " + name)
		if doc, ok := stdlib.Help(name); ok && !strings.Contains(help, doc.Text) || !strings.Contains(help, name) || strings.HasPrefix(help, "error") {
			t.Errorf("%%help %s gave:\n%s", name, help)
		}
		if u.enter(name+"?") != help || u.enter("?"+name) != help {
			t.Errorf("%s? differs from %%help", name)
		}
	}
	for line := range strings.Lines(page + "\n" + groups) {
		if len([]rune(strings.TrimSuffix(line, "\n"))) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	if u.enter("help") != page || u.enter("?") != page {
		t.Error("help or ? differs from %help")
	}
	u.expect("%help display", "Charts and displays\n.*  plot .*package display.*")
	u.expect("%help countin", `error: .*did you mean counting\?.*`)
	u.expect("%help timeit", "%timeit STATEMENT.*")
	u.expect("%help math/rand/v2", "package rand .*IntN.*")
	u.expect("euclid(1, 1).Win?", `var euclid\(1, 1\).Win bool`)
	u.expect("eulcid?", `error: .*no help for eulcid; did you mean euclid\?.*`)
	u.enter("H := 5")
	u.expect("H?", "var H int\n\n5")
}

func FuzzCompleteAndInspect(f *testing.F) {
	for _, code := range []string{"x := f(a.b[1], `\n%who", "%load \"a\n!ls\n?x.", "func (p *T) m() { p.\xff", "import (\"a", "%%time\n)."} {
		f.Add(code, len(code))
	}
	s := New(Options{})
	f.Cleanup(s.Close)
	f.Fuzz(func(t *testing.T, code string, cursor int) {
		StatusOf(code)
		s.Inspect(code, cursor)
		if c := s.Complete(code, cursor); c.Start < 0 || c.Start > c.End || c.End > len(code) {
			t.Errorf("the completion spans %d to %d", c.Start, c.End)
		}
	})
}
