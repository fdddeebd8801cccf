package display

import (
	"fmt"
	"slices"
	"time"
)

// A front end draws a progress bar this often, for a computation that has run this long.
const (
	ProgressInterval = 200 * time.Millisecond
	ProgressDelay    = time.Second
)

// A Computation is one that has reported its progress.
type Computation struct {
	Label             string
	Started, Reported time.Time
	Fraction          float64 // from 0 to 1
}

// Computations are those that are running, oldest first. A bar shows the oldest,
// since the others are usually its steps.
type Computations []Computation

// Report takes what a progress.Reporter hears, and says whether the oldest has ended.
func (cs *Computations) Report(label string, fraction float64) (oldestEnded bool) {
	if !(fraction > 0) { // NaN too
		fraction = 0
	}
	i := slices.IndexFunc(*cs, func(c Computation) bool { return c.Label == label })
	switch now := time.Now(); {
	case fraction >= 1 && i >= 0:
		*cs = slices.Delete(*cs, i, i+1)
		return i == 0
	case fraction >= 1:
	case i >= 0:
		(*cs)[i].Fraction, (*cs)[i].Reported = fraction, now
	default:
		*cs = append(*cs, Computation{label, now, now, fraction})
	}
	return false
}

// Due returns the computation to draw now, if there is one.
func (cs Computations) Due() (c Computation, ok bool) {
	if len(cs) == 0 || time.Since(cs[0].Started) < ProgressDelay {
		return c, false
	}
	return cs[0], true
}

// Status gives the part done and the time left, or the time so far if there is no telling.
func (c Computation) Status() string {
	elapsed := time.Since(c.Started).Seconds()
	when := formatSeconds(elapsed) + " so far"
	if c.Fraction > 0 && c.Reported.After(c.Started) {
		when = formatSeconds(c.Reported.Sub(c.Started).Seconds()/c.Fraction-elapsed) + " left"
	}
	return fmt.Sprintf("%d%%, %s", int(100*c.Fraction), when)
}

func formatSeconds(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch s := int(max(1, min(seconds+0.5, 1000*day))); {
	case s < minute:
		return fmt.Sprintf("%ds", s)
	case s < hour:
		return fmt.Sprintf("%dm%02ds", s/minute, s%minute)
	case s < 2*day:
		return fmt.Sprintf("%dh%02dm", s/hour, s%hour/minute)
	case s < 1000*day:
		return fmt.Sprintf("%d days", s/day)
	}
	return "years"
}
