package session

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
)

const replaySetting = `tab := make([]int, 10); n := 1; type T int
func println(...any) {}
func (T) String() string { n++; panic(0) }
func fill() { for i := range 11 { tab[i] = i * i } }
func slow(k int) int { memo := make([]int, n); for { memo[0] += k } }
func total() (sum int) { for _, v := range tab { sum += v }; return sum }`

// savedAfter runs a cell that may be stopped, saves, and returns what the saving said.
func savedAfter(t *testing.T, cell Cell) (u *typist, said string) {
	u = newTypist(t, t.TempDir())
	u.enter(replaySetting)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		eventually(time.Now().Add(time.Minute), func() bool {
			u.mu.Lock()
			defer u.mu.Unlock()
			return strings.Contains(u.screen.String(), "stop me") || ctx.Err() != nil
		})
		cancel()
	}()
	_, _ = u.Eval(ctx, cell)
	return u, u.enter("", "%save -f work.bez")
}

func TestAReplayRepeatsAFailedCellUpToItsFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	for code, want := range map[string]string{
		"for i := range 11 { tab[i] = i*i }":                         "285",
		"for i := 0; i <= 10; i++ { tab[i] = i*i }; tab[0] = 9; n":   "285",
		"k := 2\nfill() // too far\nfunc g() {}\nk := 3":             "285",
		"tab[0] = 7; func g() int { tab[1]++; return 1/(n-1) }\ng()": "8",
		"for i := range 9 { tab[i] = int(H(3 - i)) }":                "4",
	} {
		u, said := savedAfter(t, Cell{Code: code})
		const warning = "warning: cell 2 changed variables and then failed; the replay repeats it up to that failure"
		if u.expect("total()", want); !strings.HasSuffix(said, warning) {
			t.Errorf("after %q, %%save said %q", code, said)
		}
		for _, path := range []string{"work.bez", u.journal.path} {
			replay := newTypist(t, "")
			replay.expect("%load "+path, warning+".*")
			replay.expect("total()", want)
			replay.expect("%save -f again.bez", "Saved.*"+warning)
		}
	}
}

func TestAReplayWarnsOfChangesThatItLacks(t *testing.T) {
	t.Chdir(t.TempDir())
	const stop = `fmt.Print("stop me"); `
	for cell, warns := range map[Cell]bool{
		{Code: "n++; " + stop + "for {}"}:                      true,
		{Code: "sort.Ints(tab); os.Exit(0)"}:                   true,
		{Code: "func() { p := &n; *p = 2 }(); os.Exit(1)"}:     true,
		{Code: "for n = range 3 {}; os.Exit(1)"}:               true,
		{Code: "go fill(); time.Sleep(time.Hour)"}:             true,
		{Code: "defer fill(); n++"}:                            true,
		{Code: "fmt.Sprint(T(0)); os.Exit(1)"}:                 true,
		{Code: "n++; clear(make([]int, 1<<40))"}:               true,
		{Code: "%timeit n++; " + stop}:                         true,
		{Code: "n = 5", Silent: true}:                          true,
		{Code: "n := 5", Silent: true}:                         true,
		{Code: "total()", Silent: true}:                        true,
		{Code: "n + len(tab)", Silent: true}:                   false,
		{Code: "tab[n+99]"}:                                    false,
		{Code: "fmt.Println(tab[n+99])"}:                       false,
		{Code: "n++; nowhere"}:                                 false,
		{Code: stop + "H(1e16 + n)"}:                           false,
		{Code: stop + "slow(n)"}:                               false,
		{Code: "%timeit " + stop + "for i := range n { i++ }"}: false,
	} {
		u, said := savedAfter(t, cell)
		for _, text := range []string{said, newTypist(t, "").enter("%load work.bez"), newTypist(t, "").enter("%load " + u.journal.path)} {
			if strings.Contains(text, "may have changed variables") != warns || strings.Contains(text, "error") {
				t.Errorf("%q led to %q", cell.Code, text)
			}
		}
	}
}

func TestAReplaySaysThatItReadsInput(t *testing.T) {
	t.Chdir(t.TempDir())
	const warning = "warning: cell 2 read standard input, so the replay waits for that input again"
	u := newTypistWith(t, Options{Stdin: task.NewInput(strings.NewReader("12\n"))})
	u.enter("in := bufio.NewReader(os.Stdin); var n int", "fmt.Fscan(in, &n)", "n++")
	u.expect("%save work.bez", "Saved 3 cells to work.bez.\n"+warning)
	replay := newTypistWith(t, Options{Stdin: task.NewInput(strings.NewReader("20\n"))})
	replay.expect("%load work.bez\nn", warning+"\n21")
}

func TestADeathBetweenCellsLeavesAHint(t *testing.T) {
	for _, c := range []struct {
		cell   string
		closed bool
		want   string
	}{
		{"work := 42", false, "An earlier session ended between cells.*\n%load .*\n1"},
		{"work := 42", true, "1"},
		{"%who", false, "1"},
	} {
		dir := t.TempDir()
		u := newTypist(t, dir)
		u.enter(c.cell)
		path := u.journal.path
		if c.closed {
			u.Close()
		}
		writeTestFile(t, filepath.Join(dir, "journal", "20260101-000000-2147483647-1.bez"), string(readFile(t, path)))
		newTypist(t, dir).expect("1", c.want)
		newTypist(t, dir).expect("1", "1")
	}
}
