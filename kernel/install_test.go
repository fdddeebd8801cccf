package kernel_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/kernel"
)

func ExampleInstall() {
	dataDir, err := os.MkdirTemp("", "jupyter") // or kernel.UserDataDir()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dataDir) }()
	executable, _ := os.Executable()
	dir, err := kernel.Install(dataDir, executable)
	fmt.Println(filepath.Base(dir), err)
	// Output: bezout <nil>
}

func TestInstallCopiesOnlyWhatGoWillDelete(t *testing.T) {
	for path, copied := range map[string]bool{
		"bin/repl":                  false,
		"go-build123/b001/exe/repl": true,
		"cache/ab/" + strings.Repeat("ab", 32) + "-d/repl": true,
	} {
		t.Chdir(t.TempDir())
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("binary"), 0o700); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if _, err := kernel.Install("data", path); err != nil {
				t.Fatal(err)
			}
		}
		installed := readArgv(t, "data")[0]
		content, _ := os.ReadFile(installed)
		if !filepath.IsAbs(installed) || string(content) != "binary" || strings.Contains(installed, "kernels") != copied {
			t.Errorf("%s is installed as %s", path, installed)
		}
		if _, err := kernel.Uninstall("data"); err != nil {
			t.Error(err)
		}
		_, err := kernel.Uninstall("data")
		contains(t, err, "not installed")
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func readArgv(t *testing.T, dataDir string) []string {
	t.Helper()
	var spec struct{ Argv []string }
	content, err := os.ReadFile(filepath.Join(dataDir, "kernels", "bezout", "kernel.json"))
	if err == nil {
		err = json.Unmarshal(content, &spec)
	}
	if err != nil {
		t.Fatal(err)
	}
	return spec.Argv
}
