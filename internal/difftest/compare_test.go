package difftest

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/session"
)

var (
	programs = flag.Int("programs", 16, "how many programs to compare")
	first    = flag.Uint64("first", 0, "the seed of the first program")
	save     = flag.String("save", "", "a `directory` in which to save failing programs")
	inTurn   = flag.Bool("inturn", false, "run each program in only one of the settings that compile, in turn")
	shrunk   = flag.Int("shrink", 1, "how many of the saved programs to shrink")
)

const (
	batchSize = 100
	// evaluatorVariable makes the test binary run its standard input as a script,
	// so that a crash of the evaluator fails only one program.
	evaluatorVariable = "BEZOUT_DIFFTEST_EVALUATE"
)

func TestMain(m *testing.M) {
	if os.Getenv(evaluatorVariable) == "" {
		m.Run()
		return
	}
	source, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = session.New(session.Options{Stdout: os.Stdout, Stderr: io.Discard, Tips: os.Stdout}).RunScript(context.Background(), "main.go", source)
	}
	if err != nil {
		fmt.Println(err)
	}
}

// settings are the environments in which each program runs: in each tier, and with a
// collector that runs all the time, checks its own marks, and spoils what it frees.
var settings = [][]string{
	{"BEZOUT_JIT=off"},
	{"BEZOUT_JIT=loops"},
	{"BEZOUT_JIT=always", "BEZOUT_OVERFLOW=off"},
	collecting,
}

var collecting = []string{"BEZOUT_JIT=always", "GOGC=1", "GODEBUG=gccheckmark=1,clobberfree=1", "GOMAXPROCS=4"}

// evaluate returns what the evaluator prints for a program, errors included.
func evaluate(source string, setting ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	command := exec.CommandContext(ctx, os.Args[0])
	command.Env = append(os.Environ(), evaluatorVariable+"=1", "GORACE=atexit_sleep_ms=0")
	command.Env = append(command.Env, setting...)
	command.Stdin = strings.NewReader(source)
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Sprintf("%s%v\n", output, err)
	}
	return string(output)
}

// difference describes the first line at which two outputs differ, or is "".
func difference(got, want string) string {
	if got == want {
		return ""
	}
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
		i++
	}
	return fmt.Sprintf("line %d of the output\n got %.300q\nwant %.300q", i+1, gotLines[i], wantLines[i])
}

func TestEvaluatorAgreesWithCompiler(t *testing.T) {
	dir := t.TempDir()
	for done := 0; done < *programs; done += batchSize {
		seed := *first + uint64(done)
		sources := make([]string, min(batchSize, *programs-done))
		for i := range sources {
			sources[i] = Program(seed + uint64(i))
		}
		compiled, err := compile(dir, sources)
		if err != nil {
			t.Errorf("programs from %d: %v", seed, err)
			continue
		}
		for i, source := range sources {
			want, err := compiled.run(i)
			if err != nil { // Go 1.26's runtime now and then dies of "bad recovery" in nested panics
				want, err = compiled.run(i)
			}
			if err != nil {
				t.Errorf("program %d, compiled: %v\n%s", seed+uint64(i), err, want)
				continue
			}
			chosen := settings
			if *inTurn {
				chosen = settings[1+i%(len(settings)-1):][:1]
			}
			for _, setting := range chosen {
				if diff := difference(evaluate(source, setting...), want); diff != "" {
					t.Errorf("program %d with %s: %s", seed+uint64(i), setting, diff)
					saveFailure(t, seed+uint64(i), source, setting)
					break
				}
			}
		}
		t.Logf("%d compared", done+len(sources))
	}
}

func TestWrittenProgramsSurviveTheCollector(t *testing.T) {
	paths, _ := filepath.Glob("../session/testdata/programs/*.go")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if diff := difference(evaluate(string(source), collecting...), evaluate(string(source), "BEZOUT_JIT=off")); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

func saveFailure(t *testing.T, seed uint64, source string, setting []string) {
	if *save == "" {
		return
	}
	if *shrunk > 0 {
		*shrunk--
		dir := t.TempDir()
		source = shrink(source, func(candidate string) bool {
			if typeCheck(candidate) != nil {
				return false
			}
			compiled, err := compile(dir, []string{candidate})
			if err != nil {
				return false
			}
			want, err := compiled.run(0)
			return err == nil && evaluate(candidate, setting...) != want
		})
	}
	if err := os.MkdirAll(*save, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(*save, fmt.Sprintf("%d.go", seed)), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
}
