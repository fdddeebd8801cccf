package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// SettingsVariable is the environment variable that holds Settings as JSON.
const SettingsVariable = "BEZOUT_SCRIPT"

// Settings are what a script is started with.
type Settings struct {
	// Stderr is the user's standard error. Descriptor 2, where the runtime
	// writes when it dies, leads to the parent.
	Stderr uintptr
	// Requests and Replies are pipes of JSON values.
	Requests, Replies uintptr
	MemoryLimit       int64
	Progress          bool
}

// A Request has one field set, and gets one Reply.
type Request struct {
	Progress *Progress
	Drawing  *Drawing
	Crash    *Crash
}

// Progress is one call of a progress.Reporter.
type Progress struct {
	Label    string
	Fraction float64
}

// A Drawing asks for an image file.
type Drawing struct {
	Figure figure.Figure
	Format figure.Format
}

// A Crash is why a script ended early.
type Crash struct {
	Message string
	// Panic is not set for the failure of a built-in, or of the runtime.
	Panic bool
	// Stack is a traceback in the runtime's form.
	Stack string
}

// A Reply is empty except after a Drawing.
type Reply struct {
	Image []byte
	Error string
}

// A link is the script's end of the pipes.
type link struct {
	// runtimeStderr keeps descriptor 2 from being closed as garbage.
	runtimeStderr *os.File

	mu       sync.Mutex
	requests *json.Encoder
	replies  *json.Decoder

	reports sync.Mutex
	running map[string]computation
}

func connect() (*link, Settings) {
	var settings Settings
	if err := json.Unmarshal([]byte(os.Getenv(SettingsVariable)), &settings); err != nil {
		fmt.Fprintln(os.Stderr, "This is a compiled script; start it with repl run --native FILE.")
		os.Exit(2)
	}
	_ = os.Unsetenv(SettingsVariable) // it fails only for a malformed name
	stderr := inherit(syscall.CloseOnExec, settings.Stderr, os.Stderr.Name())
	*os.Stderr, *stderr = *stderr, *os.Stderr // packages such as log already hold the pointer
	return &link{
		runtimeStderr: stderr,
		requests:      json.NewEncoder(inherit(syscall.CloseOnExec, settings.Requests, "requests")),
		replies:       json.NewDecoder(inherit(syscall.CloseOnExec, settings.Replies, "replies")),
		running:       map[string]computation{},
	}, settings
}

// inherit opens a descriptor, which Windows calls a handle, and keeps it from
// the commands that the script starts.
func inherit[Descriptor ~int | ~uintptr](closeOnExec func(Descriptor), fd uintptr, name string) *os.File {
	closeOnExec(Descriptor(fd))
	return os.NewFile(fd, name)
}

func (l *link) call(request Request) (reply Reply, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err = l.requests.Encode(request); err == nil {
		err = l.replies.Decode(&reply)
	}
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// Draw makes a link a figure.Renderer.
func (l *link) Draw(f figure.Figure, format figure.Format) ([]byte, error) {
	reply, err := l.call(Request{Drawing: &Drawing{f, format}})
	return reply.Image, err
}

func (l *link) crash(c Crash) {
	if _, err := l.call(Request{Crash: &c}); err != nil {
		fmt.Fprintln(os.Stderr, c.Message)
	}
	os.Exit(1)
}

// reportInterval keeps short computations, and most reports of long ones, off the pipes.
const reportInterval = 50 * time.Millisecond

type computation struct {
	since time.Time // its start, or the last report that was sent
	sent  bool
}

// report is a progress.Reporter. It waits for the parent, so that the bar is
// gone before the script prints the result.
func (l *link) report(label string, fraction float64) {
	l.reports.Lock()
	defer l.reports.Unlock()
	c, known := l.running[label]
	send := known && time.Since(c.since) >= reportInterval
	if fraction >= 1 {
		delete(l.running, label)
		send = c.sent
	} else if send || !known {
		l.running[label] = computation{time.Now(), send}
	}
	if send {
		_, _ = l.call(Request{Progress: &Progress{label, fraction}}) // the work goes on without a bar
	}
}
