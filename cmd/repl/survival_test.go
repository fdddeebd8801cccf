//go:build unix

package main

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// running is a statement that tells the test when to press Ctrl-C.
const running = `fmt.Println("run" + "ning"); `

func TestCtrlCKeepsTheVariables(t *testing.T) {
	t.Parallel()
	for name, code := range map[string]string{
		"empty loop":      `for {}`,
		"counting loop":   `for { spins.Add(1) }`,
		"native call":     `H(1e16)`,
		"sleep":           `time.Sleep(time.Hour)`,
		"blocked channel": `c := make(chan int); go func() { time.Sleep(time.Hour); c <- 1 }(); <-c`,
		"standard input":  `var n int; fmt.Scan(&n)`,
		"buffered input":  `bufio.NewReader(os.Stdin).ReadString('\n')`,
		"recover":         `for { func() { defer func() { recover() }(); for { spins.Add(1) } }() }`,
		"goroutines":      `for range 3 { go func() { for { spins.Add(1) } }() }; time.Sleep(time.Hour)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := atPrompt(t, setup{})
			u.gets("kept := 41; var spins atomic.Int64", "")
			u.types(running + code + "\r")
			u.sees("running\n")
			u.types(ctrlC)
			if got := u.reply(); !strings.HasSuffix(got, "\ninterrupted") {
				t.Errorf("Ctrl-C gave %q", got)
			}
			u.gets("kept + 1", "42") // an interrupted read does not take this line
			u.gets("before := spins.Load(); time.Sleep(50 * time.Millisecond); spins.Load() - before", "0")
		})
	}
}

func TestMistakesKeepTheVariables(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ code, message string }{
		"endless recursion":    {`func f(n int) int { return f(n+1) + 1 }; f(0)`, `stack|recursion`},
		"deep panic":           {`func f(n int) int { if n == 0 { panic("bottom") }; return f(n-1) + 1 }; f(50000)`, `panic: bottom`},
		"panic in a goroutine": {`go func() { panic("aside") }(); time.Sleep(time.Minute)`, `panic: aside`},
		"huge slice":           {`s := make([]int, 1<<40)`, `memory`},
		"huge shift":           {`Int(1) << 1e12`, `bits|too large`},
		"growing heap":         {`var all [][]byte; for { all = append(all, make([]byte, 1<<20)) }`, `memory`},
		"os.Exit":              {`os.Exit(3)`, `os.Exit\(3\) ended the cell`},
		"log.Fatal":            {`log.Fatal("no")`, `os.Exit\(1\) ended the cell`},
		"syntax":               {`x := := 1`, `cell 2:1:6`},
	} {
		if name == "endless recursion" && testing.Short() {
			continue // a million calls deep is slow under the race detector
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var s setup
			if name == "growing heap" {
				s.env = []string{"BEZOUT_MEMORY=200MiB"}
			}
			u := atPrompt(t, s)
			u.gets("kept := 41", "")
			got := u.enters(c.code)
			if !regexp.MustCompile(c.message).MatchString(got) || strings.Count(got, "\n") > 30 || strings.Contains(got, "yaegi") {
				t.Errorf("want a short message with %q, got:\n%s", c.message, got)
			}
			u.gets("kept + 1", "42")
		})
	}
}

func TestDeepRecursion(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.gets("func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }; depth(1e5)", "100000")
}

func TestCtrlCSparesWhatComesAfterIt(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	if err := u.command.Process.Signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	u.reply()
	u.types("abandoned")
	u.sees("abandoned")
	u.types(ctrlC + "6 * 7\r")
	u.sees("\n42\n")
	u.reply()
	u.types("for {}\r" + ctrlC + "7 * 8\r")
	u.sees("interrupted\n")
	u.sees("\n56\n")
}

func TestCtrlCDropsTheRestOfAPaste(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("var x = func() int { " + running + "for {} }()\rfunc f() {\r}\r1000 + 1\r")
	u.sees("running\n")
	u.types(ctrlC)
	u.reply()
	u.gets("6 * 7", "42")
}

func TestCtrlCStopsAShellCommand(t *testing.T) {
	t.Parallel()
	u := atPrompt(t, setup{})
	u.types("!echo run''ning; sleep 1000\r")
	u.sees("running\n")
	u.types(ctrlC)
	u.sees("interrupted")
	u.reply()
	u.gets("6 * 7", "42")
}

func TestWorkIsReplayedAfterTheProcessDies(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	u := atPrompt(t, setup{state: state})
	u.gets("kept := 40", "")
	u.enters("nowhere")
	u.gets("kept++", "")
	u.types(running + "for {}\r")
	u.sees("running\n")
	if err := u.command.Process.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	u.seesExit(-1)

	u = start(t, setup{state: state})
	u.sees("To replay its work:\n")
	u.gets(u.reply(), "")
	u.gets("kept + 1", "42")

	if banner := start(t, setup{state: state}).reply(); strings.Contains(banner, "replay") {
		t.Errorf("told twice:\n%s", banner)
	}
}

func TestCtrlCEndsOtherModesWith130(t *testing.T) {
	t.Parallel()
	u := start(t, setup{args: []string{"-e", running + "for {}"}})
	u.sees("running\n")
	u.types(ctrlC)
	u.seesExit(130)

	u = start(t, setup{args: []string{"judge"}})
	u.types("34 12\r")
	u.sees("Stan wins")
	u.types(ctrlC)
	u.seesExit(130)
}

func TestTheMemoryLimitFollowsUlimit(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("only Linux enforces ulimit -v, under which the race detector cannot start")
	}
	t.Parallel()
	for _, limit := range []string{"-v 3000000", "-d 1000000"} {
		command := exec.Command("sh", "-c", "ulimit "+limit+"; exec repl")
		command.Stdin = strings.NewReader("kept := 41\nbig := make([]byte, 3<<30)\n" +
			"var all []byte; for chunk := make([]byte, 1<<20); ; { all = append(all, chunk...) }\nkept + 1\n")
		out, _ := command.CombinedOutput()
		if strings.Count(string(out), "out of memory") != 2 || !strings.HasSuffix(string(out), "\n42\n") {
			t.Errorf("under ulimit %s:\n%.600s", limit, out)
		}
	}
}
