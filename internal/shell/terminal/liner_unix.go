//go:build unix

package terminal

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/peterh/liner"
	"golang.org/x/sys/unix"
)

// newLiner returns a liner that reads the keys that feed writes. It keeps
// whatever os.Stdin is when it is made, but sets modes on the real terminal.
func (k *keyboard) newLiner() (*liner.State, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	stdin := os.Stdin
	os.Stdin = reader
	k.liner, k.toLiner = liner.NewLiner(), writer
	os.Stdin = stdin
	if k.editingMode, err = liner.TerminalMode(); err != nil {
		return nil, err
	}
	// liner lets Ctrl-C be a signal between two lines, and just after it prints a
	// prompt. The terminal would then drop the keys on both sides of it.
	flags := reflect.ValueOf(k.editingMode).Elem().FieldByName("Lflag")
	flags.SetUint(flags.Uint() &^ unix.ISIG)
	return k.liner, nil
}

// isPasting is false because pasted tabs never reach liner as Tab keys.
func (*keyboard) isPasting() bool { return false }

// edit reads one line. indent gives the text that a typed line starts with,
// and highlight colours a pasted one.
func (k *keyboard) edit(ctx context.Context, state *liner.State, prompt string, indent func() string, highlight func(string) string) (string, error) {
	if !k.editing.Load() {
		// liner redraws from the left edge. A row of spaces reaches the next row
		// only if something, perhaps another program, has left text on this one.
		_, _ = k.out.file.WriteString(strings.Repeat(" ", k.out.width()) + "\r\x1b[K")
	}
	k.startEditing()
	if end := bytes.IndexByte(k.in.unread, '\n'); end >= 0 && !slices.ContainsFunc(k.in.unread[:end], isEditingKey) {
		line := string(k.in.take(end + 1)[:end])
		_, err := k.out.Write([]byte(prompt + strings.ReplaceAll(highlight(line), "\t", indentation) + "\n"))
		return line, err
	}
	suggestion := ""
	if len(k.in.unread) == 0 {
		suggestion = indent()
	}
	ctx, stop := context.WithCancelCause(ctx)
	fed := make(chan struct{})
	go func() {
		defer close(fed)
		k.feed(ctx, suggestion)
	}()
	line, err := state.PromptWithSuggestion(prompt, suggestion, -1)
	if err == liner.ErrInternal {
		stop(err) // liner has left its reader running, which feed's Ctrl-C ends
	}
	stop(errLineEnded)
	<-fed
	return fromEditor.Replace(line), err
}

var errLineEnded = errors.New("the line has ended")

// feed passes keys to liner up to the one that ends the line, which is Ctrl-C if
// ctx is interrupted.
func (k *keyboard) feed(ctx context.Context, indent string) {
	for {
		for len(k.in.unread) == 0 {
			if err := k.in.fill(ctx); ctx.Err() != nil {
				if context.Cause(ctx) != errLineEnded {
					_, _ = k.toLiner.Write([]byte{keyInterrupt})
				}
				return
			} else if err != nil {
				_ = k.toLiner.Close()
				return
			}
		}
		n := len(k.in.unread)
		if i := bytes.IndexAny(k.in.unread, string([]byte{'\n', keyInterrupt, keyEnd, keySuspend})); i >= 0 {
			n = i + 1
		}
		keys := k.in.take(n)
		last := keys[n-1]
		if last == keySuspend {
			k.suspend()
			keys = append(keys[:n-1], keyRedraw...)
		}
		text := strings.Repeat("\b", unwantedIndent(indent, keys)) + toLiner.Replace(string(keys))
		if indent = ""; last == '\n' && k.out.colour {
			text = text[:len(text)-1] + repaintKeys + "\n"
		}
		if _, err := k.toLiner.WriteString(text); err != nil || last == '\n' || last == keyInterrupt {
			return
		}
	}
}

var toLiner = strings.NewReplacer("\t", shownTab, string(rune(keyComplete)), "\t")

// unwantedIndent is how much of the indentation that a line was given does not
// suit its first keys.
func unwantedIndent(indent string, keys []byte) int {
	switch keys[0] {
	case '}', ')', ']':
		return min(len(indent), len(indentation))
	case ' ', '\t', keyComplete, keyEnd, '\x1b':
		return len(indent)
	}
	return 0
}

// suspend does for Ctrl-Z what the terminal does outside the editor.
func (k *keyboard) suspend() {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, unix.SIGCONT)
	defer signal.Stop(resumed)
	k.stopEditing()
	_ = unix.Kill(0, unix.SIGTSTP)
	select {
	case <-resumed:
	case <-time.After(time.Second): // with no shell to return to, the signal is ignored
	}
	k.startEditing()
}
