package vm_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/traefik/yaegi/interp"

	"github.com/bezout-lab/bezout/internal/session"
)

// Each workload has func work(scale int) int, whose cost and result are
// proportional to scale. Compiled code gets a larger one, to be measurable.
const compiledScale = 50

// A contender runs a workload once, and returns its result and time for a scale of 1.
type contender func() (result int, took time.Duration)

const timedInGo = `start := time.Now(); result := work(%d); fmt.Println(result, time.Since(start).Nanoseconds())`

// BenchmarkWorkloads runs each workload in every way, in turns, and reports
// ratios of the best times. It needs python3. Use -benchtime=5x.
func BenchmarkWorkloads(b *testing.B) {
	repl := filepath.Join(b.TempDir(), "repl.exe")
	output(b, "go", "build", "-o", repl, "../../../cmd/repl")
	for _, name := range []string{"recursion", "sieve", "memo", "modular"} {
		b.Run(name, func(b *testing.B) {
			source := read(b, name+".go")
			program := filepath.Join(b.TempDir(), "main.go")
			text := strings.Replace(source, "package main", `package main; import ("fmt"; "time")`, 1) + "func main() {" + fmt.Sprintf(timedInGo, compiledScale) + "}"
			if err := os.WriteFile(program, []byte(text), 0o600); err != nil {
				b.Fatal(err)
			}
			output(b, "go", "build", "-o", program+".exe", program)
			python := read(b, name+".py") + "import time; start = time.perf_counter_ns(); print(work(1), time.perf_counter_ns() - start)"
			best := race(b, map[string]contender{
				"go":          process(b, compiledScale, program+".exe"),
				"script":      process(b, compiledScale, repl, "run", "--native", program),
				"cell":        cell(b, "%%native\n"+source, compiledScale),
				"interpreted": cell(b, source, 1),
				"yaegi":       plainYaegi(b, source),
				"python":      process(b, 1, "python3", "-c", python),
			})
			b.ReportMetric(best["go"], "ns/op")
			for _, name := range []string{"script", "cell", "interpreted", "python"} {
				b.ReportMetric(best[name]/best["go"], name+"/go")
			}
			b.ReportMetric(best["interpreted"]/best["yaegi"], "interpreted/yaegi")
		})
	}
}

func race(b *testing.B, contenders map[string]contender) (best map[string]float64) {
	best = map[string]float64{}
	want, _ := contenders["go"]()
	for b.Loop() {
		for name, run := range contenders {
			got, took := run()
			if got != want {
				b.Fatalf("%s gives %d, want %d", name, got, want)
			}
			if best[name] == 0 || float64(took) < best[name] {
				best[name] = float64(took)
			}
		}
	}
	return best
}

func read(b *testing.B, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", "speed", name))
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}

func output(b *testing.B, command string, args ...string) string {
	text, err := exec.Command(command, args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", command, err, text)
	}
	return string(text)
}

func parse(b *testing.B, report string, scale int) (result int, took time.Duration) {
	if _, err := fmt.Sscan(report, &result, &took); err != nil {
		b.Fatalf("%q: %v", report, err)
	}
	return result / scale, took / time.Duration(scale)
}

func process(b *testing.B, scale int, command string, args ...string) contender {
	return func() (int, time.Duration) { return parse(b, output(b, command, args...), scale) }
}

func cell(b *testing.B, source string, scale int) contender {
	var printed strings.Builder
	s := session.New(session.Options{Stdout: &printed, Stderr: &printed})
	b.Cleanup(s.Close)
	eval := func(code string) {
		if _, err := s.Eval(context.Background(), session.Cell{Code: code, Silent: true}); err != nil {
			b.Fatal(err)
		}
	}
	eval(source)
	return func() (int, time.Duration) {
		defer printed.Reset()
		eval(fmt.Sprintf(timedInGo, scale))
		return parse(b, printed.String(), scale)
	}
}

func plainYaegi(b *testing.B, source string) contender {
	yaegi := interp.New(interp.Options{})
	if _, err := yaegi.Eval(source); err != nil {
		b.Fatal(err)
	}
	work, err := yaegi.Eval("work")
	if err != nil {
		b.Fatal(err)
	}
	return func() (int, time.Duration) {
		start := time.Now()
		return work.Interface().(func(int) int)(1), time.Since(start)
	}
}
