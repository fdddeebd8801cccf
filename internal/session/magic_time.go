package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

func (s *Session) magicTime(ctx context.Context, code string, cell Cell) (result Result, err error) {
	cell.Code = code
	start, cpu := time.Now(), cpuTime()
	if result, err = s.evalParts(ctx, cell); err != nil {
		return result, err
	}
	s.printf("wall time %s, CPU time %s\n", formatDuration(time.Since(start).Seconds()), formatDuration((cpuTime() - cpu).Seconds()))
	return result, nil
}

const (
	timeitRound  = 100 * time.Millisecond // long enough to hide the cost of starting a round
	timeitRounds = 7
	timeitBudget = time.Second
	timeitRuns   = 1_000_000_000
)

func (s *Session) magicTimeit(ctx context.Context, code string, cell Cell) (Result, error) {
	if strings.HasPrefix(strings.TrimSpace(code), nativeMagic) {
		code, cell.Native = syntax.BlankOut(code, nativeMagic), true
	}
	if p := s.firstPiece(code); p.Magic != "" || p.Size < len(code) {
		return Result{}, errors.New("only Go can be repeated, not a magic or a command")
	} else if syntax.IsBlank(code) {
		return Result{}, errUsage
	}
	cell.Code = code
	return s.recorded(s.Repeat(ctx, cell, s.timeRounds))
}

// timeRounds finds how many runs fill a round, and reports on several such rounds.
func (s *Session) timeRounds(run func(n int) error) error {
	var rounds []float64 // seconds a run
	runs := 1
	for spent := time.Duration(0); len(rounds) < timeitRounds && spent < timeitBudget; {
		start := time.Now()
		if err := run(runs); err != nil {
			return err
		}
		took := time.Since(start)
		if len(rounds) == 0 && took < timeitRound && runs < timeitRuns {
			growth := min(100, 1.2*float64(timeitRound)/float64(max(took, 1)))
			runs = min(int(float64(runs)*growth)+1, timeitRuns)
			continue
		}
		rounds, spent = append(rounds, took.Seconds()/float64(runs)), spent+took
	}
	slices.Sort(rounds)
	s.printf("%s per run (median of %s of %s; best %s)\n", formatDuration(rounds[len(rounds)/2]),
		countOf(len(rounds), "round"), countOf(runs, "run"), formatDuration(rounds[0]))
	return nil
}

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// formatDuration gives three digits.
func formatDuration(seconds float64) string {
	if seconds >= 100 || seconds == 0 {
		return fmt.Sprintf("%.0f s", seconds)
	}
	units := []string{"s", "ms", "µs", "ns"}
	for seconds < 0.9995 && len(units) > 1 {
		seconds, units = seconds*1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", seconds, units[0])
}
