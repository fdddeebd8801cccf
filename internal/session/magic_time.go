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

// timed runs f, and tells apart the time that it spent compiling native code.
func (s *Session) timed(f func()) (running, building time.Duration) {
	start, built := time.Now(), s.Building()
	f()
	building = s.Building() - built
	return time.Since(start) - building, building
}

// briefBuild is the most compiling that is not worth a mention.
const briefBuild = 50 * time.Millisecond

func (s *Session) magicTime(ctx context.Context, code string, cell Cell) (result Result, err error) {
	cell.Code = code
	cpu := cpuTime()
	running, building := s.timed(func() { result, err = s.evalParts(ctx, cell) })
	if err != nil {
		return result, err
	}
	report := fmt.Sprintf("wall time %s, CPU time %s", formatDuration(running.Seconds()), formatDuration((cpuTime() - cpu).Seconds()))
	if building > briefBuild {
		report += fmt.Sprintf(", after %s of compiling", formatDuration(building.Seconds()))
	}
	s.printf("%s\n", report)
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
func (s *Session) timeRounds(run func(n int) error) (err error) {
	var rounds []float64 // seconds a run
	runs := 1
	for spent := time.Duration(0); len(rounds) < timeitRounds && spent < timeitBudget; {
		took, _ := s.timed(func() { err = run(runs) })
		if err != nil {
			return err
		}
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
