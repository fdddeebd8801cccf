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
	id      string // of its display, once it is drawn
}

// progress is a progress.Reporter.
func (o *output) progress(label string, fraction float64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.muted {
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
	if !ok {
		return
	}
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

// endProgress forgets the computations that a cell has abandoned.
func (o *output) endProgress() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bar.running = nil
	o.eraseProgress()
}

// eraseProgress needs the lock. The protocol can only empty one display, so if the
// cell has nothing else it is cleared too, which leaves no trace in the file.
func (o *output) eraseProgress() {
	if o.bar.id == "" {
		return
	}
	o.publishProgress("update_display_data", object{})
	if !o.shown {
		o.publish(o.parent, "clear_output", object{"wait": false})
	}
	o.bar.id = ""
}
