//go:build cgo && (linux || darwin) && !race

package cell_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const timedMain = `func main() { start := time.Now(); result := work(); fmt.Println(result, time.Since(start).Seconds()) }`

// BenchmarkIdioms runs each program as a compiled cell and under go build, in
// turns, and reports the ratio of the best times. Use -benchtime=3x.
func BenchmarkIdioms(b *testing.B) {
	idioms, err := txtar.ParseFile("testdata/idioms.txtar")
	if err != nil {
		b.Fatal(err)
	}
	for _, idiom := range idioms.Files {
		b.Run(idiom.Name, func(b *testing.B) {
			source := strings.Replace(string(idiom.Data), "package main", `package main; import ("fmt"; "time")`, 1) + timedMain
			program := build(b, source)
			built, cell := math.Inf(1), math.Inf(1)
			for b.Loop() {
				output, err := exec.Command(program).Output()
				if err != nil {
					b.Fatal(err)
				}
				want, builtTook := parse(b, string(output))
				got, cellTook := parse(b, printed("%%native\n"+source))
				if got != want {
					b.Fatalf("got %d, want %d", got, want)
				}
				built, cell = min(built, builtTook), min(cell, cellTook)
			}
			b.ReportMetric(built*1e9, "ns/op")
			b.ReportMetric(cell/built, "cell/go")
		})
	}
}

func build(b *testing.B, source string) (program string) {
	path := filepath.Join(b.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		b.Fatal(err)
	}
	if output, err := exec.Command("go", "build", "-o", path+".exe", path).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return path + ".exe"
}

func parse(b *testing.B, report string) (result int, seconds float64) {
	if _, err := fmt.Sscan(report, &result, &seconds); err != nil {
		b.Fatalf("%q: %v", report, err)
	}
	return result, seconds
}
