package host

import (
	"context"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// inTask makes f fit to call from a goroutine that belongs to no task.
func inTask(f func()) func() {
	t := task.Current()
	return func() { t.Go(f) }
}

func timeTable() table {
	return table{
		"Sleep":     sleep,
		"AfterFunc": func(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, inTask(f)) },
	}
}

func sleep(d time.Duration) {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-task.Context().Done():
		runtime.Goexit()
	}
}

func contextTable() table {
	return table{
		"AfterFunc": func(ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, inTask(f)) },
	}
}

func runtimeTable() table {
	return table{
		"SetFinalizer": setFinalizer, "Caller": caller, "Callers": callers, "CallersFrames": callersFrames, "Frames.Next": nextFrame,
		"FuncForPC": funcForPC,
	}
}

// setFinalizer checks its arguments, for the runtime answers bad ones by ending
// the process.
func setFinalizer(object, finalizer any) {
	pointer, f := reflect.ValueOf(object), reflect.ValueOf(finalizer)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		task.Failf("runtime.SetFinalizer: the first argument must be a pointer that is not nil")
	}
	pointerType := pointer.Type()
	if finalizer != nil && (f.Kind() != reflect.Func || f.Type().NumIn() != 1 || f.Type().IsVariadic() ||
		!pointerType.AssignableTo(f.Type().In(0))) {
		task.Failf("runtime.SetFinalizer: cannot pass %T to a finalizer of type %T", object, finalizer)
	}
	runtime.SetFinalizer(object, nil)
	if finalizer != nil {
		t := task.Current()
		runtime.SetFinalizer(object, func(object any) {
			t.Go(func() { f.Call([]reflect.Value{reflect.ValueOf(object)}) })
		})
	}
}

func (p *Process) debugTable() table {
	maxStack := 1_000_000_000
	return table{
		"Stack": stackText, "PrintStack": func() { _, _ = open(p.stderr).Write(stackText()) },
		// The session has its own limit on recursion, and passing the runtime's would end it.
		"SetMaxStack": func(bytes int) int {
			old := maxStack
			maxStack = bytes
			return old
		},
	}
}

func testingTable() table {
	return table{
		"Benchmark": func(f func(*testing.B)) testing.BenchmarkResult {
			t := task.Current()
			result := testing.Benchmark(func(b *testing.B) {
				defer func() {
					if t.Stopped() {
						b.SkipNow()
					}
				}()
				t.Call(func() { f(b) })
			})
			task.ExitIfStopped()
			return result
		},
	}
}
