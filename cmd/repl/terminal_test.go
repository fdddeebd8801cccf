//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// patience is generous: these tests check what happens, not how soon.
const patience = time.Minute

const (
	ctrlC = "\x03"
	ctrlD = "\x04"
	up    = "\x1b[A"
)

// A user runs repl on a pseudo-terminal.
type user struct {
	t       *testing.T
	command *exec.Cmd
	keys    *os.File // the terminal emulator's end
	tty     *os.File
	exited  chan struct{}

	mu     sync.Mutex
	output []byte
	seen   int // of the text of output
}

type setup struct {
	args    []string
	env     []string
	state   string // a new folder if ""
	noWidth bool
}

func start(t *testing.T, s setup) *user {
	t.Helper()
	keys, tty, err := pty.Open()
	if err == nil && !s.noWidth {
		err = pty.Setsize(keys, &pty.Winsize{Rows: 40, Cols: 120})
	}
	if err != nil {
		t.Fatal(err)
	}
	if s.state == "" {
		s.state = t.TempDir()
	}
	u := &user{t: t, command: exec.Command("repl", s.args...), keys: keys, tty: tty, exited: make(chan struct{})}
	u.command.Dir = t.TempDir()
	u.command.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=", "GORACE=atexit_sleep_ms=0", "XDG_STATE_HOME="+s.state)
	u.command.Env = append(u.command.Env, s.env...)
	u.command.Stdin, u.command.Stdout, u.command.Stderr = tty, tty, tty
	u.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := u.command.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = u.command.Wait()
		close(u.exited)
	}()
	go func() { _, _ = io.Copy(u, keys) }()
	t.Cleanup(func() {
		_ = u.command.Process.Kill()
		<-u.exited
		_, _ = tty.Close(), keys.Close()
	})
	return u
}

// atPrompt starts a prompt and waits for it.
func atPrompt(t *testing.T, s setup) *user {
	t.Helper()
	u := start(t, s)
	u.sees(">>> ")
	return u
}

func (u *user) Write(p []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.output = append(u.output, p...)
	return len(p), nil
}

func (u *user) raw() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return string(u.output)
}

// escapes matches what is not text, and an escape sequence that is still arriving.
var escapes = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]|\x1b(\[[0-9;?]*)?$|\r`)

func (u *user) text() string { return escapes.ReplaceAllString(u.raw(), "") }

func (u *user) types(keys string) {
	u.t.Helper()
	if _, err := u.keys.WriteString(keys); err != nil {
		u.t.Fatal(err)
	}
}

// sees waits for text beyond what it last saw, and returns all up to its end.
func (u *user) sees(want string) string {
	u.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		fresh := u.text()[u.seen:]
		if i := strings.Index(fresh, want); i >= 0 {
			u.seen += i + len(want)
			return fresh[:i+len(want)]
		}
		if time.Now().After(deadline) {
			u.t.Fatalf("waited for %q, and the terminal has:\n%s", want, u.text())
		}
	}
}

// enters types a line, waits for the next first prompt, and returns the output.
func (u *user) enters(line string) string {
	u.t.Helper()
	u.types(line + "\r")
	u.sees("\n")
	return u.reply()
}

// reply returns the output up to the next first prompt.
func (u *user) reply() string {
	u.t.Helper()
	return strings.TrimSpace(strings.TrimSuffix(u.sees(">>> "), ">>> "))
}

func (u *user) gets(line, want string) {
	u.t.Helper()
	if got := u.enters(line); got != want {
		u.t.Fatalf("%s gave %q, want %q", line, got, want)
	}
}

func (u *user) resizes(columns uint16) {
	u.t.Helper()
	if err := pty.Setsize(u.keys, &pty.Winsize{Rows: 40, Cols: columns}); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) signals(sig os.Signal) {
	u.t.Helper()
	if err := u.command.Process.Signal(sig); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) seesExit(status int) {
	u.t.Helper()
	select {
	case <-u.exited:
	case <-time.After(patience):
		u.t.Fatalf("repl did not exit, and the terminal has:\n%s", u.text())
	}
	if got := u.command.ProcessState.ExitCode(); got != status {
		u.t.Fatalf("exit status %d, want %d; the terminal has:\n%s", got, status, u.text())
	}
}
