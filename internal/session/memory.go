package session

import (
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pbnjay/memory"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// memoryVariable names the environment variable that sets the limit on the heap.
const memoryVariable = "BEZOUT_MEMORY"

func defaultMemoryLimit(warnings io.Writer) int64 {
	if setting := os.Getenv(memoryVariable); setting != "" {
		if limit, ok := parseBytes(setting); ok {
			return limit
		}
		fprintf(warnings, "warning: %s=%q is not a size of at least 64MiB, such as 4GiB or 500MB, and is ignored\n", memoryVariable, setting)
	}
	total := int64(memory.TotalMemory())
	if total <= 0 {
		total = 8 << 30
	}
	// A container may have less than its machine.
	for _, path := range []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if text, err := os.ReadFile(path); err == nil {
			if limit, ok := parseBytes(string(text)); ok {
				total = min(total, limit)
			}
		}
	}
	return total / 2
}

// parseBytes reads "512M", "1.5GB" or "4GiB". All units are powers of 1024.
func parseBytes(text string) (int64, bool) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(strings.TrimSpace(text)), "B"), "I")
	unit := 1.0
	for i, letter := range "KMGT" {
		if number, ok := strings.CutSuffix(text, string(letter)); ok {
			text, unit = number, math.Pow(1024, float64(i+1))
		}
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return int64(n * unit), err == nil && 64<<20 <= n*unit && n*unit < 1<<62
}

const (
	memoryPoll = 10 * time.Millisecond
	// headroom lets cells run while the variables alone fill the limit, so that
	// the user can look at them and free some.
	headroom = 32 << 20
)

// watchMemory stops t if the heap, with the stacks, grows past the limit, until stop is called.
func watchMemory(t *task.Task) (stop func()) {
	over := make(chan struct{})
	start := task.HeapBytes() + task.StackBytes()
	go func() {
		ticker := time.NewTicker(memoryPoll)
		defer ticker.Stop()
		limit := max(t.MemoryLimit, start+headroom)
		for {
			select {
			case <-over:
				return
			case <-ticker.C:
			}
			if task.HeapBytes()+task.StackBytes() <= limit {
				continue
			}
			t.Hold(runtime.GC) // or the heap could double before that returns
			if task.LiveBytes()+task.StackBytes() > limit {
				t.Stop(fmt.Errorf("out of memory: the heap has grown past the limit of %s; free a large variable by setting it to nil, or raise %s",
					task.FormatBytes(float64(t.MemoryLimit)), memoryVariable))
				return
			}
		}
	}()
	return sync.OnceFunc(func() { close(over) })
}
