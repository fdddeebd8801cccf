//go:build cgo && (linux || darwin) && !race

package cell_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/internal/difftest"
	"github.com/bezout-lab/bezout/internal/session"
)

var (
	programs = flag.Uint64("programs", 2, "how many programs to compare")
	first    = flag.Uint64("first", 0, "the seed of the first program")
)

// printed returns a cell's output, and the session's warnings and error.
func printed(code string) string {
	var output strings.Builder
	s := session.New(session.Options{Stdout: &output, Stderr: onlyFallbacks{&output}})
	defer s.Close()
	_, err := s.Eval(context.Background(), session.Cell{Code: code})
	return fmt.Sprint(output.String(), err)
}

type onlyFallbacks struct{ io.Writer }

func (w onlyFallbacks) Write(p []byte) (int, error) {
	if strings.HasPrefix(string(p), "Running interpreted") {
		return w.Writer.Write(p)
	}
	return len(p), nil
}

// Package difftest compares the interpreter with the compiler on the same programs.
func TestRandomProgramsPrintTheSameCompiled(t *testing.T) {
	for seed := *first; seed < *first+*programs; seed++ {
		source := difftest.Program(seed)
		if diff := cmp.Diff(printed("\n"+source), printed("%%native\n"+source)); diff != "" {
			t.Errorf("program %d: -interpreted +compiled:\n%s", seed, diff)
		}
	}
}
