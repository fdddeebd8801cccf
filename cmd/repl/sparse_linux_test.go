package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestALargeArrayCostsOnlyWhatIsTouched(t *testing.T) {
	run := func(code string) (output string, peak int64) {
		command := exec.Command("repl", "-e", "var table [1 << 26]int", "-e", code)
		command.Env = append(os.Environ(), "BEZOUT_MEMORY=300MiB")
		text, _ := command.CombinedOutput() // the output says how it went
		return string(text), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
	}
	if got, peak := run("table[7] = 5; time.Sleep(50 * time.Millisecond); len(make([]byte, 1<<25)) + table[7]"); got != "33554437\n" || peak > 300<<20 {
		t.Errorf("a corner of it gave %q in %d bytes", got, peak)
	}
	if got, _ := run("for { for i := range table { table[i] = i } }"); !strings.Contains(got, "out of memory") {
		t.Errorf("all of it gave %q", got)
	}
	if got, _ := run("%timeit var again [1 << 22]int; again[0]++\nagain[0]"); !strings.HasSuffix(got, "\n1\n") {
		t.Errorf("declaring one again gave %q", got)
	}
}
