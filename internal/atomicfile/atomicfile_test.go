package atomicfile

import (
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func wantOnly(t *testing.T, content string, files int) {
	t.Helper()
	got, _ := os.ReadFile("file")
	if entries, _ := os.ReadDir("."); string(got) != content || len(entries) != files {
		t.Errorf("the file holds %.20q, among %v; want %q", got, entries, content)
	}
}

func TestAFailedSaveLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := WriteBytes("file", 0o666, []byte("old")); err != nil {
		t.Fatal(err)
	}
	for _, fail := range []func() error{
		func() error { return errors.New("disk full") },
		func() error { runtime.Goexit(); return nil }, // as Ctrl-C does
	} {
		var saving sync.WaitGroup
		saving.Go(func() {
			if Write("file", 0o666, func(w io.Writer) error { _, _ = w.Write(make([]byte, 1<<16)); return fail() }) == nil {
				t.Error("no error")
			}
		})
		saving.Wait()
		wantOnly(t, "old", 1)
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"missing/file", "."} {
		if err := WriteBytes(path, 0o666, nil); err == nil || !strings.HasPrefix(err.Error(), "open "+path+": ") {
			t.Errorf("%s: %v", path, err)
		}
	}
	wantOnly(t, "", 0)
}
