//go:build unix

package terminal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"time"

	"github.com/peterh/liner"
	"golang.org/x/sys/unix"
)

const (
	keyComplete  = 0x00 // stands for the Tab key, where a tab is text
	keyInterrupt = 0x03
	keyEnd       = 0x04
	keySuspend   = 0x1a

	pasteModeOn, pasteModeOff = "\x1b[?2004h", "\x1b[?2004l"
	pasteStart, pasteEnd      = "\x1b[200~", "\x1b[201~"

	// keyPatience is far below the gap between a typist's keys, and above that
	// between the pieces of a paste.
	keyPatience = 15 * time.Millisecond
	// escapePatience is for the rest of an escape sequence, which a network may split.
	escapePatience = 100 * time.Millisecond
	// pastePatience is for a paste whose end the terminal has yet to announce.
	pastePatience = 2 * time.Second
)

// A keyboard is the only reader of the terminal. The terminal is in the user's
// own mode, except while lines are being edited.
type keyboard struct {
	*console
	in *input

	wakeReader, wakeWriter *os.File // ends a wait for keys
	userMode, editingMode  liner.ModeApplier
	switching              sync.Mutex // is held while the mode changes
	editing                atomic.Bool
	liner                  *liner.State
	toLiner                *os.File
	signals                chan os.Signal
}

func openKeyboard(c *console) (k *keyboard, err error) {
	k = &keyboard{console: c, signals: make(chan os.Signal, 3)}
	if k.userMode, err = liner.TerminalMode(); err != nil {
		return nil, err
	}
	if k.wakeReader, k.wakeWriter, err = os.Pipe(); err != nil {
		return nil, err
	}
	k.in = newInput(keyPatience, k.receive)
	k.in.onData, k.in.endKey = k.echoData, []byte{keyEnd}
	signal.Notify(k.signals, unix.SIGTERM, unix.SIGHUP, unix.SIGCONT)
	go k.handleSignals()
	return k, nil
}

func (k *keyboard) handleSignals() {
	for sig := range k.signals {
		if sig == unix.SIGCONT {
			k.resume()
			continue
		}
		k.stopEditing()
		signal.Reset(sig)
		_ = unix.Kill(os.Getpid(), sig.(unix.Signal))
	}
}

// resume takes the terminal back from the shell, which set its own mode while
// the process was stopped.
func (k *keyboard) resume() {
	k.switching.Lock()
	defer k.switching.Unlock()
	if k.editing.Load() {
		k.applyEditingMode()
		_, _ = k.toLiner.WriteString(keyRedraw)
	}
}

func (k *keyboard) close() {
	signal.Stop(k.signals)
	close(k.signals)
	k.stopEditing()
	if k.liner != nil {
		_ = errors.Join(k.liner.Close(), k.toLiner.Close())
	}
	_ = errors.Join(k.wakeReader.Close(), k.wakeWriter.Close())
}

func (k *keyboard) startEditing() {
	if k.editing.Load() {
		return
	}
	k.switching.Lock()
	k.editing.Store(true)
	k.applyEditingMode()
	k.switching.Unlock()
	// Linux keeps a Ctrl-D that was typed during a cell as a zero byte.
	if early := k.readWithin(0); len(early) > 0 {
		k.in.add(k.finishBurst(bytes.ReplaceAll(early, []byte{0}, []byte{keyEnd})))
	}
}

func (k *keyboard) applyEditingMode() {
	_ = k.editingMode.ApplyMode() // a terminal that has gone fails the next read
	_, _ = k.out.file.WriteString(pasteModeOn)
}

func (k *keyboard) stopEditing() {
	k.switching.Lock()
	defer k.switching.Unlock()
	if k.editing.Swap(false) {
		_, _ = k.out.file.WriteString(pasteModeOff)
		_ = k.userMode.ApplyMode()
	}
}

// lend hands the terminal to a cell. It reports whether Ctrl-C was pressed so
// soon after Enter that it came as a key, not as a signal.
func (k *keyboard) lend() (interrupted bool) {
	if k.editing.Load() {
		k.in.add(k.finishBurst(k.readWithin(0)))
		k.stopEditing()
		k.in.afterCR = false // from here on, Enter gives a line feed
		k.in.add(k.readWithin(0))
	}
	interrupted = len(k.in.unread) > 0 && k.in.unread[0] == keyInterrupt
	k.in.lend()
	return interrupted
}

