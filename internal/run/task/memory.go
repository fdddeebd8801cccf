package task

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
)

// SmallAllocation is the size in bytes below which Reserve never refuses.
const SmallAllocation = 16 << 20

// ErrOutOfMemory is in the error of all that would pass the memory limit.
var ErrOutOfMemory = errors.New("out of memory")

// Reserve fails the caller unless count items of the given size fit under the
// memory limit. The runtime's own refusal would kill the process.
func Reserve(count, size int64) {
	need := float64(count) * float64(size)
	if need < SmallAllocation {
		return
	}
	limit := float64(Current().MemoryLimit)
	fits := func() bool { return need+float64(HeapBytes()) <= limit }
	// Pooled frames keep their last values through one collection.
	for i := 0; i < 2 && need <= limit && !fits(); i++ {
		runtime.GC()
	}
	if !fits() {
		Failf("%w: %s more would pass the limit of %s", ErrOutOfMemory, FormatBytes(need), FormatBytes(limit))
	}
}

// HeapBytes is the size of the process's objects, garbage included.
func HeapBytes() int64 { return lessUntouched(metric("/memory/classes/heap/objects:bytes")) }

// LiveBytes is the size of the objects that the last collection found in use.
func LiveBytes() int64 { return lessUntouched(metric("/gc/heap/live:bytes")) }

// StackBytes is the size of all goroutines' stacks, which are no part of the heap.
func StackBytes() int64 { return metric("/memory/classes/heap/stacks:bytes") }

// crowd is how many goroutines a task starts between looks at their memory.
const crowd = 4096

// checkCrowd fails a task whose goroutines fill the memory. A watchdog would
// have to queue behind them all.
func (t *Task) checkCrowd(live int64) {
	if live%crowd == 0 && StackBytes()+LiveBytes() > t.MemoryLimit {
		t.Stop(&Fatal{fmt.Errorf("%w: %d goroutines at once pass the limit of %s", ErrOutOfMemory, live, FormatBytes(float64(t.MemoryLimit))), trace(nil)})
	}
}

func metric(name string) int64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// FormatBytes writes a size as people read it: "1.5 GiB".
func FormatBytes(n float64) string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	for n >= 1000 && len(units) > 1 {
		n, units = n/1024, units[1:]
	}
	return fmt.Sprintf("%.3g %s", n, units[0])
}
