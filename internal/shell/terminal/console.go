package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/term"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/internal/show/display"
)

// A style is the parameter of an ANSI colour code.
type style string

const (
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	magenta style = "35"
	cyan    style = "36"
)

// A stream is standard output or standard error.
type stream struct {
	file       *os.File
	isTerminal bool
	colour     bool
	midLine    *atomic.Bool // shared by the streams of one terminal
	bar        *progressBar // if it is drawn on this stream's terminal
}

func newStream(file *os.File) *stream {
	s := &stream{file: file, isTerminal: term.IsTerminal(int(file.Fd())), midLine: new(atomic.Bool)}
	s.colour = s.isTerminal && understandsEscapes(file) && os.Getenv("NO_COLOR") == ""
	return s
}

func (s *stream) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if s.bar != nil {
		defer s.bar.hide()()
	}
	s.midLine.Store(p[len(p)-1] != '\n')
	return s.file.Write(p)
}

// writeLines writes text on lines of its own.
func (s *stream) writeLines(text string) error {
	if s.midLine.Load() {
		text = "\n" + text
	}
	if !strings.HasSuffix(text, "\n") || text == "\n" && s.midLine.Load() {
		text += "\n"
	}
	_, err := io.WriteString(s, text)
	return err
}

func (s *stream) paint(st style, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + string(st) + "m" + text + "\x1b[0m"
}

// width is 0 if the terminal does not say.
func (s *stream) width() int {
	columns, _, _ := term.GetSize(int(s.file.Fd()))
	return columns
}

// A console is the process's output.
type console struct {
	out, err *stream
	bar      *progressBar          // nil unless err is a terminal
	lost     atomic.Pointer[error] // why a value was not written
}

func newConsole() *console {
	c := &console{out: newStream(os.Stdout), err: newStream(os.Stderr)}
	if c.err.isTerminal && understandsEscapes(os.Stderr) {
		c.bar = &progressBar{stream: c.err}
		c.err.bar = c.bar
	}
	if c.out.isTerminal && c.err.isTerminal {
		c.out.midLine, c.out.bar = c.err.midLine, c.bar
	}
	return c
}

func (c *console) options(stdin task.Input, args ...string) session.Options {
	options := session.Options{Stdin: stdin, Stdout: c.out, Stderr: c.err, Screen: c, Args: args}
	if c.bar != nil {
		options.Progress = c.bar.report
	}
	return options
}

// endCell takes down the progress of work that was abandoned.
func (c *console) endCell() {
	if c.bar != nil {
		c.bar.reset()
	}
}

// Show, Update and Clear make a console a display.Screen.
func (c *console) Show(d display.Data)   { c.print(display.Text(d)) }
func (c *console) Update(d display.Data) { c.Show(d) }
func (c *console) Clear()                {}

func (c *console) print(text string) {
	if err := c.out.writeLines(text); err != nil {
		c.lost.Store(&err)
	}
}

// showResult fails if this or an earlier value could not be written.
func (c *console) showResult(result session.Result) error {
	if result.Page != "" {
		heading, rest, _ := strings.Cut(result.Page, "\n")
		c.print(c.out.paint(bold, heading) + "\n" + rest)
	}
	if result.Value != nil {
		c.Show(*result.Value)
	}
	if err := c.lost.Swap(nil); err != nil {
		return *err
	}
	return nil
}

func (c *console) showError(err error) {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		if i == 0 {
			lines[i] = c.err.paint(red, line)
		} else if strings.TrimSpace(line) == "^" {
			lines[i] = c.err.paint(green, line)
		}
	}
	_ = c.err.writeLines(strings.Join(lines, "\n")) // there is nowhere else to say so
}

func (c *console) showInterrupt() {
	if c.err.isTerminal {
		c.err.midLine.Store(true) // the terminal has echoed ^C
	}
	c.showError(session.ErrInterrupted)
}

func (c *console) notice(format string, args ...any) {
	_ = c.err.writeLines(c.err.paint(faint, fmt.Sprintf(format, args...)))
}
