package host

import (
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// In a cell, the real standard files mean the streams of the running task.
var stdin, stdout, stderr = os.Stdin, os.Stdout, os.Stderr

func isStandard(f *os.File) bool { return f == stdin || f == stdout || f == stderr }

// A stream stands in for a standard file, and behaves as a pipe would.
type stream struct{ *os.File }

// Stream returns the stand-in for f, if it is a standard file.
func Stream(f *os.File) (io.ReadWriter, bool) {
	if !isStandard(f) {
		return nil, false
	}
	return stream{f}, true
}

// Unstream returns the file that v stands in for.
func Unstream(v any) (*os.File, bool) {
	s, ok := v.(stream)
	return s.File, ok
}

// file is the methods of *os.File that a stream overrides.
type file interface {
	io.ReadWriteSeeker
	io.ReaderAt
	io.WriterAt
	io.ReaderFrom
	io.WriterTo
	io.StringWriter
	io.Closer
	Sync() error
	Truncate(size int64) error
}

// open gives what I/O on f must go through.
func open(f *os.File) file {
	if isStandard(f) {
		return stream{f}
	}
	return f
}

// runningTask ends the goroutine if its task has been stopped.
func runningTask() *task.Task {
	t := task.Current()
	if t.Stopped() {
		runtime.Goexit()
	}
	return t
}

func (s stream) Read(p []byte) (int, error) {
	t := runningTask()
	switch {
	case s.File != stdin:
		return 0, s.fail("read", syscall.EBADF)
	case len(p) == 0:
		return 0, nil
	case t.Stdin == nil:
		return 0, io.EOF
	}
	n, err := t.Stdin.ReadContext(t.Context(), p)
	if err != nil {
		task.ExitIfStopped()
	}
	return n, err
}

func (s stream) Write(p []byte) (int, error) {
	t := runningTask()
	w := t.Stdout
	switch s.File {
	case stdin:
		return 0, s.fail("write", syscall.EBADF)
	case stderr:
		w = t.Stderr
	}
	if w == nil {
		return len(p), nil
	}
	return w.Write(p)
}

func (s stream) WriteString(text string) (int, error) { return s.Write([]byte(text)) }

// The wrappers hide these very methods from io.Copy.

func (s stream) ReadFrom(r io.Reader) (int64, error) { return io.Copy(struct{ io.Writer }{s}, r) }
func (s stream) WriteTo(w io.Writer) (int64, error)  { return io.Copy(w, struct{ io.Reader }{s}) }

// Close does nothing, for later cells need the stream.
func (s stream) Close() error { return nil }
func (s stream) Sync() error  { return nil }

var errNoSeek = errors.New("illegal seek")

func (s stream) Seek(int64, int) (int64, error)     { return 0, s.fail("seek", errNoSeek) }
func (s stream) ReadAt([]byte, int64) (int, error)  { return 0, s.fail("read", errNoSeek) }
func (s stream) WriteAt([]byte, int64) (int, error) { return 0, s.fail("write", errNoSeek) }
func (s stream) Truncate(int64) error               { return s.fail("truncate", syscall.EINVAL) }

func (s stream) fail(op string, err error) error {
	return &os.PathError{Op: op, Path: s.Name(), Err: err}
}

// A followingWriter writes to whichever file a variable holds at the time.
type followingWriter struct{ variable **os.File }

func (w followingWriter) Write(p []byte) (int, error) { return open(*w.variable).Write(p) }
