package session

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/internal/show/display"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata/cells; read the diff before committing it")

// A transcript has cells after "> ", with ". " on their further lines, each
// followed by all that it prints. A line "# ..." starts a new session.
func TestTranscripts(t *testing.T) {
	paths, _ := filepath.Glob("testdata/cells/*.txt")
	if len(paths) == 0 {
		t.Fatal("no transcripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkTranscript(t, path) })
	}
}

func checkTranscript(t *testing.T, path string) {
	want := string(readFile(t, path))
	got := replay(t, want)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func replay(t *testing.T, transcript string) string {
	var out capture
	var s *Session
	lines := strings.Split(transcript, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "# ") {
			if s != nil {
				fprintf(&out, "\n")
			}
			fprintf(&out, "%s\n", line)
			s = New(Options{Stdout: &out, Stderr: &out, MemoryLimit: 4 << 30})
			t.Cleanup(s.Close)
		}
		code, ok := strings.CutPrefix(line, "> ")
		if !ok {
			continue
		}
		for _, next := range lines[i+1:] {
			more, ok := strings.CutPrefix(next, ". ")
			if !ok {
				break
			}
			code += "\n" + more
		}
		fprintf(&out, "> %s\n", strings.ReplaceAll(code, "\n", "\n. "))
		fprintf(&out, "%s", outcome(s.Eval(context.Background(), Cell{Code: code})))
	}
	return out.String()
}

func outcome(result Result, err error) string {
	switch {
	case err != nil:
		return fmt.Sprintln(err)
	case result.Value != nil:
		return fmt.Sprintln(display.Text(*result.Value))
	}
	return ""
}
