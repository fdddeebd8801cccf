package task

import (
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// A large array costs nothing until its pages are touched, and contest programs size
// theirs for the largest test. So such arrays count only as far as the process is resident.

var sparseBytes atomic.Int64

// NoteSparse says that the new object at p may stay mostly untouched.
func NoteSparse(p unsafe.Pointer, size int64) {
	sparseBytes.Add(size)
	runtime.AddCleanup((*byte)(p), func(size int64) { sparseBytes.Add(-size) }, size)
}

// lessUntouched takes from a size of the heap what sparse objects have not touched.
func lessUntouched(heap int64) int64 {
	sparse := sparseBytes.Load()
	if sparse == 0 {
		return heap
	}
	var pages, resident int64
	text, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(text), &pages, &resident); err != nil { // only Linux tells
		return heap
	}
	return max(heap-sparse, min(heap, resident*int64(os.Getpagesize())))
}
