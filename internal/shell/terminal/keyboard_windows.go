package terminal

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/peterh/liner"
	"golang.org/x/sys/windows"
)

// A keyboard is the console. liner reads its key events directly, so there is
// no looking ahead at a paste, and its input serves only cells and unedited lines.
type keyboard struct {
	*console
	in                    *input
	userMode, editingMode liner.ModeApplier
}

func openKeyboard(c *console) (k *keyboard, err error) {
	k = &keyboard{console: c}
	k.in = newInput(0, k.receive)
	k.in.onData = func([]byte, bool) { c.promptStream().midLine.Store(false) }
	k.userMode, err = liner.TerminalMode()
	return k, err
}

func (k *keyboard) close() { k.stopEditing() }

func (k *keyboard) newLiner() (state *liner.State, err error) {
	state = liner.NewLiner()
	k.editingMode, err = liner.TerminalMode()
	return state, err
}

func (k *keyboard) edit(_ context.Context, state *liner.State, prompt string, _ func() string, _ func(string) string) (string, error) {
	if err := k.editingMode.ApplyMode(); err != nil {
		return "", err
	}
	if k.out.midLine.Load() {
		_, _ = io.WriteString(k.out, "\n")
	}
	line, err := state.Prompt(prompt)
	return fromEditor.Replace(line), err
}

func (k *keyboard) stopEditing() {
	_ = k.userMode.ApplyMode() // a console that has gone fails the next read
}

func (k *keyboard) lend() (interrupted bool) {
	k.stopEditing()
	k.in.lend()
	return false
}

func (k *keyboard) reclaim() { k.in.reclaim() }

func (k *keyboard) discard() {
	k.in.unread, k.in.data = nil, nil
	_ = windows.FlushConsoleInputBuffer(windows.Stdin)
}

// isPasting reports whether more is waiting than the release of the Tab key.
func (*keyboard) isPasting() bool {
	var events uint32
	return windows.GetNumberOfConsoleInputEvents(windows.Stdin, &events) == nil && events > 1
}

func (k *keyboard) receive(ctx context.Context) ([]byte, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	done := make(chan struct{})
	defer close(done)
	defer context.AfterFunc(ctx, func() { cancelRead(done) })()
	buffer := make([]byte, 4096)
	n, err := os.Stdin.Read(buffer)
	if n == 0 && err == io.EOF {
		// Ctrl-C also ends the read with nothing, a moment before its signal comes.
		select {
		case <-ctx.Done():
		case <-time.After(100 * time.Millisecond):
		}
	}
	if n == 0 && ctx.Err() != nil {
		err = ctx.Err()
	}
	return buffer[:n], err
}

// cancelRead keeps trying, since the read may not have begun.
func cancelRead(done <-chan struct{}) {
	for {
		_ = windows.CancelIoEx(windows.Stdin, nil)
		select {
		case <-done:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func understandsEscapes(f *os.File) bool {
	var mode uint32
	handle := windows.Handle(f.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
