package kernel

import (
	"crypto/rand"
	"fmt"
	"html"
	"time"

	"github.com/bezout-lab/bezout/internal/show/display"
)

// A progressBar belongs to an output, under that one's lock.
type progressBar struct {
	running display.Computations
	ticking bool
	drawn   time.Time     // the start of the computation that it shows, if any
	id      string        // of its display, which serves a whole cell
	spent   time.Duration // in the computations that it has shown
}

// progress is a progress.Reporter.
func (o *output) progress(label string, fraction float64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.isMuted() || o.capture != nil {
		return
	}
	if o.bar.running.Report(label, fraction) {
		o.eraseProgress()
	}
	if !o.bar.ticking && len(o.bar.running) > 0 {
		o.bar.ticking = true
		time.AfterFunc(display.ProgressInterval, o.drawProgress)
	}
}

func (o *output) drawProgress() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.bar.ticking = len(o.bar.running) > 0; o.bar.ticking {
		time.AfterFunc(display.ProgressInterval, o.drawProgress)
	}
	c, ok := o.bar.running.Due()
	if !ok || o.batch && o.shown { // there it would only be left in the file
		return
	}
	o.bar.drawn = c.Started
	msgType := "update_display_data"
	if o.bar.id == "" {
		msgType, o.bar.id = "display_data", rand.Text()
	}
	status := c.Status()
	o.publishProgress(msgType, object{
		display.Plain: c.Label + " " + status,
		display.HTML: fmt.Sprintf(`<code>%s</code> <progress value="%.3f" max="1" style="width:20em;vertical-align:middle"></progress> %s`,
			html.EscapeString(c.Label), c.Fraction, status),
	})
}

func (o *output) publishProgress(msgType string, data object) {
	o.flushPending(false)
	o.publish(o.parent, msgType, object{"data": data, "metadata": object{}, "transient": object{"display_id": o.bar.id}})
}

// endCell forgets the computations and the drawing that a cell has abandoned.
func (o *output) endCell() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bar.running, o.capture = nil, nil
	o.eraseProgress()
}

// noteShown comes before any output but the bar, and needs the lock. It takes
// away the bar while that can still be done.
func (o *output) noteShown() {
	if !o.shown {
		o.eraseProgress()
	}
	o.shown = true
}

// eraseProgress needs the lock. The protocol can remove only all of a cell's output,
// so a bar beside other output becomes a line that gives the time.
func (o *output) eraseProgress() {
	if o.bar.drawn.IsZero() {
		return
	}
	o.bar.spent += time.Since(o.bar.drawn)
	o.bar.drawn = time.Time{}
	switch {
	case o.bar.id == "":
	case o.shown:
		o.publishProgress("update_display_data", aside(fmt.Sprint("computed for ", o.bar.spent.Round(time.Second))).Data)
	default:
		o.publish(o.parent, "clear_output", object{"wait": false})
		o.bar.id = ""
	}
}
