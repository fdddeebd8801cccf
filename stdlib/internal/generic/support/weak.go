package support

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// The collector knows an object by its address alone, so a *byte serves for a *T.

// Weaken stores a *T in a *weak.Pointer[T].
func Weaken(pointer, into any) {
	*(*weak.Pointer[byte])(address(into)) = weak.Make((*byte)(address(pointer)))
}

// Strengthen stores what a *weak.Pointer[T] holds in a **T.
func Strengthen(pointer, into any) {
	*word(into) = unsafe.Pointer((*weak.Pointer[byte])(address(pointer)).Value())
}

// AddCleanup runs cleanup in the caller's task, once the *T cannot be reached.
func AddCleanup(pointer any, cleanup func()) runtime.Cleanup {
	return runtime.AddCleanup((*byte)(address(pointer)), task.Current().Go, cleanup)
}

var interned sync.Map // of internKey to weak.Pointer[byte]

// An internKey has the type too, since T may be an interface.
type internKey struct {
	typ   reflect.Type
	value any
}

// Intern stores in a *unique.Handle[T] the one address that stands for the value
// of a *T. That is the *T itself if the value is new, so it must not be changed.
func Intern(pointer, into any) {
	key, fresh := internKey{reflect.TypeOf(pointer), reflect.ValueOf(pointer).Elem().Interface()}, (*byte)(address(pointer))
	for {
		entry, found := interned.Load(key)
		if !found {
			entry, found = interned.LoadOrStore(key, weak.Make(fresh))
		}
		if !found {
			// A closure that held key would be refused, if key's small value happened to share a block with fresh.
			runtime.AddCleanup(fresh, func(pair [2]any) { interned.CompareAndDelete(pair[0], pair[1]) }, [2]any{key, entry})
		}
		if known := entry.(weak.Pointer[byte]).Value(); known != nil {
			*word(into) = unsafe.Pointer(known)
			runtime.KeepAlive(fresh)
			return
		}
		interned.CompareAndDelete(key, entry)
	}
}
