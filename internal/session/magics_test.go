package session

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/internal/show/display"
)

func TestMain(m *testing.M) {
	engine.Patience = 5 * time.Second
	m.Run()
}

// A typist enters cells in a session, and keeps all that they print and show.
type typist struct {
	*Session
	t      *testing.T
	mu     sync.Mutex
	screen strings.Builder
}

func newTypist(t *testing.T, stateDir string) *typist {
	return newTypistWith(t, Options{StateDir: stateDir})
}

func newTypistWith(t *testing.T, options Options) *typist {
	u := &typist{t: t}
	options.Stdout, options.Stderr = u, u
	u.Session = New(options)
	t.Cleanup(u.Close)
	return u
}

func (u *typist) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.screen.Write(p)
}

// enter returns the output of the last cell, with "error: " before its failure.
func (u *typist) enter(cells ...string) (output string) {
	for _, code := range cells {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute) // so that a cell that hangs is named
		result, err := u.Eval(ctx, Cell{Code: code})
		cancel()
		u.mu.Lock()
		output = u.screen.String() + result.Page
		u.screen.Reset()
		u.mu.Unlock()
		if result.Value != nil {
			output += display.Text(*result.Value)
		}
		if err != nil {
			output += "error: " + err.Error()
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(output, "\r\n", "\n"))
}

// expect takes a regular expression for the whole output, in which . matches anything.
func (u *typist) expect(code, want string) {
	u.t.Helper()
	if got := u.enter(code); !regexp.MustCompile(`(?s)\A(?:` + want + `)\z`).MatchString(got) {
		u.t.Errorf("%q gave\n%s\nwant %s", code, got, want)
	}
}

func TestMagicsStandBetweenStatements(t *testing.T) {
	u := newTypist(t, "")
	u.expect("x := 1\nx + 1\n$echo shell\nx + 2\n// the end", "2\nshell\n3")
	u.expect("%go111module on\r\n  %go111module off\r\n\r\nnowhere", `error: cell 2:4:1: undefined: nowhere.*`)
	u.expect("len(`\n%who\n!ls\nexit\nH?\n`)", "18")
	u.expect("/*\n%reset\n*/\nx // why?", "1")
	u.expect("7 %\n4", "3")
	u.expect("nowhere\n$echo not reached", `error: [^$]*undefined: nowhere[^$]*`)
	u.expect("%nonsense", `error: .*there is no magic %nonsense.*`)
	u.expect("%tiem 1", `error: .*did you mean %time\?.*`)
	u.expect("func f() int { return 3 }\n%%\nfmt.Println(f() * 37)", "111")
	u.expect("var n = flag.Int(`n`, 1, ``)\n%% -n=4  \"a b\"\nfmt.Println(*n, len(flag.Args()))", "4 1")
	u.expect("%who x", `error: .*usage: %who.*`)
	u.expect("%", `error: .*there is no magic %.*`)
}

func TestNegationIsGo(t *testing.T) {
	u := newTypist(t, "")
	u.enter("ok := true; v := euclid(15, 24); flags := []bool{false}")
	for code, want := range map[string]string{
		"!ok": "false", "!true": "false", "! ok || ok": "true", "!!ok": "true", "!(1 < 2)": "false", "!v.Win": "true",
		"!flags[0]": "true", `!strings.Contains("a", "b")`: "true", "fresh := false\n!fresh": "true", "!ok ||\nok": "true",
		"!nowhere(1)": "error: .*undefined: nowhere.*", "!echo ok": "ok", "! echo -1": "-1",
	} {
		u.expect(code, want)
	}
}

func TestLeaving(t *testing.T) {
	u := newTypist(t, "")
	for _, code := range []string{"exit", "quit", " exit() ", "1\nquit // now"} {
		_, err := u.Eval(context.Background(), Cell{Code: code})
		if exit, ok := errors.AsType[*ExitError](err); !ok || !exit.Quit {
			t.Errorf("%q gave %v", code, err)
		}
	}
	u.enter("quit := 5", "func exit() int { return 6 }")
	u.expect("quit", "5")
	u.expect("exit()", "6")
}

