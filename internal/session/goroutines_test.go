package session

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/internal/run/task"
)

func TestARaceOnAMapEndsOnlyTheCell(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	u := newTypist(t, "")
	for _, use := range []string{"m[1] = 1", "_ = m[1]", "_, _ = m[1]", "delete(m, 1)", "clear(m)", "for range m {}", "for range maps.Keys(m) {}"} {
		u.expect("m := map[int]int{}", "")
		_, err := u.Eval(context.Background(), Cell{Code: "go func() { for { " + use + " } }(); for i := 0; ; i++ { m[i%64] = i }"})
		if failure, ok := errors.AsType[*Error](err); !ok || failure.Message != task.ErrMapRace.Error() {
			t.Errorf("%s ended with %v", use, err)
		}
		u.expect("m[-1] = 5; m[-1]", "5")
	}
}

func TestMapsThatAreSharedRightlyAreLeftAlone(t *testing.T) {
	u := newTypist(t, "")
	// There are more maps than claims, so some that are in use at once share one.
	u.expect(`table := map[int]int{1: 1}; counts := map[int]int{}; var mu sync.Mutex; var wg sync.WaitGroup
		for range 2000 {
			wg.Go(func() {
				var none map[int]int
				own := map[int]int{}
				for range 50 { own[0] += table[1] + none[1] }
				mu.Lock(); counts[0] += own[0]; mu.Unlock()
			})
		}
		wg.Wait(); counts[0]`, "100000")
	u.expect("go func() { for { counts[0] = 100000 } }()", "")
	for range 20 {
		u.expect(`fmt.Printf("%v ", counts); counts`, `map\[0:100000] map\[0:100000]`)
	}
}

func TestADeadlockAtThePromptWaitsForAnInterrupt(t *testing.T) {
	var warnings capture
	s := New(Options{Stderr: &warnings, Attended: true})
	defer s.Close()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		eventually(time.Now().Add(time.Minute), func() bool { return warnings.String() != "" })
		cancel()
	}()
	if _, err := s.Eval(ctx, Cell{Code: "select {}"}); !errors.Is(err, ErrInterrupted) {
		t.Errorf("ended with %v", err)
	}
	if !strings.HasPrefix(warnings.String(), "cell 1:1:1: all goroutines are asleep") {
		t.Errorf("warned %q", warnings.String())
	}
}

func TestALibraryCallThatCannotBeStoppedIsLeftToFinish(t *testing.T) {
	defer func(usual time.Duration) { engine.Patience = usual }(engine.Patience)
	engine.Patience = time.Millisecond
	var warnings capture
	s := New(Options{Stderr: &warnings})
	defer s.Close()
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		eventually(time.Now().Add(time.Minute), func() bool {
			dump := make([]byte, 1<<20)
			return strings.Contains(string(dump[:runtime.Stack(dump, true)]), "io.(*pipe).read")
		})
		cancel()
	}()
	outcome(s.Eval(ctx, Cell{Code: "r, w := io.Pipe(); wentOn := false"}))
	got := outcome(s.Eval(ctx, Cell{Code: "r.Read(nil); wentOn = true"}))
	if got != "interrupted\n" || !strings.Contains(warnings.String(), "will finish in the background") {
		t.Errorf("ended with %q, after %q", got, warnings.String())
	}
	if got := outcome(s.Eval(context.Background(), Cell{Code: "w.Close(); time.Sleep(50 * time.Millisecond); wentOn"})); got != "false\n" {
		t.Errorf("wentOn is %s", got)
	}
}

func TestGoroutinesAndBuffersCannotFillTheMemory(t *testing.T) {
	runtime.GC()
	s := New(Options{MemoryLimit: task.HeapBytes() + task.StackBytes() + 64<<20})
	defer s.Close()
	for _, code := range []string{
		"func fork() { go fork(); go fork(); select {} }; fork()",
		`func() { var b strings.Builder; for b.WriteString("x"); ; { b.WriteString(b.String()) } }()`,
	} {
		if _, err := s.Eval(context.Background(), Cell{Code: code}); err == nil || !strings.Contains(err.Error(), "out of memory") {
			t.Errorf("%s ended with %v", code, err)
		}
	}
}

func TestOnlyTheCellThatFillsTheMemoryIsStopped(t *testing.T) {
	const fill = "var all [][]byte; for { all = append(all, make([]byte, 1<<18)); kept.Store(all); turns.Add(1); time.Sleep(100 * time.Microsecond) }"
	limited := func() *typist {
		runtime.GC()
		u := newTypistWith(t, Options{MemoryLimit: task.HeapBytes() + task.StackBytes() + 48<<20})
		u.enter("var kept atomic.Value; var turns atomic.Int64; start := make(chan int)")
		return u
	}
	u := limited()
	u.enter("go func() { <-start; " + fill + " }()")
	u.expect("close(start); for n := int64(0); n == 0 || n != turns.Load(); { n = turns.Load(); time.Sleep(500 * time.Millisecond) }; 42",
		"A goroutine of an earlier cell .*out of memory.*\n42")
	u.enter("kept.Store([][]byte{})")

	for _, filler := range []string{fill, "var all [][]byte; for { all = append(all, make([]byte, 12<<20)); time.Sleep(100 * time.Millisecond) }"} {
		u = limited()
		u.enter("go func() { for { turns.Add(1); time.Sleep(time.Millisecond) } }()")
		u.expect(filler, "error: out of memory[^\n]*")
		u.expect("for n := turns.Load(); n == turns.Load(); { time.Sleep(time.Millisecond) }", "")
		u.Close()
	}
}

// eventually waits for a condition, up to a deadline.
func eventually(deadline time.Time, holds func() bool) {
	for !holds() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
}
