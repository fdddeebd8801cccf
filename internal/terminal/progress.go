package terminal

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

// A progressBar shows the oldest computation that is still running, once it has
// run for progressDelay.
type progressBar struct {
	stream *stream

	mu      sync.Mutex
	running []computation
	ticking bool
	drawn   bool
}

type computation struct {
	label             string
	started, reported time.Time
	fraction          float64
}

// report is a progress.Reporter.
func (b *progressBar) report(label string, fraction float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.running, func(c computation) bool { return c.label == label })
	switch now := time.Now(); {
	case fraction >= 1 && i >= 0:
		b.running = slices.Delete(b.running, i, i+1)
		if i == 0 {
			b.erase()
		}
	case fraction >= 1:
	case i >= 0:
		b.running[i].fraction, b.running[i].reported = fraction, now
	default:
		b.running = append(b.running, computation{label, now, now, fraction})
		if !b.ticking {
			b.ticking = true
			time.AfterFunc(progressInterval, b.tick)
		}
	}
}

func (b *progressBar) tick() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ticking = len(b.running) > 0; !b.ticking {
		return
	}
	time.AfterFunc(progressInterval, b.tick)
	c, now := b.running[0], time.Now()
	if now.Sub(c.started) < progressDelay {
		return
	}
	start := "\r"
	if b.stream.midLine.Swap(false) {
		start = "\n" // keep what the cell has printed
	}
	_, _ = b.stream.file.WriteString(start + b.stream.paint(cyan, c.line(now, b.stream.width())) + "\x1b[K")
	b.drawn = true
}

// hide takes the bar off the screen, and keeps it off until release is called.
func (b *progressBar) hide() (release func()) {
	b.mu.Lock()
	b.erase()
	return b.mu.Unlock
}

func (b *progressBar) reset() {
	defer b.hide()()
	b.running = nil
}

func (b *progressBar) erase() {
	if b.drawn {
		_, _ = b.stream.file.WriteString("\r\x1b[K")
		b.drawn = false
	}
}

// line is narrower than the terminal, since a line that wraps cannot be redrawn.
func (c computation) line(now time.Time, columns int) string {
	if columns <= 0 {
		columns = 80
	}
	fraction := 0.0
	status := formatSeconds(now.Sub(c.started).Seconds()) + " so far"
	if c.fraction > 0 && c.reported.After(c.started) {
		fraction = c.fraction
		total := c.reported.Sub(c.started).Seconds() / fraction
		status = formatSeconds(total-now.Sub(c.started).Seconds()) + " left"
	}
	const widestStatus = len("100%, 59m59s so far")
	line := c.label + " "
	if cells := min(30, columns-len(c.label)-widestStatus-5); cells >= 5 {
		done := int(fraction * float64(cells))
		line += "[" + strings.Repeat("=", done) + strings.Repeat(" ", cells-done) + "] "
	}
	runes := []rune(fmt.Sprintf("%s%d%%, %s", line, int(100*fraction), status))
	return string(runes[:min(len(runes), columns-1)])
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