func TestStatusWithMagics(t *testing.T) {
	for code, want := range map[string]Status{
		"%who": Complete, "H?": Complete, "!echo {": Complete, "$echo `": Complete, "%time H(1)": Complete,
		"%time for {\n}\n%who": Complete, "%%time\n1": Complete, "": Complete,
		"%%native\n%time f(1)": Complete, "%time !ls /": Complete, "%%time\n%%native": Incomplete,
		"%time for {": Incomplete, "%%time": Incomplete, "%who\nfor {": Incomplete, "!ok &&": Incomplete,
		"!f(": Incomplete, "`\n%who": Incomplete,
		"%nonsense": Invalid, "%time )": Invalid, ")\n%who": Invalid,
	} {
		if got := StatusOf(code); got != want {
			t.Errorf("%q has status %v, want %v", code, got, want)
		}
	}
}

func TestWhoHistoryAndReset(t *testing.T) {
	u := newTypist(t, "")
	u.expect("%who", "Nothing is declared.")
	u.enter("const k = 3\ntype p struct{ x int }\nfunc f(n int) int { return n }\nbig := Int(1) << 200")
	u.expect("%who", `big +Int +16069380\d+…\nf +func\(n int\) int\nk +const int +3\np +type struct\{x int\}`)
	u.enter("for range 1 {\n}")
	if _, err := u.Eval(context.Background(), Cell{Code: "1", Silent: true}); err != nil {
		t.Fatal(err)
	}
	u.expect("%history 2", "3: %who\n4: for range 1 {\n   }")
	u.expect("%history x", `error: .*usage: %history \[N\].*`)
	u.expect("%reset", "")
	u.expect("k", "error: cell 8:1:1: undefined: k.*")
}

func TestTiming(t *testing.T) {
	u := newTypist(t, "")
	const times = `wall time [\d.]+ [mµn]?s, CPU time [\d.]+ [mµn]?s`
	u.expect("%time n := 0", times)
	u.expect("%time for range 3 {\n\tn++\n}\nn", times+"\n3")
	u.expect("%%time\nn++\nH(n)", times+"\n5")
	u.expect("%time nowhere", `error: cell 4:1:7: .*`)
	u.expect("%time", `error: .*usage: %time STATEMENT.*`)
	u.expect("%%time\n%time n\n$echo a", times+"\n4\na\n"+times)
	u.expect("%time $echo a", "a\n"+times)
	u.expect("%%timeit\nn++\n%who", `error: .*only Go can be repeated.*`)
	u.expect("%timeit n++", `[\d.]+ [µn]s per run \(median of \d rounds? of \d+ runs; best .*\)`)
	u.expect("n > 1000", "true")

	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	if _, err := u.Eval(ctx, Cell{Code: "%timeit for {}"}); !errors.Is(err, ErrInterrupted) {
		t.Errorf("an interrupt gave %v", err)
	}
}

func TestFormatDuration(t *testing.T) {
	for seconds, want := range map[float64]string{
		0: "0 s", 1.5e-9: "1.5 ns", 999.4e-6: "999 µs", 999.6e-6: "1 ms", 12.345: "12.3 s", 99.99: "100 s", 4321: "4321 s",
	} {
		if got := formatDuration(seconds); got != want {
			t.Errorf("%v is %q, want %q", seconds, got, want)
		}
	}
}

func writeTestFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestSaveReplaysTheSession(t *testing.T) {
	t.Chdir(t.TempDir())
	writeTestFile(t, "lib.bez", "\ufeff#!/usr/bin/env repl\r\nfunc twice(n int) int { return 2 * n }\r\n")
	writeTestFile(t, "main.go", "package main\n\nvar total int\n\nfunc main() { total = 100 }\n")
	u := newTypist(t, "")
	u.enter("gone := 1", "%reset", "%load main.go", "package main", "%load 'lib.bez'", "nowhere", "x := twice(2)", "x * 10", "y := ans",
		"x := `\n// %%\n`", "%time total += y + len(x)")
	u.expect("total", "147")
	u.expect("%save my work.bez", `Saved 8 cells to my work.bez.`)

	replay := newTypist(t, "")
	replay.expect("%load my work.bez", "40\n147")
	replay.expect("gone", "error: .*undefined: gone.*")
	replay.expect("%load missing.bez", "error: .*cannot read missing.bez.*")
}

