package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/bezout-lab/bezout/internal/statedir"
)

// modulesDir holds the go.mod in which %get lists what it has downloaded, for all sessions.
func modulesDir() string {
	if dir := statedir.Path(); dir != "" {
		return filepath.Join(dir, "modules")
	}
	return ""
}

func (s *Session) magicGet(ctx context.Context, argument string, _ Cell) (Result, error) {
	path, version, hasVersion := strings.Cut(argument, "@")
	if path == "" || strings.ContainsAny(argument, " \t") {
		return Result{}, errUsage
	} else if err := module.CheckImportPath(path); err != nil {
		return Result{}, err
	} else if _, err := exec.LookPath("go"); err != nil {
		return Result{}, errors.New("%get needs the go command on the PATH; see go.dev/dl")
	}
	dir := modulesDir()
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = writeFile(filepath.Join(dir, "go.mod"), os.O_CREATE|os.O_EXCL, 0o600, "module cells\n\ngo 1.26\n")
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return Result{}, err
	}
	pattern := path + "/..." // so that what any of its packages imports comes too
	if hasVersion {
		pattern += "@" + version
	}
	command := exec.CommandContext(ctx, "go", "get", pattern)
	command.Dir, command.Env = dir, append(os.Environ(), "GOWORK=off", "GOTOOLCHAIN=local")
	command.Stderr, command.WaitDelay = s.options.Tips, outputPatience
	if err := command.Run(); ctx.Err() != nil {
		return Result{}, ErrInterrupted
	} else if err != nil {
		return Result{}, fmt.Errorf("cannot get %s: %w", argument, err)
	}
	return Result{}, nil
}
