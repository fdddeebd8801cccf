package stdlib_test

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/session"
)

// cellIsRunning reports whether any goroutine is still one of a task's.
func cellIsRunning() bool {
	stacks := make([]byte, 1<<20)
	return bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte("task.(*Task).Call"))
}

// checkInterrupt interrupts a cell, which must leave nothing running.
func checkInterrupt(t *testing.T, c *console, code string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer time.AfterFunc(100*time.Millisecond, cancel).Stop()
	if got := c.run(ctx, code+`; fmt.Println("went on")`); !strings.HasSuffix(got, session.ErrInterrupted.Error()) || strings.Contains(got, "went on") {
		t.Errorf("got %q", got)
	}
	for deadline := time.Now().Add(10 * time.Second); cellIsRunning(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the cell is still running")
		}
	}
}

func TestInterruptEndsWhatBlocks(t *testing.T) {
	for _, code := range []string{
		"time.Sleep(time.Hour)",
		"var wg sync.WaitGroup; wg.Add(1); wg.Wait()",
		"var wg sync.WaitGroup; wg.Go(func() { time.Sleep(time.Hour) }); wg.Wait()",
		"var m sync.Mutex; m.Lock(); m.Lock()",
		"var m sync.RWMutex; m.RLock(); m.Lock()",
		"var m sync.RWMutex; m.Lock(); m.RLock()",
		"var m struct{ sync.Mutex }; m.Lock(); m.Lock()",
		"c := sync.NewCond(new(sync.Mutex)); c.L.Lock(); c.Wait()",
		"var n int; fmt.Scan(&n)",
		"bufio.NewScanner(os.Stdin).Scan()",
		"os.Stdin.Read(make([]byte, 1))",
		"time.AfterFunc(0, func() { for {} }); time.Sleep(time.Hour)",
		"next, _ := iter.Pull(func(func(int) bool) { for {} }); next()",
		"testing.Benchmark(func(*testing.B) { for {} })",
		"new(big.Int).Exp(big.NewInt(3), big.NewInt(5e8), nil)",
		"new(big.Int).MulRange(1, 1e7)",
		"x := Int(1)<<16e6 - 1; for { _ = x.String() }",
	} {
		t.Run(code, func(t *testing.T) {
			input, w := io.Pipe()
			defer func() { _ = w.Close() }()
			c := newConsole(t, session.Options{Stdin: task.NewInput(input)})
			c.run(t.Context(), "kept := 7")
			checkInterrupt(t, c, code)
			if got := c.run(t.Context(), "kept"); got != "7" {
				t.Errorf("afterwards: %q", got)
			}
		})
	}
}

func TestInterruptEndsAnEarlierCellsSequence(t *testing.T) {
	c := newConsole(t, session.Options{})
	c.run(t.Context(), "next, stop := iter.Pull(func(func(int) bool) { for {} })")
	checkInterrupt(t, c, "next()")
	if got := c.run(t.Context(), "stop(); next()"); !strings.Contains(got, "pull it again") {
		t.Errorf("afterwards: %q", got)
	}
}

func TestSessionsShareNothing(t *testing.T) {
	a, b := newConsole(t, session.Options{Args: []string{"a"}}), newConsole(t, session.Options{Args: []string{"b"}})
	a.run(t.Context(), `os.Args[0] = "changed"; flag.Int("n", 1, ""); log.SetPrefix("a"); os.Stdout = nil`)
	if got := b.run(t.Context(), `fmt.Println(os.Args, flag.Lookup("n") == nil, log.Prefix() == "")`); got != "[b] true true\n" {
		t.Errorf("got %q", got)
	}
}
