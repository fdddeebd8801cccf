package session

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/engine"
)

// inEachTier runs a test with code compiled when it is hot, never, at once, and after one turn of a loop.
func inEachTier(t *testing.T, test func(t *testing.T, tier engine.Tier)) {
	for _, tier := range []engine.Tier{engine.WhenHot, engine.Never, engine.AtOnce, engine.AfterOneTurn} {
		t.Run(string(tier), func(t *testing.T) { test(t, tier) })
	}
}

func TestCompiledCodeStopsOnAnInterrupt(t *testing.T) {
	u := newTypistWith(t, Options{Tier: engine.AtOnce})
	u.expect(`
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

func TestEveryKindOfEndlessRecursionIsStoppedInCompiledCode(t *testing.T) {
	u := newTypistWith(t, Options{Tier: engine.AtOnce})
	u.expect(`
		var lock sync.Mutex
		var deferred int
		func roomy(n int) int {
			var a [1000]int
			a[n%1000] = n
			return roomy(n+1) + a[n%9]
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
