//go:build cgo && (linux || darwin)

package session

import (
	"context"
	"errors"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestNativeTranscript(t *testing.T) { checkTranscript(t, "testdata/native.txt") }

func TestProgramsPrintTheSameNatively(t *testing.T) {
	pattern := "testdata/programs/*.go"
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		pattern = "testdata/programs/own_*.go" // each link takes seconds under the race detector
	}
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			var output capture
			s := New(Options{Stdout: &output, Stderr: &output})
			defer s.Close()
			if _, err := s.Eval(context.Background(), Cell{Code: "%%native\n" + string(readFile(t, path))}); err != nil {
				t.Error(err)
			}
			if diff := cmp.Diff(string(readFile(t, strings.TrimSuffix(path, ".go")+".out")), output.String()); diff != "" {
				t.Errorf("-compiler +ours:\n%s", diff)
			}
		})
	}
}

func TestNativeCodeStopsOnAnInterrupt(t *testing.T) {
	u := newTypist(t, "")
	u.expect(`%%native
		var turns atomic.Int64
		func loop() { for { turns.Add(1) } }
		func spin() { turns.Add(1); for {} }
		func branch(n int) int { if n == 0 { turns.Add(1); return 1 }; return branch(n-1) + branch(n-1) }
		func stubborn() { defer func() { recover(); loop() }(); loop() }
		func wait() { turns.Add(1); <-make(chan int) }`, "")
	for _, code := range []string{"loop()", "spin()", "branch(99)", "stubborn()", "wait()", "go loop(); select {}"} {
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		if _, err := u.Eval(ctx, Cell{Code: code}); !errors.Is(err, ErrInterrupted) {
			t.Errorf("%s ended with %v", code, err)
		}
		cancel()
		u.enter("time.Sleep(200 * time.Millisecond)")
		u.expect("before := turns.Load(); time.Sleep(20 * time.Millisecond); turns.Load() - before", "0")
	}
}

func TestEveryKindOfEndlessRecursionIsStoppedInNativeCode(t *testing.T) {
	u := newTypist(t, "")
	u.expect(`%%native
		var lock sync.Mutex
		var deferred int
		func roomy(n int) int {
			var a [7000]int
			s, p, m := make([]int, 7000), &a, map[int][16]int{n: {}}
			p[n%7000], s[n%7000] = n, n
			return roomy(n+1) + p[n%9] + s[n%9] + len(m)
		}
		func locked() { lock.Lock(); defer lock.Unlock(); roomy(0) }
		func closure() { var f func(); f = func() { defer func() { deferred++ }(); f() }; f() }
		func inDefer() { defer inDefer() }
		func library() { sort.Slice([]int{2, 1}, func(i, j int) bool { library(); return true }) }
		type ring struct{ next interface{ follow() } }
		func (r *ring) follow() { r.next.follow() }
		func method() { r := new(ring); r.next = r; r.follow() }`, "")
	for _, code := range []string{"locked()", "closure()", "inDefer()", "library()", "method()"} {
		if got := u.enter(code); !strings.Contains(got, "stack overflow") {
			t.Errorf("%s ended with %q", code, got)
		}
	}
	u.expect("lock.Lock(); deferred", "0")
}

func TestASlowCellIsToldOfNativeOnce(t *testing.T) {
	t.Parallel()
	var warnings capture
	s := New(Options{Stderr: &warnings, SuggestNative: true})
	defer s.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	go func() {
		eventually(time.Now().Add(time.Minute), func() bool { return warnings.String() != "" })
		cancel()
	}()
	if _, err := s.Eval(ctx, Cell{Code: "for {}"}); !errors.Is(err, ErrInterrupted) {
		t.Fatal(err)
	}
	mustEval(t, s, "for start := time.Now(); time.Since(start) < %d; {}", 4*time.Second)
	if n := strings.Count(warnings.String(), "%%native"); n != 1 {
		t.Errorf("suggested %d times: %s", n, warnings.String())
	}
}

func TestWithoutGoANativeCellIsInterpreted(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	got := newTypist(t, "").enter("%%native\nfunc neverBuilt() int { return 918273 }\nneverBuilt()")
	if lines := strings.Split(got, "\n"); len(lines) != 2 || !strings.Contains(lines[0], "no go command on PATH; install go1.") || lines[1] != "918273" {
		t.Errorf("got %q", got)
	}
}
