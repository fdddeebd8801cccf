package main

import (
	"os/exec"
	"testing"
	"time"
)

// The tests run inside this module, whose go.mod requires these.
func TestRealModulesAreImportedFromTheCache(t *testing.T) {
	t.Parallel()
	got, err := exec.Command("repl", "-e", `import ("golang.org/x/mod/semver"; "github.com/spf13/pflag"; "github.com/google/go-cmp/cmp")
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		sizes := flags.IntSliceP("sizes", "s", nil, "")
		flags.Parse([]string{"-s", "3,4"})
		fmt.Println(semver.Compare("v1.10.0", "v1.9.0"), *sizes, cmp.Equal(*sizes, []int{3, 4}))`).CombinedOutput()
	if string(got) != "1 [3 4] true\n" {
		t.Errorf("got %s, %v", got, err)
	}
}

// BenchmarkGonum times a whole process that imports gonum's mat. It downloads that first.
func BenchmarkGonum(b *testing.B) {
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	b.Chdir(b.TempDir())
	if out, err := exec.Command("repl", "-e", "%get gonum.org/v1/gonum/mat@v0.17.0").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	var cpu time.Duration
	for b.Loop() {
		command := exec.Command("repl", "-e", `import "gonum.org/v1/gonum/mat"; math.Round(mat.Det(mat.NewDense(2, 2, []float64{1, 2, 3, 4})))`)
		if out, err := command.CombinedOutput(); string(out) != "-2\n" {
			b.Fatalf("%v\n%s", err, out)
		}
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
}
