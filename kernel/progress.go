package kernel

import (
	"crypto/rand"
	"fmt"
	"html"
	"time"

	"github.com/bezout-lab/bezout/internal/display"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

// A progressBar follows the computation that reported last. It belongs to an
// output, under that one's lock.
type progressBar struct {
	label    string
	fraction float64
	started  time.Time
	timer    *time.Timer // nil while nothing is being computed
	id       string      // of its display, once it is drawn
}

// progress is a progress.Reporter.
func (o *output) progress(label string, fraction float64) {
	if fraction >= 1 {
		o.endProgress()
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.muted {
		return
	}
	o.bar.label, o.bar.fraction = label, fraction
	if o.bar.timer != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(progressDelay, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.bar.timer == timer {
			o.drawProgress()
			timer.Reset(progressInterval)
		}
	})
	o.bar.timer, o.bar.started = timer, time.Now()
}

func (o *output) drawProgress() {
	msgType := "update_display_data"
	if o.bar.id == "" {
		msgType, o.bar.id = "display_data", rand.Text()
	}
	fraction, elapsed := o.bar.fraction, time.Since(o.bar.started)
	if !(fraction > 0) { // NaN too
		fraction = 0
	}
	figures := fmt.Sprintf("%d%%", int(100*fraction))
	if fraction >= 0.001 {
		left := time.Duration(float64(elapsed) * (1 - fraction) / fraction)
		figures += fmt.Sprintf(", about %v left", max(time.Second, left.Round(time.Second)))
	}
	o.publishProgress(msgType, object{
		display.Plain: o.bar.label + " " + figures,
		display.HTML: fmt.Sprintf(`<code>%s</code> <progress value="%.3f" max="1" style="width:20em;vertical-align:middle"></progress> %s`,
			html.EscapeString(o.bar.label), fraction, figures),
	})
}

func (o *output) publishProgress(msgType string, data object) {
	o.flushPending(false)
	o.publish(o.parent, msgType, object{"data": data, "metadata": object{}, "transient": object{"display_id": o.bar.id}})
}

// endProgress takes the bar away. The protocol can only empty one display, so
// if the cell has nothing else it is cleared too, which leaves no trace in the file.
func (o *output) endProgress() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.bar.timer != nil {
		o.bar.timer.Stop()
	}
	if o.bar.id != "" {
		o.publishProgress("update_display_data", object{})
		if !o.shown {
			o.publish(o.parent, "clear_output", object{"wait": false})
		}
	}
	o.bar = progressBar{}
}
