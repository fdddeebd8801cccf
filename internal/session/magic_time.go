package session

import (
	"context"
	"fmt"
	"slices"
	"time"
)

func (s *Session) magicTime(ctx context.Context, code string, cell Cell) (Result, error) {
	cell.Code = code
	start, startCPU := time.Now(), cpuTime()
	result, err := s.evalAndRecord(ctx, cell)
	if err == nil {
		wall, cpu := time.Since(start), cpuTime()-startCPU
		s.printf("wall time %s, CPU time %s\n", formatDuration(wall.Seconds()), formatDuration(cpu.Seconds()))
	}
	return result, err
}

const (
	timeitRound  = 100 * time.Millisecond // long enough to hide the cost of starting a round
	timeitRounds = 7
	timeitBudget = time.Second
	timeitRuns   = 1_000_000_000
)

func (s *Session) magicTimeit(ctx context.Context, code string, cell Cell) (Result, error) {
	cell.Code = code
	repeat, err := s.prepareRepeat(ctx, cell)
	if err != nil {
		return Result{}, err
	}
	var rounds []float64 // seconds a run
	runs := 1
	for spent := time.Duration(0); len(rounds) < timeitRounds && spent < timeitBudget; {
		start := time.Now()
		if err := repeat(ctx, runs); err != nil {
			return Result{}, err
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
	return Result{}, nil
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
