package kernel

import (
	"path/filepath"
	"testing"
)

func TestUserDataDir(t *testing.T) {
	for name, value := range map[string]string{
		"JUPYTER_DATA_DIR": "", "XDG_DATA_HOME": "", "HOME": "/home", "USERPROFILE": "/home", "APPDATA": "/roaming", "LOCALAPPDATA": "/local",
	} {
		t.Setenv(name, value)
	}
	for _, c := range []struct{ goos, platformDirs, want string }{
		{"linux", "0", "/home/.local/share/jupyter"},
		{"linux", "1", "/home/.local/share/jupyter"},
		{"darwin", "False", "/home/Library/Jupyter"},
		{"darwin", "1", "/home/Library/Application Support/Jupyter"},
		{"windows", "off", "/roaming/jupyter"},
		{"windows", "yes", "/local/Jupyter"},
	} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", c.platformDirs)
		if got, err := userDataDir(c.goos); filepath.ToSlash(got) != c.want || err != nil {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
}
