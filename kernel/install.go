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
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/atomicfile"
)

// name is what Jupyter calls the kernel.
const name = "bezout"

//go:embed logo-svg.svg
var logo []byte

// UserDataDir returns the directory in which Jupyter keeps the present user's
// kernels and other data. As in Jupyter, JUPYTER_DATA_DIR overrides it, and
// JUPYTER_PLATFORM_DIRS moves it on macOS and Windows.
func UserDataDir() (string, error) { return userDataDir(runtime.GOOS) }

// userDataDir follows jupyter_data_dir in jupyter_core/paths.py.
func userDataDir(goos string) (string, error) {
	if dir := os.Getenv("JUPYTER_DATA_DIR"); dir != "" {
		return dir, nil
	}
	setting, isSet := os.LookupEnv("JUPYTER_PLATFORM_DIRS")
	platform := isSet && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(setting))
	// The directory is in the one that a variable names, or else under the home directory.
	variable, inVariable, inHome := "XDG_DATA_HOME", "jupyter", ".local/share/jupyter"
	switch {
	case goos == "darwin" && platform:
		inVariable, inHome = "Jupyter", "Library/Application Support/Jupyter"
	case goos == "darwin":
		variable, inHome = "", "Library/Jupyter"
	case goos == "windows" && platform:
		variable, inVariable, inHome = "LOCALAPPDATA", "Jupyter", "AppData/Local/Jupyter"
	case goos == "windows":
		variable, inHome = "APPDATA", ".jupyter/data"
	}
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(dir, inVariable), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set JUPYTER_DATA_DIR", err)
	}
	return filepath.Join(home, filepath.FromSlash(inHome)), nil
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

// replaceFile lets a kernel that is running from the old file go on.
func replaceFile(path string, content io.Reader, mode fs.FileMode) error {
	return atomicfile.Write(path, mode, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}
