//go:build unix

package main

import (
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/term"
)

func TestBannerAndLeaving(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{"exit\r", "quit\r", ctrlD} {
		u := start(t, setup{})
		lines := strings.Split(u.reply(), "\n")
		if len(lines) != 3 {
			t.Fatalf("the banner is %q", lines)
		}
		u.types(keys)
		u.seesExit(0)
	}
}

func TestWhatTheBannerSuggestsWorks(t *testing.T) {
	t.Parallel()
	u := start(t, setup{})
	suggestions := regexp.MustCompile(`[\w.]+\([^)]*\)`).FindAllString(strings.Split(u.reply(), "\n")[1], -1)
	if len(suggestions) == 0 {
		t.Fatal("the banner suggests nothing")
	}
	for _, code := range suggestions {
		if got := u.enters(code); got == "" || strings.HasPrefix(got, "cell ") {
			t.Errorf("%s gave %q", code, got)
		}
	}
}

func TestTypingSeveralLines(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	for _, line := range []string{"func f(n int) int {", "", "return 2 *", "n"} {
		u.types(line + "\r")
		u.sees("\n... ")
	}
	u.gets("}", "")
	u.gets("f(21)", "42")

	// Ctrl-C abandons an entry, and Up brings it back.
	u.types("f(\r")
	u.sees("\n... ")
	u.types(ctrlC)
	u.sees("^C")
	u.reply()
	u.gets(up+"4)", "8")
}

func TestASignalAbandonsTheEntry(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("for {\r")
	u.sees("\n... ")
	u.signals(syscall.SIGINT)
	u.reply()
	u.gets("6 * 7", "42")
}

// pasted has tabs wherever they can be, and uses names above their declarations.
const pasted = `// A point is shown by name.
type point struct {
	x, y	int	// a tab before a comment
}

func describe(p point) string {
	if p.x > 0 {
		return fmt.Sprint(p) + separator
	}

	return ""
}

func (p point) String() string { return "P" }

const separator = ` + "`\t-\n\n\tH\t`" + `
fmt.Printf("%q\n", describe(point{1, 2})+"	")
len(separator) * 1000
`

func TestPasting(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{
		"LF":             pasted,
		"CR":             strings.ReplaceAll(pasted, "\n", "\r"),
		"CRLF":           strings.ReplaceAll(pasted, "\n", "\r\n"),
		"bracketed":      "\x1b[200~" + strings.ReplaceAll(pasted, "\n", "\r") + "\x1b[201~",
		"bracketed CRLF": "\x1b[200~" + strings.ReplaceAll(pasted, "\n", "\r\n") + "\x1b[201~",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := atPrompt(t, setup{})
			u.types(keys)
			screen := u.sees("\n7000\n")
			if !strings.Contains(screen, `"P\t-\n\n\tH\t\t"`) || strings.Contains(screen, "cell ") {
				t.Errorf("the paste gave:\n%s", screen)
			}
		})
	}
}

func TestPastingWithoutTheLastNewline(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("\x1b[200~func a() int {\r\treturn b()\r}\r\rfunc b() int {\r\treturn 4\x1b[201~")
	u.sees("return 4")
	u.types("2\r")
	u.sees("\n... ")
	u.gets("}", "")
	u.gets("a()", "42")
}

func TestPastingAProgram(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("package main\r\rimport \"fmt\"\r\rfunc main() {\r\tfmt.Println(f(6))\r}\r\rfunc f(n int) int { return 7 * n }\r")
	u.sees("\n42\n")
	u.reply()
	u.gets("f(2)", "14")
}

func TestCellMagicEndsAtAnEmptyLineOrWithItsPaste(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	for _, line := range []string{"%%time", "x := 6", "x * 7"} {
		u.types(line + "\r")
		u.sees("\n... ")
	}
	if got := u.enters(""); !regexp.MustCompile(`^wall time .*\n42$`).MatchString(got) {
		t.Errorf("typing gave %q", got)
	}
	u.types("%%time\rfunc f() int {\r\treturn 8\r}\r\ry := f()\r\ry * 7\r")
	u.sees("... y * 7\nwall time")
	u.sees("\n56\n")
}

func TestPastingMuch(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("\x1b[200~s := []int{\r" + strings.Repeat("\t1,\r", 3000) + strings.Repeat("2,", 5000) + "\r}\rlen(s)\r\x1b[201~")
	u.sees("\n8000\n")
}

func TestTabCompletes(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.gets("φφ := euclid(34, 12)", "")
	for _, c := range []struct{ typed, completed, rest, want string }{
		{"strings.ToUpperS", "strings.ToUpperSpecial", `(nil, "a")`, "A"},
		{"φφ.Pl", "φφ.Playable", "", "true"},
		{"len(euclidLi", "len(euclidLine", "(1, 1))", "2"},
		{"%go1", "%go111module", " on", ""},
	} {
		u.types(c.typed + "\t")
		u.sees(c.completed)
		u.gets(c.rest, c.want)
	}
	u.types("os.\t\t")
	u.sees(" more)")
	u.sees(">>> os.")
	u.gets("PathSeparator", "47")
}

