package difftest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// runLimit ends a program that shrinking has made endless.
const runLimit = 20 * time.Second

// A batch is many programs in one executable, for linking costs more than compiling.
type batch struct{ executable string }

// compile makes each program a package named mayn, which is as wide as main in
// what it prints.
func compile(dir string, sources []string) (batch, error) {
	files := map[string]string{"go.mod": "module batch\n\ngo 1.26\n"}
	var imports, entries string
	for i, source := range sources {
		source = strings.Replace(source, "package main", "package mayn", 1)
		files[fmt.Sprintf("p%d/p.go", i)] = source + "\nfunc Main() { main() }\n"
		imports += fmt.Sprintf("import p%d \"batch/p%[1]d\"\n", i)
		entries += fmt.Sprintf("\"%d\": p%[1]d.Main,\n", i)
	}
	files["main.go"] = fmt.Sprintf("package main\nimport \"os\"\n%sfunc main() { map[string]func(){\n%s}[os.Args[1]]() }\n", imports, entries)
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return batch{}, err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return batch{}, err
		}
	}
	b := batch{filepath.Join(dir, "batch.exe")}
	build := exec.Command("go", "build", "-gcflags=batch/...=-N -l -dwarf=false", "-ldflags=-s -w", "-o", b.executable)
	build.Dir, build.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=", "GOGC=400")
	if output, err := build.CombinedOutput(); err != nil {
		return batch{}, fmt.Errorf("go build: %w\n%s", err, output)
	}
	return b, nil
}

var packageNames = regexp.MustCompile(`(mayn|batch/p\d+)\.`)

// run returns the output of the batch's program i.
func (b batch) run(i int) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), runLimit)
	defer cancel()
	output, err := exec.CommandContext(ctx, b.executable, strconv.Itoa(i)).CombinedOutput()
	return packageNames.ReplaceAllString(string(output), "main."), err
}
