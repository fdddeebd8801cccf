// Package kernel is the Jupyter kernel: protocol 5.5 over the evaluator that
// the prompt uses. It also registers the kernel with Jupyter.
package kernel

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// Options configure a Kernel. The zero value is ready to use.
type Options struct {
	// Log receives a line for each of the first few messages and connections refused.
	Log io.Writer
	// StateDir is where inputs are recorded, to be recovered if the process
	// dies. If it is empty, they are not.
	StateDir string
}

// A Kernel holds one set of variables and serves any number of clients.
type Kernel struct {
	options  Options
	server   *wire.Server
	requests *queue
	output   *output
	screen   *screen
	input    *input
	shutdown context.CancelFunc
	count    atomic.Int64 // of the cells in the history

	// These belong to the goroutine of Serve.
	session *session.Session
	history []historyEntry

	mu        sync.Mutex
	interrupt context.CancelFunc // of the running cell, if any
}

// Listen binds the ports that a connection file names. Call Serve next.
func Listen(connectionFile string, options Options) (*Kernel, error) {
	connection, err := wire.ReadConnection(connectionFile)
	if err != nil {
		return nil, err
	}
	if options.Log == nil {
		options.Log = io.Discard
	}
	server, err := wire.Listen(connection, options.Log)
	if err != nil {
		return nil, err
	}
	out := &output{publish: server.Publish, updates: map[string]object{}}
	return &Kernel{
		options: options, server: server, requests: newQueue(), output: out, screen: &screen{output: out}, input: newInput(server, out),
	}, nil
}

// subscriberWait is how long after its start the kernel holds requests back for
// want of a subscriber. ZeroMQ retries each connection on its own 100 to 200 ms
// clock, and output published before then would be lost.
const subscriberWait = 300 * time.Millisecond

// Serve answers clients until one asks for a shutdown, ctx is done, or the
// process that JPY_PARENT_PID names ends. It then closes the ports, so it may
// be called only once.
func (k *Kernel) Serve(ctx context.Context) {
	ctx, k.shutdown = context.WithCancel(ctx)
	defer k.server.Close()
	defer k.shutdown()
	context.AfterFunc(ctx, k.requests.close)
	go watchParent(ctx, k.shutdown)

	k.output.status(nil, "starting")
	k.server.Start(wire.Handlers{Shell: k.requests.push, Control: k.handleControl, Stdin: k.input.deliver})
	k.session = session.New(session.Options{
		Stdin:    k.input,
		Stdout:   k.output.stream("stdout"),
		Stderr:   k.output.stream("stderr"),
		Tips:     tipWriter{k.output},
		Screen:   k.screen,
		Progress: k.output.progress,
		StateDir: k.options.StateDir,
		Attended: true,
	})
	defer k.output.flush()
	defer k.session.Close()

	select {
	case <-k.server.Subscribed():
	case <-time.After(subscriberWait):
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		if request, ok := k.requests.pop(); ok {
			k.handleShell(ctx, request)
		}
	}
}

// Interrupt stops the running cell, if there is one. Its variables are kept.
func (k *Kernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.interrupt != nil {
		k.interrupt()
	}
}

// interruptible returns a context that Interrupt cancels.
func (k *Kernel) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	k.mu.Lock()
	defer k.mu.Unlock()
	ctx, k.interrupt = context.WithCancel(ctx)
	return ctx, k.interrupt
}
