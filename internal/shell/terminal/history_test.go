package terminal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestHistoryPassesOverWhatItCannotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history.jsonl")
	const old = `{"v":1,"code":"first"}` + "\n" + `{"v":2,"code":"from the future"}` + "\n" + `{"v":1,"code":"cut sh`
	if err := os.WriteFile(path, []byte(old), 0o600); err != nil {
		t.Fatal(err)
	}
	entry := "for {\n\t\"<φ>\"\n}" + strings.Repeat(" ", 10_000)
	if err := historyFile(path).add(entry); err != nil {
		t.Fatal(err)
	}
	if got, err := historyFile(path).load(10); !slices.Equal(got, []string{"first", entry}) {
		t.Errorf("got %.40q, %v", got, err)
	}
	if got, err := historyFile(path).load(1); !slices.Equal(got, []string{entry}) {
		t.Errorf("the last entry is %.40q, %v", got, err)
	}
	if content, _ := os.ReadFile(path); !strings.HasPrefix(string(content), old) {
		t.Error("old records were changed")
	}
}

func TestHistoryWithManyWriters(t *testing.T) {
	h := historyFile(filepath.Join(t.TempDir(), "new", "history.jsonl"))
	var want []string
	for i := range 200 {
		want = append(want, fmt.Sprintf("%03d\n%s", i, strings.Repeat("x", 50*i)))
	}
	var writers sync.WaitGroup
	for entries := range slices.Chunk(want, 50) {
		writers.Go(func() {
			for _, entry := range entries {
				if err := h.add(entry); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	got, err := h.load(1000)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %d of %d entries, %v", len(got), len(want), err)
	}
}
