package session

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/engine"
)

// BenchmarkInterrupt reports the mean and the longest time from Ctrl-C to the end of a compiled
// loop. A loop that did not end would show as 150 ms, when the engine stops waiting. Use -benchtime=20x.
func BenchmarkInterrupt(b *testing.B) {
	for _, loop := range []struct{ name, code string }{
		{"plain", "for x := uint64(1); x != 0; { x = x*x | 1 }"},
		{"allocating", "kept := make([][]int, 1<<20); for i := 0; ; i++ { kept[i%len(kept)] = make([]int, 8) }"},
		{"map", "seen := map[int]int{}; for i := 0; ; i++ { seen[i%(1<<22)]++ }"},
	} {
		b.Run(loop.name, func(b *testing.B) {
			s := New(Options{Stdout: io.Discard, Stderr: io.Discard, Tier: engine.WhenHot})
			b.Cleanup(s.Close)
			var total, longest time.Duration
			for b.Loop() {
				pressed := time.Now().Add(300 * time.Millisecond)
				ctx, cancel := context.WithDeadline(b.Context(), pressed)
				_, err := s.Eval(ctx, Cell{Code: "func() { " + loop.code + " }()"})
				took := time.Since(pressed)
				if cancel(); !errors.Is(err, ErrInterrupted) {
					b.Fatalf("the loop ended with %v", err)
				}
				total, longest = total+took, max(longest, took)
			}
			b.ReportMetric(float64(total)/float64(b.N), "ns/op")
			b.ReportMetric(longest.Seconds()*1000, "longest-ms")
		})
	}
}
