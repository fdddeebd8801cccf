// Package toolchain builds generated Go with the user's own Go installation,
// off the network, and keeps the results in a cache.
package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// oldestGo is the language version of cells.
const oldestGo = "go1.26"

// An Unavailable error says why nothing can be compiled here, and what to install.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

// A Module is the source of something to build.
type Module struct {
	// Files are by slash-separated path, and include go.mod.
	Files map[string][]byte
	// Main is the directory of the main package: "." or "./dir".
	Main string
	// Plugin asks for a library that this process can load, not a program.
	Plugin bool
}

// Build returns the path of the built module, which is in the cache.
func Build(ctx context.Context, m Module) (string, error) {
	flags, env := m.settings()
	cache, err := openCache()
	if err != nil {
		return "", err
	}
	name := m.digest(flags, env) + m.suffix()
	if path, ok := cache.find(name); ok {
		return path, nil
	}
	command, chosen, err := findGo(ctx, m.Plugin)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(cache.dir, draftPrefix)
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the cache sweeps up what is left
	for path, content := range m.Files {
		path = filepath.Join(dir, filepath.FromSlash(path))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return "", err
		}
	}
	args := slices.Concat([]string{"build", "-o", name}, flags, []string{m.Main})
	if _, err := run(ctx, dir, append(env, chosen), command, args...); err != nil {
		return "", err
	}
	return cache.add(filepath.Join(dir, name))
}

func (m Module) suffix() string {
	switch {
	case m.Plugin:
		return ".so"
	case runtime.GOOS == "windows":
		return ".exe"
	}
	return ""
}

// settings returns the flags and the environment of the build.
func (m Module) settings() (flags, env []string) {
	flags = []string{"-buildvcs=false", "-ldflags=-w"}
	env = []string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH}
	if !m.Plugin {
		return append(flags, "-trimpath"), append(env, "CGO_ENABLED=0")
	}
	// A plugin shares the runtime with this process, and must be built as it was.
	flags = append(flags, "-buildmode=plugin")
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			if slices.Contains([]string{"-race", "-trimpath", "-tags", "-gcflags", "-asmflags"}, s.Key) {
				flags = append(flags, s.Key+"="+s.Value)
			} else if slices.Contains([]string{"GOAMD64", "GOARM64", "GOEXPERIMENT", "GOFIPS140"}, s.Key) {
				env = append(env, s.Key+"="+s.Value)
			}
		}
	}
	return flags, append(env, "CGO_ENABLED=1")
}

// findGo returns the go command, and the setting that makes it the right version.
func findGo(ctx context.Context, sameAsOurs bool) (command, setting string, err error) {
	ours, _, _ := strings.Cut(runtime.Version(), " ")
	wanted := oldestGo + " or later"
	if sameAsOurs {
		wanted = ours + ", which built this program"
	}
	if command, err = exec.LookPath("go"); err != nil {
		return "", "", Unavailable("there is no go command on PATH; install " + wanted)
	}
	var found string
	// The go command may have fetched our version earlier, to build this program.
	for _, setting = range []string{"GOTOOLCHAIN=local", "GOTOOLCHAIN=" + ours} {
		output, err := run(ctx, os.TempDir(), []string{setting}, command, "env", "GOVERSION")
		if ctx.Err() != nil {
			return "", "", ctx.Err()
		}
		has, _, _ := strings.Cut(strings.TrimSpace(output), " ")
		if err == nil && (has == ours || !sameAsOurs && version.Compare(has, oldestGo) >= 0) {
			return command, setting, checkC(ctx, command, setting, sameAsOurs)
		}
		if found == "" {
			found = has
		}
	}
	if found == "" {
		return "", "", Unavailable(command + " does not run; install " + wanted)
	}
	return "", "", Unavailable(fmt.Sprintf("the go command on PATH is %s; install %s", found, wanted))
}

// checkC makes sure of the C compiler that links a plugin.
func checkC(ctx context.Context, command, setting string, needed bool) error {
	if !needed {
		return nil
	}
	output, err := run(ctx, os.TempDir(), []string{setting}, command, "env", "CC")
	if err != nil {
		return err
	}
	compiler, _, _ := strings.Cut(strings.TrimSpace(output), " ")
	if _, err := exec.LookPath(compiler); err != nil {
		return Unavailable("there is no C compiler (" + compiler + ") on PATH to link with; install gcc or clang")
	}
	return nil
}

// run runs the go command, whatever the user's settings for their own modules.
func run(ctx context.Context, dir string, env []string, command string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &stdout, &stderr, 50*time.Millisecond
	cmd.Env = slices.Concat(os.Environ(), []string{"GOFLAGS=-mod=mod", "GOPROXY=off", "GOWORK=off", "GO111MODULE=on", "PWD=" + dir}, env)
	if err := cmd.Run(); ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}