func (k *keyboard) reclaim() {
	k.in.reclaim()
	_ = k.userMode.ApplyMode() // the cell may have run a program that changed it
}

// discard drops what was typed or pasted ahead of a Ctrl-C, as the terminal does.
func (k *keyboard) discard() {
	k.in.data = nil
	if i := bytes.IndexByte(k.in.unread, keyInterrupt); i >= 0 {
		k.in.take(i + 1)
	} else {
		k.in.take(len(k.in.unread))
	}
}

// echoData is the input's onData. Lines that came while editing have not been shown.
func (k *keyboard) echoData(line []byte, waiting bool) {
	if waiting && k.liner != nil {
		_, _ = k.out.Write(line)
	}
	k.promptStream().midLine.Store(false)
}

func (k *keyboard) receive(ctx context.Context) ([]byte, error) {
	keys, err := k.read(ctx)
	if err == nil && k.editing.Load() {
		keys = k.finishBurst(keys)
	}
	return keys, err
}

// finishBurst reads all that was sent together with keys, and returns it with
// keyComplete for each Tab key. A tab is text if the terminal marked it as
// pasted, or if more text came right behind it.
func (k *keyboard) finishBurst(keys []byte) []byte {
	if len(keys) == 0 || len(keys) == 1 && keys[0] >= ' ' {
		return keys
	}
	for inPaste, searched := false, 0; ; {
		fresh := keys[max(0, searched-len(pasteStart)):]
		if start, end := bytes.LastIndex(fresh, []byte(pasteStart)), bytes.LastIndex(fresh, []byte(pasteEnd)); start != end {
			inPaste = start > end
		}
		patience := keyPatience
		if inPaste {
			patience = pastePatience
		} else if unfinishedEscape().Match(fresh) {
			patience = escapePatience
		}
		more := k.readWithin(patience)
		if len(more) == 0 {
			return decodeBurst(keys)
		}
		keys, searched = append(keys, more...), len(keys)
	}
}

func decodeBurst(keys []byte) (text []byte) {
	for i := len(keys) - 1; i >= 0 && keys[i] == '\t'; i-- {
		keys[i] = keyComplete
	}
	for len(keys) > 0 {
		typed, rest, _ := bytes.Cut(keys, []byte(pasteStart))
		pasted, rest, _ := bytes.Cut(rest, []byte(pasteEnd))
		text = append(text, translateKeys(typed)...)
		for _, b := range pasted {
			if !isEditingKey(b) {
				text = append(text, b)
			}
		}
		keys = rest
	}
	return text
}

func isEditingKey(b byte) bool { return b < ' ' && b != '\t' && b != '\n' && b != '\r' || b == 0x7f }

func (k *keyboard) readWithin(patience time.Duration) []byte {
	timeout := unix.NsecToTimeval(int64(patience))
	for {
		switch ready, err := k.wait(&timeout, false); {
		case err == unix.EINTR:
		case ready:
			keys, _ := readStdin()
			return keys
		default:
			return nil
		}
	}
}

// read never starts a read that could block, so giving up leaves the next line
// to whoever wants it.
func (k *keyboard) read(ctx context.Context) ([]byte, error) {
	defer context.AfterFunc(ctx, func() { _, _ = k.wakeWriter.Write([]byte{0}) })()
	for ctx.Err() == nil {
		ready, err := k.wait(nil, true)
		if err != nil && err != unix.EINTR {
			return nil, err
		}
		if ready && ctx.Err() == nil {
			return readStdin()
		}
	}
	return nil, ctx.Err()
}

// wait uses select because macOS cannot poll a terminal.
func (k *keyboard) wait(timeout *unix.Timeval, wakeable bool) (ready bool, err error) {
	wake := int(k.wakeReader.Fd())
	var files unix.FdSet
	files.Set(unix.Stdin)
	if wakeable {
		files.Set(wake)
	}
	if _, err := unix.Select(wake+1, &files, nil, nil, timeout); err != nil {
		return false, err
	}
	if files.IsSet(wake) {
		_, err = k.wakeReader.Read(make([]byte, 64))
	}
	return files.IsSet(unix.Stdin), err
}

func readStdin() ([]byte, error) {
	buffer := make([]byte, 4096)
	n, err := os.Stdin.Read(buffer)
	if errors.Is(err, unix.EIO) {
		err = io.EOF // the terminal has hung up
	}
	return buffer[:n], err
}

func understandsEscapes(*os.File) bool { return os.Getenv("TERM") != "dumb" }