func TestCellsReadTheTerminal(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("var n int; " + running + "fmt.Scan(&n); 2 * n\r")
	u.sees("running\n")
	u.gets("21", "42")

	// Lines sent with the code are its data, and what it leaves is code again.
	u.types("fmt.Scan(&n)\r500\rn + 1\r")
	u.sees("\n501\n")
	u.reply()

	u.types(running + "all, _ := io.ReadAll(os.Stdin); len(all) * 100\r")
	u.sees("running\n")
	u.types("ab\r\r" + ctrlD)
	u.sees("\n400\n")
	u.reply()

	// A goroutine that is left reading does not take the prompt's keys.
	u.gets("go io.ReadAll(os.Stdin)", "")
	u.gets("6 * 7", "42")
}

func TestHistoryIsSharedAndKeepsEntriesWhole(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	first, second := atPrompt(t, setup{state: state}), atPrompt(t, setup{state: state})
	first.types("1000 * len(`a\r\tb`)\r")
	first.sees("\n4000\n")
	second.gets("6 * 7", "42")
	first.types(ctrlD)
	first.seesExit(0)

	third := atPrompt(t, setup{state: state})
	third.gets(up+up, "4000")
	third.gets(up+up, "42")
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)

func TestColour(t *testing.T) {
	t.Parallel()
	for env, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "TERM=dumb": false} {
		u := atPrompt(t, setup{env: []string{env}})
		u.enters("nowhere")
		if got := colour.MatchString(u.raw()); got != want {
			t.Errorf("%s: colour is %v", env, got)
		}
	}
}

func TestFinishedLinesAreColouredInPlace(t *testing.T) {
	t.Parallel()
	const ctrlR = "\x12"
	long := `"` + strings.Repeat("世", 100) + `"`
	u := atPrompt(t, setup{})
	for _, c := range []struct{ keys, painted, want string }{
		{"6*7" + left + left, "\x1b[5G\x1b[36m6\x1b[0m*\x1b[36m7\x1b[0m\r\n", "42"},
		{"len(" + long + ")", "\x1b[1A\x1b[5G\x1b7len(\x1b[32m" + long + "\x1b[0m)\x1b8\r\n\r\n", "300"},
		{ctrlR + "6*", "\x1b[36m7\x1b[0m\r\n", "42"},
	} {
		before := len(u.raw())
		u.gets(c.keys, c.want)
		if screen := u.raw()[before:]; !strings.Contains(screen, c.painted) {
			t.Errorf("%q drew %q", c.keys, screen)
		}
	}
}

func TestProgressBar(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("H(1e16)\r")
	if bar := u.sees(" left"); !regexp.MustCompile(`H \[=* *\] \d+%, \w+( days)? left$`).MatchString(bar) {
		t.Errorf("the bar is %q", bar)
	}
}

func TestTerminalsWithoutEditing(t *testing.T) {
	t.Parallel()
	for _, s := range []setup{{env: []string{"TERM=dumb"}}, {noWidth: true}} {
		u := atPrompt(t, s)
		u.gets("kept := 41", "")
		u.types(running + "for {}\r")
		u.sees("running\n")
		u.types(ctrlC)
		u.reply()
		u.types("abandoned" + ctrlC)
		u.reply()
		u.gets("kept + 1", "42")
		u.types(pasted)
		u.sees("7000\n")
		u.types(ctrlD)
		u.seesExit(0)
	}
}

func TestTerminalModeIsRestored(t *testing.T) {
	t.Parallel()
	mode := func(u *user) *term.State {
		state, err := term.GetState(int(u.keys.Fd()))
		if err != nil {
			t.Fatal(err)
		}
		return state
	}
	u := start(t, setup{args: []string{"-e", running + "for {}"}})
	u.sees("running\n")
	original := mode(u)
	check := func(u *user, when string) {
		if !reflect.DeepEqual(mode(u), original) {
			t.Errorf("%s, the mode is %v, not %v", when, mode(u), original)
		}
	}

	u = atPrompt(t, setup{})
	u.gets("!stty -echo", "")
	u.types(running + "for {}\r")
	u.sees("running\n")
	check(u, "in a cell")
	u.types(ctrlC)
	u.reply()
	u.types(ctrlD)
	u.seesExit(0)
	check(u, "after Ctrl-D")

	u = atPrompt(t, setup{})
	u.types("x")
	u.sees("x")
	u.signals(syscall.SIGTERM)
	u.seesExit(-1)
	check(u, "after SIGTERM")
}
