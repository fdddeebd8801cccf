package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

// BenchmarkArithmetic times whole processes that use Int, Rat and Mod, beside the
// same programs under CPython, PyPy, PARI/GP and go build. The programs take turns,
// and each figure is the least CPU time. A peer that is not installed is left out.
func BenchmarkArithmetic(b *testing.B) { benchmarkPrograms(b, "arithmetic.txtar") }

// BenchmarkGames does the same for searches of games.
func BenchmarkGames(b *testing.B) { benchmarkPrograms(b, "games.txtar") }

func benchmarkPrograms(b *testing.B, name string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		b.Fatal(err)
	}
	b.Chdir(b.TempDir())
	commands := map[string]map[string][]string{} // by program, then by who runs it
	var programs []string
	for _, file := range archive.Files {
		if err := os.WriteFile(file.Name, file.Data, 0o600); err != nil {
			b.Fatal(err)
		}
		switch name, kind, _ := strings.Cut(file.Name, "."); kind {
		case "bez":
			programs, commands[name] = append(programs, name), map[string][]string{"repl": {"repl", "run", file.Name}}
		case "py":
			commands[name]["cpython"], commands[name]["pypy"] = []string{"python3", file.Name}, []string{"pypy3", file.Name}
		case "gp":
			commands[name]["gp"] = []string{"gp", "-q", "-f", file.Name}
		case "go":
			if output, err := exec.Command("go", "build", "-o", name+".exe", file.Name).CombinedOutput(); err != nil {
				b.Fatalf("%v\n%s", err, output)
			}
			commands[name]["go"] = []string{"./" + name + ".exe"}
		}
	}
	for _, name := range programs {
		b.Run(name, func(b *testing.B) { compareCommands(b, commands[name]) })
	}
}

func compareCommands(b *testing.B, commands map[string][]string) {
	least, agreed := map[string]time.Duration{}, ""
	for b.Loop() {
		for who, args := range commands {
			command := exec.Command(args[0], args[1:]...)
			if command.Err != nil {
				b.Logf("left out: %v", command.Err)
				continue
			}
			output, err := command.Output()
			if agreed = cmp.Or(agreed, string(output)); err != nil || string(output) != agreed {
				b.Fatalf("%s prints %q, and another %q: %v", who, output, agreed, err)
			}
			took := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			least[who] = min(cmp.Or(least[who], took), took)
		}
	}
	b.ReportMetric(0, "ns/op")
	for who, took := range least {
		if who == "repl" {
			b.ReportMetric(took.Seconds(), "cpu-s")
		} else {
			b.ReportMetric(float64(least["repl"])/float64(took), "x-"+who)
		}
	}
}
