package main

import (
	"strings"
	"testing"
)

// taking is a program whose runs take the given seconds in turn.
func taking(answer string, seconds ...float64) program {
	runs := 0
	return func(int) (string, usage, error) {
		s := seconds[runs%len(seconds)]
		runs++
		return answer, usage{wall: s, cpu: s, memory: s * 1e7}, nil
	}
}

func TestReportTakesBestTimeAndWorstMemory(t *testing.T) {
	p := programs{one: taking("7", 0.3, 0.2), all: taking("7", 0.1), portable: taking("7", 0.4), textbook: taking("7", 20, 30), threads: 2}
	var out strings.Builder
	if err := report(&out, p, options{largest: 11, textbook: 9, runs: 2}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| 1e9 | 0.2 | 3 | 0.4 | 20 | 200 | 100× | 50× | 0.1 | 2× | 1 |\n",
		"| 1e11 | 0.2 | 3 |  |  |  |  |  | 0.1 | 2× | 1 |\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("missing %q in\n%s", want, &out)
		}
	}
}

func TestRaceRefusesDifferentAnswers(t *testing.T) {
	err := race(9, 1, []entry{{taking("7", 1), new(usage)}, {taking("8", 1), new(usage)}})
	if err == nil || !strings.Contains(err.Error(), "both 7 and 8") {
		t.Errorf("got %v", err)
	}
}
