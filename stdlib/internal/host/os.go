package host

import (
	"io"
	"os"
	"os/exec"

	"github.com/bezout-lab/bezout/internal/run/task"
)

func (p *Process) osTable() table {
	return table{
		"Args": &p.args, "Stdin": &p.stdin, "Stdout": &p.stdout, "Stderr": &p.stderr,
		"Exit": exit, "NewFile": newFile, "Open": openByName, "OpenFile": openFile, "ReadFile": readFile,

		"File.Close":       func(f *os.File) error { return open(f).Close() },
		"File.Read":        func(f *os.File, b []byte) (int, error) { return open(f).Read(b) },
		"File.ReadAt":      func(f *os.File, b []byte, offset int64) (int, error) { return open(f).ReadAt(b, offset) },
		"File.ReadFrom":    func(f *os.File, r io.Reader) (int64, error) { return open(f).ReadFrom(r) },
		"File.Seek":        func(f *os.File, offset int64, whence int) (int64, error) { return open(f).Seek(offset, whence) },
		"File.Sync":        func(f *os.File) error { return open(f).Sync() },
		"File.Truncate":    func(f *os.File, size int64) error { return open(f).Truncate(size) },
		"File.Write":       func(f *os.File, b []byte) (int, error) { return open(f).Write(b) },
		"File.WriteAt":     func(f *os.File, b []byte, offset int64) (int, error) { return open(f).WriteAt(b, offset) },
		"File.WriteString": func(f *os.File, s string) (int, error) { return open(f).WriteString(s) },
		"File.WriteTo":     func(f *os.File, w io.Writer) (int64, error) { return open(f).WriteTo(w) },
	}
}

// command makes a command that Ctrl-C kills.
func command(name string, args ...string) *exec.Cmd {
	return exec.CommandContext(task.Context(), name, args...)
}

// newFile never makes a second owner of a standard file's descriptor, which
// would close it when collected.
func newFile(fd uintptr, name string) *os.File {
	for _, f := range []*os.File{stdin, stdout, stderr} {
		if fd == f.Fd() {
			return f
		}
	}
	return os.NewFile(fd, name)
}

// standardFile returns the standard file of that name, or nil. Contest programs
// often open them so.
func standardFile(name string) *os.File {
	switch name {
	case "/dev/stdin":
		return stdin
	case "/dev/stdout":
		return stdout
	case "/dev/stderr":
		return stderr
	}
	return nil
}

func openByName(name string) (*os.File, error) { return openFile(name, os.O_RDONLY, 0) }

func openFile(name string, flag int, perm os.FileMode) (*os.File, error) {
	if f := standardFile(name); f != nil {
		return f, nil
	}
	return os.OpenFile(name, flag, perm)
}

func readFile(name string) ([]byte, error) {
	if f := standardFile(name); f != nil {
		return io.ReadAll(open(f))
	}
	if info, err := os.Stat(name); err == nil {
		task.Reserve(info.Size(), 1)
	}
	return os.ReadFile(name)
}
