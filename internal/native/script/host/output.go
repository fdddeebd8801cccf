package host

import (
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/printable"
)

// A lineWriter is a file that knows whether its last line is unfinished.
type lineWriter struct {
	file    *os.File
	midLine atomic.Bool
}

var stdout = &lineWriter{file: os.Stdout}

func (w *lineWriter) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.midLine.Store(p[len(p)-1] != '\n')
	}
	return w.file.Write(p)
}

func (w *lineWriter) WriteString(s string) (int, error) { return w.Write([]byte(s)) }

// Tracked returns w, or if that is standard output, a writer to it that lets
// the next value be shown on a line of its own.
func Tracked(w io.Writer) io.Writer {
	if w == io.Writer(stdout.file) {
		return stdout
	}
	return w
}

// TrackedFile is Tracked for a call of a file's own methods.
func TrackedFile(f *os.File) interface {
	io.Writer
	io.StringWriter
} {
	if f == stdout.file {
		return stdout
	}
	return f
}

type screen struct{}

func (screen) Show(d display.Data) {
	text := display.Text(d)
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if stdout.midLine.Load() {
		text = "\n" + text
	}
	_, err := stdout.WriteString(text)
	task.Check(err)
}

func (s screen) Update(d display.Data) { s.Show(d) }
func (screen) Clear()                  {}

// Show shows the values of a top-level expression.
func Show(values ...any) { screen{}.Show(display.Value(values...)) }

// ShowIfFailed is Show for a call whose results matter only if the last is an error.
func ShowIfFailed(values ...any) {
	if values[len(values)-1] != nil {
		Show(values...)
	}
}

// BuiltinPrint is print, which would otherwise write to the runtime's descriptor.
func BuiltinPrint(values ...any) { task.Print(values, false) }

// BuiltinPrintln is the same for println.
func BuiltinPrintln(values ...any) { task.Print(values, true) }

// Print is fmt.Print to Tracked output.
func Print(a ...any) (int, error) { return printable.Fprint(Tracked(os.Stdout), a...) }

// Println is fmt.Println to Tracked output.
func Println(a ...any) (int, error) { return printable.Fprintln(Tracked(os.Stdout), a...) }

// Printf is fmt.Printf to Tracked output.
func Printf(format string, a ...any) (int, error) {
	return printable.Fprintf(Tracked(os.Stdout), format, a...)
}
