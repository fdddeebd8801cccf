//go:build unix

package stack

import (
	"os"

	"golang.org/x/sys/unix"
)

func mapExecutable(code []byte) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, os.NewSyscallError("mmap", err)
	}
	copy(memory, code)
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		unmap(memory)
		return nil, os.NewSyscallError("mprotect", err)
	}
	flush(memory)
	return memory, nil
}

func unmap(memory []byte) { _ = unix.Munmap(memory) } // a failure only keeps the pages
