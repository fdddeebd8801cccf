package jit

import (
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// These benchmarks time whole processes, in turns, and report each one's least CPU time (user and
// system) as a ratio to that of the same program under go build, which is ns/op. Use -benchtime=5x.

var interpreted = flag.Bool("interpreted", false, "make the benchmarks also time BEZOUT_JIT=off, which takes minutes")

// BenchmarkPrograms needs pypy3.
func BenchmarkPrograms(b *testing.B) {
	repl, names := build(b, "../../../cmd/repl"), []string{"collatz", "digits", "dp", "gcd", "memo", "queens", "sieve", "sorting"}
	var all []map[string]float64
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			path := filepath.Join("testdata", "speed", name)
			all = append(all, race(b, append(waysToRun(b, repl, path+".go"), way{name: "pypy", command: []string{"pypy3", path + ".py"}})))
		})
	}
	if len(all) < len(names) {
		return
	}
	b.Run("geomean", func(b *testing.B) {
		for unit := range all[0] {
			logs := 0.0
			for _, metrics := range all {
				logs += math.Log(metrics[unit])
			}
			b.ReportMetric(math.Exp(logs/float64(len(all))), unit)
		}
	})
}

func BenchmarkIdioms(b *testing.B) {
	repl := build(b, "../../../cmd/repl")
	idioms, err := txtar.ParseFile(filepath.Join("testdata", "idioms.txtar"))
	if err != nil {
		b.Fatal(err)
	}
	for _, idiom := range idioms.Files {
		b.Run(idiom.Name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "main.go")
			text := strings.Replace(string(idiom.Data), "package main", `package main; import "fmt"`, 1) + "func main() { fmt.Println(work()) }\n"
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				b.Fatal(err)
			}
			race(b, waysToRun(b, repl, path))
		})
	}
}

// A way is one command that runs a program, with what it adds to the environment.
type way struct {
	name         string
	command, env []string
}

// waysToRun returns the baseline first.
func waysToRun(b *testing.B, repl, program string) []way {
	tier := func(name, setting string) way {
		return way{name, []string{repl, "run", program}, []string{"BEZOUT_JIT=" + setting, "BEZOUT_OVERFLOW=warn", "PATH=" + b.TempDir()}}
	}
	ways := []way{{name: "go", command: []string{build(b, program)}}, tier("repl", "on")}
	if *interpreted {
		ways = append(ways, tier("interpreted", "off"))
	}
	return ways
}

func build(b *testing.B, source string) (executable string) {
	executable = filepath.Join(b.TempDir(), "built.exe")
	way{command: []string{"go", "build", "-o", executable, source}}.run(b)
	return executable
}

// run leaves out standard error, where an idiom that overflows gets its warning.
func (w way) run(b *testing.B) (output string, cpu time.Duration) {
	var complaints strings.Builder
	command := exec.CommandContext(b.Context(), w.command[0], w.command[1:]...)
	command.Env, command.Stderr = append(os.Environ(), w.env...), &complaints
	printed, err := command.Output()
	if err != nil {
		b.Fatalf("%v: %v\n%s", command, err, &complaints)
	}
	return string(printed), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// race reports its metrics, and returns them by unit.
func race(b *testing.B, ways []way) map[string]float64 {
	outputs, best := make([]string, len(ways)), make([]time.Duration, len(ways))
	for b.Loop() {
		for i, w := range ways {
			var cpu time.Duration
			if outputs[i], cpu = w.run(b); outputs[i] != outputs[0] {
				b.Fatalf("%s prints %q, want %q", w.name, outputs[i], outputs[0])
			}
			if best[i] == 0 || cpu < best[i] {
				best[i] = cpu
			}
		}
	}
	metrics := map[string]float64{"ns/op": float64(best[0])}
	for i, w := range ways[1:] {
		metrics[w.name+"/go"] = float64(best[i+1]) / float64(best[0])
	}
	for unit, n := range metrics {
		b.ReportMetric(n, unit)
	}
	return metrics
}
