// Package statedir finds the folder for the user's history, journals and checkpoints.
package statedir

import (
	"os"
	"path/filepath"
	"runtime"
)

// Path is that folder, or "" if there is no home folder.
func Path() string {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) && runtime.GOOS == "windows" {
		base = os.Getenv("LocalAppData")
	}
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "bezout")
}
