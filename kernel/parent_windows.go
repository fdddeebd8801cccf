package kernel

import "syscall"

// parentProbe returns a function that reports whether the launcher has ended.
// On Windows, Jupyter passes an inherited handle in place of a process ID.
func parentProbe(handle int) (gone func() bool) {
	return func() bool {
		event, err := syscall.WaitForSingleObject(syscall.Handle(handle), 0)
		return err == nil && event == syscall.WAIT_OBJECT_0
	}
}
