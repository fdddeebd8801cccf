package difftest

import (
	"slices"
	"strings"
	"testing"
)

// shrink deletes lines and blocks for as long as the program still fails. It goes
// from the last line up, as uses follow declarations, and from the outside in.
func shrink(source string, fails func(string) bool) string {
	lines := slices.Collect(strings.Lines(source))
	for before := 0; before != len(lines); {
		before = len(lines)
		for end := len(lines); end > 0; end-- {
			start := unitStart(lines[:end])
			if rest := slices.Delete(slices.Clone(lines), start, end); fails(strings.Join(rest, "")) {
				lines, end = rest, start+1
			}
		}
	}
	return strings.Join(lines, "")
}

// unitStart is the first of the shortest run of final lines with no unopened brace.
func unitStart(lines []string) int {
	open := 0
	for i, line := range slices.Backward(lines) {
		if open += strings.Count(line, "}") - strings.Count(line, "{"); open <= 0 {
			return i
		}
	}
	return 0
}

func TestShrink(t *testing.T) {
	const source = "package main\nvar a = 1\nvar b = 2\nfunc main() {\nif a > 0 {\nb++\n} else {\nb--\n}\nprintln(a)\n}\n"
	got := shrink(source, func(s string) bool { return typeCheck(s) == nil && strings.Contains(s, "println") })
	if want := "package main\nvar a = 1\nfunc main() {\nprintln(a)\n}\n"; got != want {
		t.Errorf("got %q", got)
	}
}
