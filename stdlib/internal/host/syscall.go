package host

import (
	"io"
	"os"
	"syscall"
)

// syscallTable has the forms that Unix has, on every platform.
func syscallTable() table {
	return table{
		"Exit": exit, "Stdin": new(0), "Stdout": new(1), "Stderr": new(2),
		"Read": byDescriptor(stream.Read, syscall.Read), "Write": byDescriptor(stream.Write, syscall.Write),
	}
}

// byDescriptor sends descriptors 0, 1 and 2 to the running task's streams.
func byDescriptor[Handle ~int | ~uintptr](
	standard func(stream, []byte) (int, error), other func(Handle, []byte) (int, error),
) func(fd int, p []byte) (int, error) {
	return func(fd int, p []byte) (int, error) {
		if fd < 0 || fd > 2 {
			return other(Handle(fd), p)
		}
		n, err := standard(stream{[]*os.File{stdin, stdout, stderr}[fd]}, p)
		if err == io.EOF { // the system call gives 0 and no error
			err = nil
		}
		return n, err
	}
}
