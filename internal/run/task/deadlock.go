package task

import (
	"errors"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// ErrDeadlock is the fault of a cell that waits for goroutines which all wait too.
var ErrDeadlock = errors.New("all goroutines are asleep - deadlock!") //nolint:staticcheck // Go's own words

// Park runs wait, which must block only on the channels and locks of cells.
func Park(wait func()) {
	if l := (*label)(goroutineLabel()); l != nil && l.main && l.stack == CurrentStack() { // a child starts with its parent's label
		l.stack.Park()
		l.task.parked.Store(l)
	}
	wait()
}

// Waiting returns the calls of the task's first goroutine. It may be used only while Asleep.
func (t *Task) Waiting() []Call {
	if l := t.parked.Load(); l != nil {
		return l.stack.Parked()
	}
	return nil
}

// Asleep reports whether, at one instant, every goroutine that runs a cell's code
// was in Park and no other could run. Only an event, such as a timer, can end that.
//
// It reads the runtime's dump of all stacks: a count of our own would miss the
// goroutines that libraries start, and those that are woken but not yet running.
// Whatever it does not recognise is awake.
func Asleep() bool {
	if metric("/sched/goroutines/running:goroutines") > 1 || metric("/sched/goroutines/runnable:goroutines") > 0 {
		return false
	}
	for size := runtime.NumGoroutine() * usualDump; size <= maxDump; size *= 4 {
		dump := make([]byte, size)
		if n := runtime.Stack(dump, true); n < size {
			others := strings.Split(string(dump[:n]), "\n\n")[1:]
			return !slices.ContainsFunc(others, isAwake)
		}
	}
	return false
}

// A dump takes about usualDump bytes a goroutine; one that needs over maxDump is not made.
const usualDump, maxDump = 4 << 10, 512 << 20

var (
	// The starts of the runtime's words for why a goroutine is not running.
	parkedStates = []string{"select", "chan ", "sync."}
	idleStates   = append([]string{"syscall", "IO wait", "sleep"}, parkedStates...)

	ownPackage  = reflect.TypeFor[Task]().PkgPath()
	ownModule   = strings.TrimSuffix(ownPackage, "internal/run/task")
	parkFrame   = ownPackage + ".Park("
	cellsFrames = []string{ownPackage + ".(*Task).Call(", ownModule + "internal/run/vm.", ownModule + "internal/run/jit/stack."}
)

func startsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// isAwake reads one goroutine of a dump: "goroutine 7 [select]:", then its calls.
func isAwake(goroutine string) bool {
	lines := strings.Split(goroutine, "\n")
	_, state, _ := strings.Cut(lines[0], "[")
	ours := slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, ownModule) })
	switch {
	case strings.HasPrefix(state, "coroutine"): // of iter.Pull, whose other half decides
		return false
	case !slices.ContainsFunc(ours, func(line string) bool { return startsWithAny(line, cellsFrames) }):
		return !startsWithAny(state, idleStates)
	}
	return !startsWithAny(state, parkedStates) || len(ours) < 2 || !strings.HasPrefix(ours[1], parkFrame)
}
