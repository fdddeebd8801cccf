package pages

import "syscall"

const (
	populateWrite = 23 // MADV_POPULATE_WRITE, which package syscall lacks
	// mostAtOnce is the bytes to map in one call, which Ctrl-C cannot stop.
	mostAtOnce = 32 << 20
)

// prepare asks for huge pages, and for many at once. A refusal only costs time.
func prepare(memory []byte) {
	_ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE)
	_ = syscall.Madvise(memory[:min(len(memory), mostAtOnce)], populateWrite)
}
