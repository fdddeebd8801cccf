package terminal

import (
	"strings"
	"sync"
	"time"

	"github.com/bezout-lab/bezout/internal/show/display"
)

// A progressBar is one line of a terminal, drawn again and again.
type progressBar struct {
	stream *stream

	mu      sync.Mutex
	running display.Computations
	ticking bool
	drawn   bool
}

// report is a progress.Reporter.
func (b *progressBar) report(label string, fraction float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running.Report(label, fraction) {
		b.erase()
	}
	if !b.ticking && len(b.running) > 0 {
		b.ticking = true
		time.AfterFunc(display.ProgressInterval, b.tick)
	}
}

func (b *progressBar) tick() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ticking = len(b.running) > 0; b.ticking {
		time.AfterFunc(display.ProgressInterval, b.tick)
	}
	c, ok := b.running.Due()
	if !ok {
		return
	}
	start := "\r"
	if b.stream.midLine.Swap(false) {
		start = "\n" // keep what the cell has printed
	}
	_, _ = b.stream.file.WriteString(start + b.stream.paint(cyan, progressLine(c, b.stream.width())) + "\x1b[K")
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

// progressLine is narrower than the terminal, since a line that wraps cannot be redrawn.
func progressLine(c display.Computation, columns int) string {
	if columns <= 0 {
		columns = 80
	}
	const widestStatus = len("100%, 59m59s so far")
	line := c.Label + " "
	if cells := min(30, columns-len(c.Label)-widestStatus-5); cells >= 5 {
		done := int(c.Fraction * float64(cells))
		line += "[" + strings.Repeat("=", done) + strings.Repeat(" ", cells-done) + "] "
	}
	runes := []rune(line + c.Status())
	return string(runes[:min(len(runes), columns-1)])
}
