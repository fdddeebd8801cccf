package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var examplesDir = filepath.Join("..", "..", "examples")

// checkOutput runs a command with base.in, if there is one, as its input, and
// compares what it prints with base.out.
func checkOutput(t *testing.T, base string, args ...string) {
	t.Helper()
	want, err := os.ReadFile(base + ".out")
	if err != nil {
		t.Fatal(err)
	}
	input, err := os.ReadFile(base + ".in")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &stderr
	got, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s", args, err, &stderr)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), string(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", args, diff)
	}
}

func forEachExample(t *testing.T, pattern string, check func(t *testing.T, path, base string)) {
	paths, err := filepath.Glob(filepath.Join(examplesDir, pattern))
	if len(paths) == 0 {
		t.Fatalf("no example matches %s: %v", pattern, err)
	}
	if testing.Short() {
		paths = paths[:1]
	}
	for _, path := range paths {
		t.Run(filepath.ToSlash(path[len(examplesDir)+1:]), func(t *testing.T) {
			t.Parallel()
			check(t, path, strings.TrimSuffix(path, filepath.Ext(path)))
		})
	}
}

func TestExampleScripts(t *testing.T) {
	for _, pattern := range []string{"*.bez", "*.go"} {
		forEachExample(t, pattern, func(t *testing.T, path, base string) { checkOutput(t, base, "repl", "run", path) })
	}
}

func TestTheScriptsInTheReadme(t *testing.T) {
	readme, err := os.ReadFile(filepath.Join(examplesDir, "..", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	scripts := strings.Split(string(readme), "```go")[1:]
	if len(scripts) == 0 {
		t.Fatal("the README has no script")
	}
	// A script ends with a comment that is its answer.
	for _, script := range scripts {
		script, _, _ = strings.Cut(script, "```")
		got, err := exec.Command("repl", "-e", script).CombinedOutput()
		if want := script[strings.LastIndex(script, " ")+1:]; string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestExamplePrograms(t *testing.T) {
	forEachExample(t, filepath.Join("*", "main.go"), func(t *testing.T, path, base string) {
		checkOutput(t, base, "repl", "run", filepath.Dir(path))
		// One that uses the prelude is a module of its own, which keeps the go command out.
		if _, err := os.Stat(filepath.Join(path, "..", "go.mod")); err != nil {
			checkOutput(t, base, "go", "run", path)
		}
	})
}
