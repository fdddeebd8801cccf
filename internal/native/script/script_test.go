package script_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/textfile"
)

const (
	sessionData = "../../session/testdata/"
	examples    = "../../../examples/"
)

func TestScriptsDoWhatTheyDoElsewhere(t *testing.T) {
	trials := slices.Concat(
		recorded(t, sessionData+"programs/*.go"), recorded(t, examples+"*.bez"), recorded(t, examples+"*/main.go"),
		fromTranscript(t, "int"), fromTranscript(t, "redeclare"),
		[]trial{{
			name: "values-start-a-line", want: "a\n1\nb\n2\nc\n3\nd\n4\n",
			text: `fmt.Print("a"); 1; os.Stdout.WriteString("b"); 2
				w := bufio.NewWriter(os.Stdout); w.WriteString("c"); w.Flush(); 3; fmt.Fprintln(os.Stdout, "d"); 4`,
		}},
	)
	for _, file := range must(txtar.ParseFile("testdata/agree.txtar")).Files {
		tr, err := interpret(t, file.Name, string(file.Data))
		if fails := strings.HasPrefix(file.Name, "fails-"); fails != (err != nil) {
			t.Errorf("%s, interpreted: %v", file.Name, err)
		}
		trials = append(trials, tr)
	}
	runTrials(t, trials)
}

// recorded returns the scripts that have their output in a file beside them.
func recorded(t *testing.T, pattern string) (trials []trial) {
	for _, path := range must(filepath.Glob(pattern)) {
		base := strings.TrimSuffix(path, filepath.Ext(path))
		input, _ := os.ReadFile(base + ".in") // most have none
		trials = append(trials, trial{filepath.Base(path), string(must(textfile.ReadScript(path))), string(input), read(base + ".out")})
	}
	if trials == nil {
		t.Fatalf("nothing matches %s", pattern)
	}
	return trials
}

// fromTranscript makes a script, as %save would, of the cells of each session
// that succeed, and one more for each cell that fails as it runs.
func fromTranscript(t *testing.T, name string) (trials []trial) {
	for i, transcript := range strings.Split(read(sessionData+"cells/"+name+".txt"), "\n# ") {
		var saved trial
		for j, cell := range cellsOf(transcript) {
			title, text := fmt.Sprintf("%s-%d-%d", name, i, j), saved.text+"// %%\n"+cell+"\n"
			if _, err := translate(title, text); err != nil {
				if why, refused := strings.CutPrefix(err.Error(), "cannot compile natively: "); refused && !strings.Contains(why, ".String is added after") {
					t.Errorf("%s is refused: %s", cell, why)
				}
			} else if tr, err := interpret(t, title, text); err != nil {
				trials = append(trials, tr)
			} else {
				saved = tr
			}
		}
		if saved.text != "" {
			trials = append(trials, saved)
		}
	}
	if trials == nil {
		t.Errorf("%s gives no scripts", name)
	}
	return trials
}

func cellsOf(transcript string) (cells []string) {
	for line := range strings.SplitSeq(transcript, "\n") {
		if code, ok := strings.CutPrefix(line, "> "); ok {
			cells = append(cells, code)
		} else if more, ok := strings.CutPrefix(line, ". "); ok {
			cells[len(cells)-1] += "\n" + more
		}
	}
	return cells
}

func TestWhatWouldDifferIsRefused(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"type T int\nT(1)\n// %%\nfunc (T) String() string { return `t` }", "s:4:10: method T.String is added after"},
		{"type T int\nvar x any = T(1)\n_, ok := x.(interface{ m() })\n// %%\nfunc (T) m() {}", "s:5:10: method T.m is added after"},
		{"type T int\nfunc (T) m() {}\nfunc (*T) m() {}", "s:3:11: method T.m is declared again with another signature"},
		{"type S[T any] []T\ntype S[T comparable] []T", "s:2:6: type S is declared again with other constraints"},
		{"type T int\ntype T bool\nreflect.TypeFor[T]()", "s:3:9: TypeFor could see the name of type T"},
		{"type P struct{ n Int }\nlog.Printf(`%+v`, P{})", "s:2:5: Printf could see field n"},
		{"type ints []Int\ntype P struct{ ints }", "s:2:16: fmt could not print the Ints in embedded field ints"},
		{"order := &binary.BigEndian", "s:1:1: type binary.bigEndian cannot be named"},
	} {
		_, err := translate("s", c.text)
		problems, ok := errors.AsType[check.Problems](err)
		if !ok {
			t.Errorf("%q: got %v", c.text, err)
			continue
		}
		got := fmt.Sprint(problems[0].Position, ": ", strings.TrimPrefix(problems[0].Message, "cannot compile natively: "))
		if !strings.HasPrefix(got, c.want) || problems[0].Hint == "" {
			t.Errorf("%q: got %q with the hint %q, want %q", c.text, got, problems[0].Hint, c.want)
		}
	}
}

// The cache goes by the text of the program.
func TestTranslationIsRepeatable(t *testing.T) {
	for _, file := range must(txtar.ParseFile("testdata/agree.txtar")).Files {
		first, second := must(translate("s", string(file.Data))), must(translate("s", string(file.Data)))
		if first.Source() != second.Source() {
			t.Errorf("%s gives two texts", file.Name)
		}
	}
}

func TestThePreludeIsImportedOnlyIfCalled(t *testing.T) {
	for text, want := range map[string]bool{"var x Int = 5; x * x": false, "H(5)": true} {
		imports := must(translate("s", text)).Imports()
		if got := slices.ContainsFunc(imports, func(path string) bool { return strings.HasSuffix(path, "/prelude") }); got != want {
			t.Errorf("%q imports %q", text, imports)
		}
	}
}
