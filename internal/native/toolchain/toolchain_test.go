package toolchain

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func program(text string) Module {
	return Module{Main: ".", Files: map[string][]byte{
		"go.mod":  []byte("module example\ngo 1.26\n"),
		"main.go": []byte("package main\nfunc main() { print(" + text + ") }\n"),
	}}
}

func TestABuildIsKeptAndThenNeedsNoGo(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor")
	path, err := Build(context.Background(), program(`"built"`))
	if err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command(path).CombinedOutput(); string(output) != "built" {
		t.Errorf("the program printed %q, %v", output, err)
	}
	t.Setenv("PATH", t.TempDir())
	if again, err := Build(context.Background(), program(`"built"`)); again != path {
		t.Errorf("the second build is %q, %v", again, err)
	}
	_, err = Build(context.Background(), program(`"never built"`))
	if why, ok := errors.AsType[Unavailable](err); !ok || !strings.Contains(string(why), "install go1.26") {
		t.Errorf("with no Go: %v", err)
	}
}

func TestTrimDropsTheLeastRecentlyUsed(t *testing.T) {
	c := cache{t.TempDir(), 25}
	for i, name := range []string{"old but used", "old", "recent", "new"} {
		path := filepath.Join(c.dir, name)
		when := time.Now().Add(time.Duration(i-10) * time.Hour)
		if err := errors.Join(os.WriteFile(path, make([]byte, 10), 0o600), os.Chtimes(path, when, when)); err != nil {
			t.Fatal(err)
		}
	}
	c.find("old but used")
	c.trim("new")
	left, _ := filepath.Glob(filepath.Join(c.dir, "*"))
	if want := []string{filepath.Join(c.dir, "new"), filepath.Join(c.dir, "old but used")}; !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}
