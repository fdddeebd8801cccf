package engine

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
)

const (
	memoryPoll = 10 * time.Millisecond
	// longestTrial catches a task that computes for long between its allocations.
	longestTrial = 640 * time.Millisecond
	// headroom lets cells run while the variables alone fill the limit, so that
	// the user can look at them and free some.
	headroom = 32 << 20
	// growthNoise is more than the heap moves by itself between two collections.
	growthNoise = 256 << 10
)

// A watchdog stops the task that takes the heap, with the stacks, past the limit.
// It has a goroutine only while some task has.
type watchdog struct {
	mu      sync.Mutex
	tasks   []watched // oldest first
	ceiling int64
	awake   bool
}

type watched struct {
	*task.Task
	ended func() bool
}

func usedBytes() int64 { return task.HeapBytes() + task.StackBytes() }

// watch looks after t until it has ended.
func (w *watchdog) watch(t *task.Task, ended func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tasks, w.ceiling = append(w.tasks, watched{t, ended}), max(t.MemoryLimit, usedBytes()+headroom)
	if !w.awake {
		w.awake = true
		go func() {
			for time.Sleep(memoryPoll); w.look(); {
				time.Sleep(memoryPoll)
			}
		}()
	}
}

// look reports whether anything is left to watch.
func (w *watchdog) look() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tasks = slices.DeleteFunc(w.tasks, func(t watched) bool { return t.ended() })
	if w.awake = len(w.tasks) > 0; !w.awake || usedBytes() <= w.ceiling {
		return w.awake
	}
	for _, t := range w.tasks { // or the heap could double meanwhile
		t.Hold()
		defer t.Release()
	}
	live := liveBytes()
	if live <= w.ceiling {
		return true
	}
	i, seenGrowing := culprit(w.tasks, &live)
	t := w.tasks[i]
	if t.Stopped() && !seenGrowing { // it is stuck, and must not take the blame for ever
		w.tasks = slices.Delete(w.tasks, i, i+1)
	}
	t.Stop(fmt.Errorf("%w: the heap has grown past the limit of %s; free a large variable by setting it to nil, or raise %s",
		task.ErrOutOfMemory, task.FormatBytes(float64(t.MemoryLimit)), memoryVariable))
	w.ceiling = max(live, usedBytes()) + headroom // the others go on unless it still grows
	return true
}

// culprit picks the task under which the live bytes grow most. In doubt it picks
// the oldest. That may have been stopped already, and be finishing a library call.
func culprit(tasks []watched, live *int64) (index int, seenGrowing bool) {
	for trial := memoryPoll; len(tasks) > 1 && trial <= longestTrial && !seenGrowing; trial *= 8 {
		index, seenGrowing = fastestGrowing(tasks, trial, live)
	}
	return index, seenGrowing
}

// fastestGrowing lets each of the held tasks run alone for a while, since the runtime does not say whose an object is.
func fastestGrowing(tasks []watched, trial time.Duration, live *int64) (index int, seenGrowing bool) {
	var most int64
	for i, t := range tasks {
		before := *live
		t.Release()
		time.Sleep(trial)
		t.Hold()
		*live = liveBytes()
		if growth := *live - before; growth > 2*most+growthNoise {
			index, most = i, growth
		}
	}
	return index, most > 0
}

func liveBytes() int64 {
	runtime.GC()
	return task.LiveBytes() + task.StackBytes()
}
