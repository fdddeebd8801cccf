package session

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestAnsIsTheLastValueThatAScriptHasShown(t *testing.T) {
	for script, want := range map[string]string{
		"1\n// %%\nH(100)\nans + 1":                                          "1 2043 2044",
		"2; ans * ans; ans * ans; fmt.Sprint(ans) + `!`; len(ans)":           "2 4 16 16! 3",
		"strconv.Atoi(`7`); func f() {}; f(); fmt.Println(0); x := ans; x+1": "7 <nil> 0 8",
		"`a`; x := 1\n// %%\nans + `b`":                                      "a ab",
		"H(4); k := 2; ans + k; ans.Big().BitLen(); max(ans, 9); ans":        "5 7 3 9 9",
		"1; ans + 1; ans := `mine`; 3; ans":                                  "1 2 3 mine",
	} {
		var out capture
		s := New(Options{Stdout: &out, Stderr: &out})
		err := s.RunScript(t.Context(), "script", []byte(script))
		s.Close()
		if got := strings.Join(strings.Fields(out.String()), " "); err != nil || got != want {
			t.Errorf("%q gives %q and %v, want %q", script, got, err, want)
		}
	}
}

// BenchmarkLongCell checks, lowers and runs cells far longer than people write.
// MB is all the memory that the process has had so far, so the largest comes last.
func BenchmarkLongCell(b *testing.B) {
	var numbers strings.Builder
	for i := range 1_000_000 {
		fmt.Fprint(&numbers, i*7919%1_000_003, ", ")
	}
	for _, cell := range []struct{ name, code string }{
		{"2000 mixed terms", "x, k := Int(1), 2; x" + strings.Repeat(" + k", 2000)},
		{"a million ints", "xs := []int{" + numbers.String() + "}; len(xs)"},
	} {
		b.Run(cell.name, func(b *testing.B) {
			for b.Loop() {
				s := New(Options{})
				mustEval(b, s, "%s", cell.code)
				s.Close()
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
		})
	}
}
