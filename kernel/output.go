package kernel

import (
	"context"
	"html"
	"io"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// Printed text is gathered for flushDelay, or until there is maxChunk of it,
// since a message for each line is slow and Jupyter's server drops the excess.
const (
	flushDelay = 25 * time.Millisecond
	maxChunk   = 256 << 10
)

// An output publishes what cells print and display, in the order that they do.
// What a goroutine prints after its cell has ended goes to the latest cell.
type output struct {
	publish func(parent *wire.Message, msgType string, content any)

	mu       sync.Mutex
	parent   *wire.Message
	muted    bool
	batch    bool   // nobody is watching the cell
	shown    bool   // the cell has output besides a progress bar
	name     string // of the stream that text is for
	text     []byte
	flushDue bool
	pacer    pacer
	updates  map[string]object // the latest for each display, of those that came too fast to send
	bar      progressBar
	capture  *capture // takes the output while a slider is drawn
}

// begin directs output to the cell of a request.
func (o *output) begin(request *wire.Message, batch bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushPending(true)
	o.eraseProgress()
	o.parent, o.batch, o.shown, o.pacer = request, batch, false, pacer{}
	o.bar.id, o.bar.spent = "", 0
}

type audibleKey struct{}

// audible marks the context of a cell whose goroutines mute does not silence.
func audible(ctx context.Context) context.Context { return context.WithValue(ctx, audibleKey{}, true) }

// isMuted reports whether the calling goroutine's output is discarded, and needs the lock.
func (o *output) isMuted() bool { return o.muted && task.Context().Value(audibleKey{}) == nil }

// destination returns the request that the calling goroutine's output belongs to.
func (o *output) destination() (request *wire.Message, muted bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.parent, o.isMuted()
}

// mute discards the output of a silent request, until it is called with false.
func (o *output) mute(on bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushPending(true)
	o.muted = on
}

func (o *output) status(request *wire.Message, state string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushPending(request == o.parent)
	o.publish(request, "status", object{"execution_state": state})
}

// send publishes a message for the present cell, after the text before it.
func (o *output) send(msgType string, content object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.isMuted() {
		o.flushPending(true)
		if msgType != "execute_input" {
			o.noteShown()
		}
		o.emit(msgType, content)
	}
}

// emit needs the lock.
func (o *output) emit(msgType string, content any) {
	if o.capture == nil || !o.capture.take(msgType, content) {
		o.pacer.count()
		o.publish(o.parent, msgType, content)
	}
}

// pace slows a goroutine that has just caused a message, if there are too many.
func (o *output) pace() {
	o.mu.Lock()
	pause := o.pacer.pause()
	o.mu.Unlock()
	time.Sleep(pause)
}

// Show implements display.Screen.
func (o *output) Show(d display.Data) {
	o.send("display_data", o.bundle(d))
	o.pace()
}

// Update implements display.Screen. In a hot loop, later updates replace those not yet sent.
func (o *output) Update(d display.Data) {
	content := o.bundle(d)
	id, _ := d.Transient["display_id"].(string)
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.isMuted():
	case len(o.updates) > 0 || o.pacer.pause() > 0:
		o.updates[id] = content
		o.flushSoon()
	default:
		o.flushPending(true)
		o.emit("update_display_data", content)
	}
}

// Clear implements display.Screen.
func (o *output) Clear() {
	o.send("clear_output", object{"wait": false})
	o.pace()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bar.id = "" // it went too
}

// warn prints a line of the kernel's own on standard error.
func (o *output) warn(text string) { o.write("stderr", []byte(text+"\n")) }

// tip shows advice faintly. On standard error it would have the red of a failure.
func (o *output) tip(text string) { o.Show(aside(text)) }

func aside(text string) display.Data {
	return display.Rich(text, `<div class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap;opacity:0.7">`+html.EscapeString(text)+"</div>")
}

// A tipWriter makes a tip of each write.
type tipWriter struct{ output *output }

func (w tipWriter) Write(p []byte) (int, error) {
	w.output.tip(strings.TrimSuffix(string(p), "\n"))
	return len(p), nil
}

func (o *output) stream(name string) io.Writer { return streamWriter{o, name} }

type streamWriter struct {
	output *output
	name   string
}

func (w streamWriter) Write(p []byte) (int, error) {
	if switched := w.output.write(w.name, p); switched {
		w.output.pace()
	}
	return len(p), nil
}

// write reports whether the text before p was for the other stream.
func (o *output) write(name string, p []byte) (switched bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.isMuted() || len(p) == 0 {
		return false
	}
	if switched = name != o.name; switched {
		o.flushPending(true)
	}
	o.noteShown()
	o.name = name
	for len(p) > 0 {
		n := min(len(p), maxChunk-len(o.text))
		if o.text, p = append(o.text, p[:n]...), p[n:]; len(o.text) == maxChunk {
			o.flushPending(false)
		}
	}
	o.flushSoon()
	return switched
}

// flushSoon needs the lock.
func (o *output) flushSoon() {
	if !o.flushDue {
		o.flushDue = true
		time.AfterFunc(flushDelay, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.flushDue = false
			o.flushPending(false)
		})
	}
}

// expectInput readies the cell for the line that a notebook adds to its output.
func (o *output) expectInput() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushPending(true)
	o.noteShown()
}

func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushPending(true)
}

// flushPending sends the text and updates that wait, and needs the lock. Unless all
// is set, it keeps back the start of a character whose other bytes are to come.
func (o *output) flushPending(all bool) {
	n := len(o.text)
	for i := n - 1; !all && i >= max(0, len(o.text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(o.text[i]) {
			if !utf8.FullRune(o.text[i:]) {
				n = i
			}
			break
		}
	}
	if n > 0 {
		o.emit("stream", wire.Stream{Name: o.name, Text: string(o.text[:n])})
		o.text = append(o.text[:0], o.text[n:]...)
	}
	for _, content := range o.updates {
		o.emit("update_display_data", content)
	}
	clear(o.updates)
}
