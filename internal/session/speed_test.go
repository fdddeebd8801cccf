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

// BenchmarkCell times cells after 5,000 others, which leave a chain of 1,000
// functions, 500 types and 3,500 variables, and gives the ratio to the same cell
// in a short session.
func BenchmarkCell(b *testing.B) {
	start := func(rounds int) *Session {
		s := New(Options{StateDir: b.TempDir()})
		b.Cleanup(s.Close)
		mustEval(b, s, "x := 1; func f0(n int) int { return n + x }; func g() int { return x }")
		for i := range rounds {
			mustEval(b, s, "func f%d(n int) int { if n < 0 { return 0 }; return f%d(n-1) + 1 }", 2*i+1, 2*i)
			mustEval(b, s, "func f%d(n int) int { return f%d(n) }", 2*i+2, 2*i+1)
			mustEval(b, s, "type T%d struct{ n int }; func (t T%[1]d) get() int { return t.n }", i)
			for k := range 7 {
				mustEval(b, s, "v%d := T%d{f0(%[1]d)}", 7*i+k, i)
			}
		}
		return s
	}
	short, long := start(1), start(500)
	for _, code := range []string{"x + 1", "x := 2", "f1(5)", "func g() int { return -x }"} {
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
			b.ReportMetric(float64(baseline)/float64(b.N), "short-ns/op")
			b.ReportMetric(float64(b.Elapsed())/float64(baseline), "long/short")
		})
	}
}