func TestAReplayHasWhatAStoppedCellDeclared(t *testing.T) {
	t.Chdir(t.TempDir())
	writeTestFile(t, "fails.go", "// A program.\npackage main\nimport str \"strings\"\nvar n = 2\nfunc f() int { return n + len(str.ToUpper(`a`)) }\nfunc main() { panic(1) }\n")
	const earlier = "type T int; n := 1; func f() int { return -1 }"
	for _, c := range []struct{ stopped, question, want string }{
		{"func f() int { return 2 }\npanic(f())", "f()", "2"},
		{"panic(0); func f() int { return 2 } // new", "f()", "2"},
		{"n := 2 // two\nfor i := 0; i < 3; i++ { n *= 2 }\nm := n + 1; k := 1 / (n - 16); n := 0", "n + m", "33"},
		{"n++\n$echo\nfunc (T) String() string { return `t` }\nif x := 1; x > 0 { os.Exit(1) }", "fmt.Sprint(T(0), n)", "t 2"},
		{"%%time\nconst (\n\ta = iota\n\tb\n)\nH(-b)", "b", "1"},
		{"var (\n\ta = 7 // seven\n\tb = 1 / (n - 1)\n)", "a", "7"},
		{"var (a = 7; b = 8); panic(1)", "a + b", "15"},
		{"%load fails.go", "f()", "3"},
		{"%%timeit\nfunc f() int { return 5 }\nf()", "f()", "5"},
	} {
		u := newTypist(t, t.TempDir())
		u.enter(earlier, c.stopped, "%save -f work.bez")
		u.expect(c.question, c.want)
		for _, path := range []string{"work.bez", u.journal.path} {
			replay := newTypist(t, "")
			replay.expect("%load "+path, `warning: the replay has what (cell 2|fails.go) declared[^\n]*(\n`+c.want+`)?`)
			replay.expect(c.question, c.want)
		}
	}

	u := newTypist(t, "")
	u.enter(earlier, "panic(f())", "func g() { nowhere() }", "m := 1 / (n - 1)")
	u.expect("%save -f work.bez", "Saved 1 cell .*")
}

func TestSaveKeepsTheUsersFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	holds := func(want string) {
		t.Helper()
		if got, err := os.ReadFile("a.bez"); string(got) != want {
			t.Errorf("the file has %q, want %q; %v", got, want, err)
		}
	}
	u := newTypist(t, "")
	u.expect("%save a.bez", "error: .*nothing to save.*")
	u.enter("1", "%save a.bez", "2", "%save a.bez")
	holds("// %%\n1\n// %%\n2\n")

	u.enter("%reset", "3")
	u.expect("%save a.bez", "error: .*a.bez exists.*")
	u.enter("%save -f a.bez")
	holds("// %%\n3\n")

	writeTestFile(t, "a.bez", "edited")
	u.expect("%save a.bez", "error: .*a.bez exists.*")
	holds("edited")
	u.expect("%save .", "error: .*it is a directory.*")
	u.expect("%save -f", "error: .*usage.*")
	u.expect("%save no/a.bez", "error: .*cannot write no/a.bez.*")
}

func TestCd(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("a b", 0o700); err != nil {
		t.Fatal(err)
	}
	writeTestFile(t, filepath.Join("a b", "f.bez"), "6 * 7")
	u := newTypist(t, "")
	u.expect("%cd -", "error: .*no previous directory.*")
	u.expect("%cd nowhere", "error: .*cannot change to nowhere.*")
	u.expect("%cd a b\n%load f.bez", ".*a b\n42")
	u.expect("%cd -\n%load a b/f.bez", ".*\n42")
}

func TestJournal(t *testing.T) {
	dir := t.TempDir()
	u := newTypist(t, dir)
	u.enter("x := 40", "x++\n%nonsense", "broken(\n// %%\n", "%who", "x++")
	first := u.journal.path
	// A cell is on disk while it runs, in a form that does not replay it.
	during := u.enter("text, _ := os.ReadFile(`" + first + "`); string(text)")
	if !strings.HasSuffix(during, "string(text)\n"+strings.TrimSpace(journalRunning)) || !strings.Contains(during, "// | broken(") {
		t.Errorf("while a cell ran, the journal was:\n%s", during)
	}
	u.enter("%reset", "y := 1")
	if u.journal.path == first {
		t.Error("the journal went on past %reset")
	}

	died := filepath.Join(dir, "journal", "20260101-000000-2147483647-1.bez")
	writeTestFile(t, died, during+"\n")
	next := newTypist(t, dir)
	next.expect("1", "An earlier session ended .*\n%load "+regexp.QuoteMeta(died)+"\n1")
	next.expect("%load "+died+"\nx", "42")
	newTypist(t, dir).expect("1", "1")
}

func TestAJournalThatCannotBeWrittenCostsOneWarning(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	writeTestFile(t, file, "")
	u := newTypist(t, file)
	u.expect("1", "Inputs will not be kept on disk: [^\n]*\n1")
	u.expect("2", "2")
}
