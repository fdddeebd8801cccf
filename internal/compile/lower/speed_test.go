package lower

import (
	"go/token"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/run/jit"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/stdlib"
)

// BenchmarkCompile times the making of executable code from a lowered function of 100
// lines, with its overflow checks. The least time is what a busy machine leaves alone.
func BenchmarkCompile(b *testing.B) {
	text, err := os.ReadFile(filepath.Join("testdata", "hundred_lines.go"))
	if err != nil {
		b.Fatal(err)
	} else if err := jit.Available(); err != nil {
		b.Fatal(err)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command has it, while the heap is small
	runtime := &vm.Runtime{Compiler: &jit.Compiler{Failed: func(reason error) { b.Fatal(reason) }}, Overflow: func(token.Pos, string) {}}
	code, least := lowered(b, stdlib.New(nil), runtime, text)[0], time.Hour
	for b.Loop() {
		start := time.Now()
		runtime.NewCode(code).Compiled()
		least = min(least, time.Since(start))
	}
	b.ReportMetric(float64(least), "least-ns")
}
