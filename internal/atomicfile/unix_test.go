//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

func TestLinksAndPermissionsAreKept(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.Symlink("file", "link"), WriteBytes("link", 0o600, []byte("old")), WriteBytes("link", 0o666, []byte("new")))
	if err != nil {
		t.Fatal(err)
	}
	wantOnly(t, "new", 2)
	if info, _ := os.Stat("file"); info.Mode() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestAPipeIsWrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := syscall.Mkfifo("file", 0o600); err != nil {
		t.Fatal(err)
	}
	saved := make(chan error)
	go func() { saved <- WriteBytes("file", 0o666, []byte("text")) }()
	wantOnly(t, "text", 1)
	if err := <-saved; err != nil {
		t.Error(err)
	}
}
