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

	"github.com/bezout-lab/bezout/internal/engine"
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
		t.Run(filepath.Base(path), func(t *testing.T) {
			// Little of a transcript gets hot, so the first run is nearly all interpreted.
			for _, tier := range []engine.Tier{"", engine.AtOnce} {
				checkTranscript(t, path, tier)
			}
		})
	}
}

func checkTranscript(t *testing.T, path string, tier engine.Tier) {
	want := string(readFile(t, path))
	got := replay(t, want, tier)
	if *update && tier == "" {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("with BEZOUT_JIT=%s, -want +got:\n%s", tier, diff)
	}
}

func replay(t *testing.T, transcript string, tier engine.Tier) string {
	var out capture
	var s *Session
	lines := strings.Split(transcript, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "# ") {
			if s != nil {
				fprintf(&out, "\n")
			}
			fprintf(&out, "%s\n", line)
			s = New(Options{Stdout: &out, Stderr: &out, MemoryLimit: 4 << 30, Tier: tier})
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
