package kernel

import (
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/display"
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
	shown    bool   // the cell has output besides a progress bar
	name     string // of the stream that text is for
	text     []byte
	flushDue bool
	bar      progressBar
}

// begin directs output to the cell of a request.
func (o *output) begin(request *wire.Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushText(true)
	o.parent, o.shown = request, false
}

// mute discards output until it is called with false.
func (o *output) mute(on bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushText(true)
	o.muted = on
}

func (o *output) status(request *wire.Message, state string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushText(request == o.parent)
	o.publish(request, "status", object{"execution_state": state})
}

// send publishes a message for the present cell, after the text before it.
func (o *output) send(msgType string, content object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.muted {
		o.flushText(true)
		o.shown = o.shown || msgType != "execute_input"
		o.publish(o.parent, msgType, content)
	}
}

// Show implements display.Screen.
func (o *output) Show(d display.Data) { o.send("display_data", o.bundle(d)) }

// Update implements display.Screen.
func (o *output) Update(d display.Data) { o.send("update_display_data", o.bundle(d)) }

// Clear implements display.Screen.
func (o *output) Clear() {
	o.send("clear_output", object{"wait": false})
	o.mu.Lock()
	defer o.mu.Unlock()
	o.bar.id = "" // it went too
}

// notice prints a line of the kernel's own.
func (o *output) notice(text string) { o.write("stderr", []byte(text+"\n")) }

func (o *output) stream(name string) io.Writer { return streamWriter{o, name} }

type streamWriter struct {
	output *output
	name   string
}

func (w streamWriter) Write(p []byte) (int, error) {
	w.output.write(w.name, p)
	return len(p), nil
}

func (o *output) write(name string, p []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.muted || len(p) == 0 {
		return
	}
	if name != o.name {
		o.flushText(true)
	}
	o.name, o.shown = name, true
	for len(p) > 0 {
		n := min(len(p), maxChunk-len(o.text))
		if o.text, p = append(o.text, p[:n]...), p[n:]; len(o.text) == maxChunk {
			o.flushText(false)
		}
	}
	if !o.flushDue {
		o.flushDue = true
		time.AfterFunc(flushDelay, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.flushDue = false
			o.flushText(false)
		})
	}
}

func (o *output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushText(true)
}

// flushText needs the lock. Unless all is set, it keeps back the start of a
// character whose other bytes are yet to be written.
func (o *output) flushText(all bool) {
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
		o.publish(o.parent, "stream", wire.Stream{Name: o.name, Text: string(o.text[:n])})
		o.text = append(o.text[:0], o.text[n:]...)
	}
}
