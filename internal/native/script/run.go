package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/bezout-lab/bezout/internal/native/script/host"
	"github.com/bezout-lab/bezout/internal/native/toolchain"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
	"github.com/bezout-lab/bezout/solver/progress"
)

// Files are the standard files of a program. None may be nil.
type Files struct{ Stdin, Stdout, Stderr *os.File }

// Options connect a running program to the outside.
type Options struct {
	Files
	// Args is its os.Args.
	Args        []string
	MemoryLimit int64
	Charts      figure.Renderer
	// Progress may be nil.
	Progress progress.Reporter
}

// Run runs the executable that Build returned, and passes it this process's
// signals. The error may be a *task.Panic, a *task.Exit, or context.Canceled for Ctrl-C.
func (p *Program) Run(ctx context.Context, executable string, options Options) error {
	signals := make(chan os.Signal, 8)
	for _, s := range forwarded {
		if !signal.Ignored(s) { // as under nohup; the program then ignores it too
			signal.Notify(signals, s)
		}
	}
	defer signal.Stop(signals)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// On Linux the program is killed when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	last := &lastWords{out: options.Stderr}
	cmd := &exec.Cmd{Path: executable, Args: options.Args, Stdin: options.Stdin, Stdout: options.Stdout, Stderr: last, WaitDelay: time.Second}
	requests, replies, err := start(cmd, options)
	if err != nil {
		toolchain.Forget(executable)
		return fmt.Errorf("cannot start the compiled script: %w", err)
	}
	defer closeAll(requests, replies)
	crashed, ended := make(chan *host.Crash, 1), make(chan error, 1)
	go func() { crashed <- serve(requests, replies, options) }()
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case s := <-signals:
			// The terminal has sent it too, and a script that handles it must not get it twice.
			if !slices.Contains(p.imports, "os/signal") || !isFromTerminal(s) {
				_ = cmd.Process.Signal(s) // it may have ended
			}
		case err := <-ended:
			if cmd.ProcessState == nil {
				return err
			}
			return p.outcome(cmd.ProcessState, <-crashed, last)
		}
	}
}

// start returns this process's ends of the pipes.
func start(cmd *exec.Cmd, options Options) (requests, replies *os.File, err error) {
	requests, theirRequests, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	theirReplies, replies, err := os.Pipe()
	defer closeAll(theirRequests, theirReplies)
	if err == nil {
		err = startWith(cmd, []*os.File{options.Stderr, theirRequests, theirReplies}, func(fds []uintptr) {
			settings, _ := json.Marshal(host.Settings{ // it has only numbers and a bool
				Stderr: fds[0], Requests: fds[1], Replies: fds[2], MemoryLimit: options.MemoryLimit, Progress: options.Progress != nil,
			})
			cmd.Env = append(os.Environ(), host.SettingsVariable+"="+string(settings))
		})
	}
	if err != nil {
		closeAll(requests, replies)
	}
	return requests, replies, err
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // a pipe has nothing to flush
	}
}

// serve answers the program until it ends, and returns its crash, if it reported one.
func serve(requests io.Reader, replies io.Writer, options Options) (crash *host.Crash) {
	decoder, encoder := json.NewDecoder(requests), json.NewEncoder(replies)
	for {
		var request host.Request
		var reply host.Reply
		var err error
		switch {
		case decoder.Decode(&request) != nil:
			return crash
		case request.Progress != nil:
			options.Progress(request.Progress.Label, request.Progress.Fraction)
		case request.Drawing != nil:
			if reply.Image, err = options.Charts.Draw(request.Drawing.Figure, request.Drawing.Format); err != nil {
				reply.Error = err.Error()
			}
		case crash == nil:
			crash = request.Crash
		}
		if encoder.Encode(reply) != nil {
			return crash
		}
	}
}

// runtimeExit is the status with which Go's runtime ends a program.
const runtimeExit = 2

func (p *Program) outcome(state *os.ProcessState, crash *host.Crash, last *lastWords) error {
	if crash == nil && state.ExitCode() == runtimeExit {
		crash = last.crash()
	}
	if crash != nil {
		return p.explain(crash)
	}
	last.flush()
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case status.Signaled() && status.Signal() == syscall.SIGINT, uint32(state.ExitCode()) == controlCExit:
		return context.Canceled
	case status.Signaled() && status.Signal() == syscall.SIGKILL:
		return errors.New("the script was killed, perhaps for want of memory")
	case status.Signaled():
		return &task.Exit{Code: 128 + int(status.Signal())}
	case !state.Success():
		return &task.Exit{Code: state.ExitCode()}
	}
	return nil
}

// controlCExit is Windows' STATUS_CONTROL_C_EXIT.
const controlCExit = 0xC000013A
