package session

import (
	"context"
	"fmt"
	"testing"
	"time"
)

func mustEval(tb testing.TB, s *Session, format string, args ...any) {
	tb.Helper()
	if _, err := s.Eval(context.Background(), Cell{Code: fmt.Sprintf(format, args...)}); err != nil {
		tb.Fatal(err)
	}
}

// BenchmarkCell times cells after 1,000 others, which leave a chain of 300
// functions, and gives the ratio to the same cell in a short session.
func BenchmarkCell(b *testing.B) {
	start := func(functions, variables int) *Session {
		s := New(Options{})
		b.Cleanup(s.Close)
		mustEval(b, s, "x := 1; func f0(n int) int { return n + x }")
		for i := 1; i < functions; i++ {
			mustEval(b, s, "func f%d(n int) int { if n < 0 { return 0 }; return f%d(n-1) + 1 }", i, i-1)
		}
		for i := range variables {
			mustEval(b, s, "v%d := f0(%[1]d)", i)
		}
		return s
	}
	short, long := start(2, 0), start(300, 700)
	for _, code := range []string{"x + 1", "x := 2", "f1(5)", "func f0(n int) int { return n - x }"} {
		b.Run(code, func(b *testing.B) {
			var baseline time.Duration
			for b.Loop() {
				mustEval(b, long, "%s", code)
				b.StopTimer()
				began := time.Now()
				mustEval(b, short, "%s", code)
				baseline += time.Since(began)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(baseline), "long/short")
		})
	}
}

// BenchmarkNativeCell times a cell that has never been compiled, and then the
// same again.
func BenchmarkNativeCell(b *testing.B) {
	var again time.Duration
	for b.Loop() {
		const code = "%%%%native\nfunc f(n int) int { if n < 2 { return %d }; return f(n-1) + f(n-2) }"
		s, unique := New(Options{}), time.Now().UnixNano()
		mustEval(b, s, code, unique)
		b.StopTimer()
		began := time.Now()
		mustEval(b, s, code, unique)
		again += time.Since(began)
		s.Close()
		b.StartTimer()
	}
	b.ReportMetric(again.Seconds()*1000/float64(b.N), "ms/unchanged")
}
