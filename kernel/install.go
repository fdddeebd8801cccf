package kernel

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

// name is what Jupyter calls the kernel.
const name = "bezout"

//go:embed logo-svg.svg
var logo []byte

// UserDataDir returns the directory in which Jupyter keeps the present user's
// kernels and other data. JUPYTER_DATA_DIR overrides it.
func UserDataDir() (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	if dir := os.Getenv("APPDATA"); dir != "" && runtime.GOOS == "windows" {
		return filepath.Join(dir, "jupyter"), nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" && runtime.GOOS != "windows" && runtime.GOOS != "darwin" {
		return filepath.Join(dir, "jupyter"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR", err)
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Jupyter"), nil
	case "windows":
		return filepath.Join(home, ".jupyter", "data"), nil
	}
	return filepath.Join(home, ".local", "share", "jupyter"), nil
}

// Install registers a repl executable as the kernel "bezout" in one of
// Jupyter's data directories, and returns the directory that it made there.
// An executable that "go run" built is copied into it, since Go deletes those.
func Install(dataDir, executable string) (dir string, err error) {
	if dir, err = specDir(dataDir); err != nil {
		return "", err
	}
	if executable, err = filepath.Abs(executable); err != nil {
		return "", err
	}
	binary, err := os.Open(executable)
	if err != nil {
		return "", err
	}
	defer func() { _ = binary.Close() }() // only read
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	if isTemporary(executable) {
		executable = filepath.Join(dir, filepath.Base(executable))
		if err := replaceFile(executable, binary, 0o755); err != nil {
			return "", err
		}
	}
	spec, err := json.MarshalIndent(object{
		"argv":                    []string{executable, "kernel", "serve", "{connection_file}"},
		"display_name":            "Bézout (Go)",
		"language":                "go",
		"interrupt_mode":          "message",
		"kernel_protocol_version": "5.5",
		"metadata":                object{"debugger": false},
	}, "", "  ")
	if err != nil {
		return "", err
	}
	if err := replaceFile(filepath.Join(dir, "logo-svg.svg"), bytes.NewReader(logo), 0o644); err != nil {
		return "", err
	}
	return dir, replaceFile(filepath.Join(dir, "kernel.json"), bytes.NewReader(append(spec, '\n')), 0o644)
}

// Uninstall removes what Install made in a data directory, and returns its path.
func Uninstall(dataDir string) (dir string, err error) {
	if dir, err = specDir(dataDir); err != nil {
		return "", err
	}
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the kernel is not installed in %s", filepath.Dir(dir))
	}
	return dir, os.RemoveAll(dir)
}

func specDir(dataDir string) (string, error) {
	return filepath.Abs(filepath.Join(dataDir, "kernels", name))
}

// isTemporary reports whether go run built an executable, in its work directory or its cache.
func isTemporary(executable string) bool {
	return regexp.MustCompile(`/(go-build\d+/b\d+(/exe)?|[0-9a-f]{64}-d)/[^/]+$`).MatchString(filepath.ToSlash(executable))
}

// replaceFile writes beside path and then renames, so a failure leaves the old
// file, and a kernel that is running from it goes on.
func replaceFile(path string, content io.Reader, mode fs.FileMode) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }() // gone already on success
	_, err = io.Copy(f, content)
	if err := errors.Join(err, f.Chmod(mode), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}
