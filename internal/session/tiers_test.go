package session

import (
	"context"
	"errors"
	"fmt"
	"runtime"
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
	goroutines := runtime.NumGoroutine()
	u := newTypistWith(t, Options{Tier: engine.AtOnce, MemoryLimit: 1<<30 - 1})
	u.expect(`
		var lock sync.Mutex
		var deferred int
		func roomy(n int) int {
			var a [120]int
			a[n%120] = n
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
	unwound := func() bool { return runtime.NumGoroutine() <= goroutines }
	if eventually(time.Now().Add(2*time.Minute), unwound); !unwound() {
		t.Error("a stack is still being unwound")
	}
}

func TestGoexitMakesEachDeferredCallOnce(t *testing.T) {
	inEachTier(t, func(t *testing.T, tier engine.Tier) {
		newTypistWith(t, Options{Tier: tier}).expect(`var sum int
			func add(n int) { sum += n }
			func again() { defer add(1e6); runtime.Goexit() }
			func plain(n int) { defer add(n); guarded(n - 1) }
			func guarded(n int) {
				defer func() { recover(); add(n); if n%100 == 0 { again() } }()
				if n == 0 { runtime.Goexit() }
				plain(n - 1)
			}
			done := make(chan int)
			go func() { defer close(done); guarded(1000) }()
			<-done; sum`, "11500500")
	})
}

func TestOverflowCanBeAnErrorOrUnchecked(t *testing.T) {
	const wraps = "func sum() (s int) { defer func() { recover() }(); for i := range 3000 { s += i << 42 }; return s }"
	inEachTier(t, func(t *testing.T, tier engine.Tier) {
		for mode, want := range map[string]string{
			"error": `error: cell 1:1:76: integer overflow: 9218868437227405312 \+ 9007199254740992 does not fit in int\n.*use uint64\n.*`,
			"off":   "1337868156491792384",
		} {
			t.Setenv("BEZOUT_OVERFLOW", mode)
			u := newTypistWith(t, Options{Tier: tier})
			u.enter(wraps)
			u.expect("sum()", want)
			u.expect("sum()", want)
		}
	})
}

func TestAnUnknownSettingIsReported(t *testing.T) {
	t.Setenv("BEZOUT_OVERFLOW", "loud")
	newTypist(t, "").expect("1", `warning: BEZOUT_OVERFLOW is "loud", which is none of \["warn" "error" "off"\]; taking it for "warn"\n1`)
}

func TestRedefinitionReachesARunningGoroutine(t *testing.T) {
	inEachTier(t, func(t *testing.T, tier engine.Tier) {
		u := newTypistWith(t, Options{Tier: tier})
		u.enter(`var turns, seen atomic.Int64
			type unit struct{}
			func small() int64 { return 1 }
			func (unit) method() int64 { return 10 }
			func recursive(n int) int64 { if n == 0 { return 100 }; return recursive(n-1) }
			func valued() int64 { return 1000 }
			func await(want int64) { for from := turns.Load(); turns.Load() < from+3000 || seen.Load() != want; { runtime.Gosched() } }
			var boxed interface{ method() int64 } = unit{}
			go func(f func() int64) { for { seen.Store(small() + boxed.method() + recursive(2) + f()); turns.Add(1) } }(valued)`)
		u.expect("await(1111)", "")
		u.expect("func small() int64 { return 2 }; await(1112)", "")
		u.expect("func (unit) method() int64 { return 20 }; await(1122)", "")
		u.expect("func recursive(n int) int64 { return 200 }; await(1222)", "")
		u.expect("func valued() int64 { return 2000 }; await(2222)", "")
	})
}

func TestATypeThatGainsAMethod(t *testing.T) {
	inEachTier(t, func(t *testing.T, tier engine.Tier) {
		u := newTypistWith(t, Options{Tier: tier})
		u.enter(`type P struct{ x int }
			func counter() func(any) int { m := map[any]int{}; return func(k any) int { m[k]++; return m[k] } }
			func boxer() func() any { return func() any { return P{1} } }
			var count func(any) int; var box func() any
			for range 2000 { count, box = counter(), boxer(); count(box()) }`)
		u.expect(`func (p P) String() string { return "P" }`, "")
		u.expect("_, is := box().(P); fmt.Println(count(P{1}), count(box()), box(), is)", "2 3 P true")
		u.enter("go func(held any) { select {} }(P{1})")
		u.expect("func (p P) Other() {}", "warning: a type has gained a method while goroutines are running.*")
	})
}

func TestAnInterruptLeavesNoDeferredMutexLocked(t *testing.T) {
	inEachTier(t, func(t *testing.T, tier engine.Tier) {
		u := newTypistWith(t, Options{Tier: tier})
		u.enter("var lock sync.Mutex; var n int; func bump() { lock.Lock(); defer lock.Unlock(); n++ }")
		for range 10 {
			ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
			if _, err := u.Eval(ctx, Cell{Code: "for { bump() }"}); !errors.Is(err, ErrInterrupted) {
				t.Fatal(err)
			}
			cancel()
			u.expect("lock.Lock(); lock.Unlock()", "")
		}
	})
}

func TestRecursionGoesDeepInBothTiers(t *testing.T) {
	const depth = "var depth func(n int) int; depth = func(n int) int { if n == 0 { return 0 }; return 1 + depth(n-1) }; "
	newTypistWith(t, Options{Tier: engine.WhenHot, MemoryLimit: 4 << 30}).expect(depth+"depth(5e6)", "5000000")
	newTypistWith(t, Options{Tier: engine.Never, MemoryLimit: 4 << 30}).expect(depth+"depth(11e5)", "1100000")
}

func TestAWildPointerEndsOnlyTheCell(t *testing.T) {
	const wild, message = "*(*int)(unsafe.Add(nil, 1<<44))", "panic: runtime error: invalid memory address or nil pointer dereference"
	newTypistWith(t, Options{Tier: engine.Never}).expect(wild, "error: cell 1:1:1: "+message+".*")
	u := newTypistWith(t, Options{Tier: engine.AtOnce})
	u.enter(`func read(p *int) int { for range 3 { *p++ }; return *p }
		func late(p *int, n int) int { if n == 0 { runtime.GC(); return 0 }; k := late(new(n), n-1); return k + *p }
		var f = read`)
	for _, call := range []string{"f(%s)", "late(%s, 300)"} {
		code := fmt.Sprintf(call, "(*int)(unsafe.Add(nil, 1<<44))")
		u.expect(code, "error: .*"+message+".*")
		u.expect("func() { defer func() { runtime.GC(); fmt.Print(recover() != nil) }(); "+code+" }()", "true")
	}
	u.expect("f(new(1))", "4")
}
