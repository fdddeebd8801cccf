package host

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/task"
)

func syncTable() table {
	return table{
		"Mutex.Lock": lockMutex, "Mutex.Unlock": unlockMutex,
		"RWMutex.Lock": lockWriter, "RWMutex.Unlock": unlockWriter,
		"RWMutex.RLock": lockReader, "RWMutex.RUnlock": unlockReader,
		"RWMutex.RLocker": func(m *sync.RWMutex) sync.Locker { return (*readLocker)(m) },
		"Locker.Lock":     lock, "Locker.Unlock": unlock,
		"Cond.Wait": waitForCond, "WaitGroup.Wait": waitForGroup, "WaitGroup.Go": goInGroup,
	}
}

// await calls wait, which cannot be interrupted, on another goroutine. If the
// task stops first, the calling goroutine exits, and undo follows the wait.
func await(wait, undo func()) {
	ctx := task.Context()
	finished := make(chan any)
	go func() {
		defer func() {
			failure := recover()
			select {
			case finished <- failure:
			case <-ctx.Done():
				if failure == nil {
					undo()
				}
			}
		}()
		wait()
	}()
	task.Park(func() {
		select {
		case failure := <-finished:
			if failure != nil {
				panic(failure)
			}
		case <-ctx.Done():
			runtime.Goexit()
		}
	})
}

// acquire takes a contended lock. Most are free again after a few yields.
func acquire(try func() bool, lock, unlock func()) {
	for range 8 {
		if runtime.Gosched(); try() {
			return
		}
	}
	await(lock, unlock)
}

func lockMutex(m *sync.Mutex) {
	if !m.TryLock() {
		acquire(m.TryLock, m.Lock, m.Unlock)
	}
}

func lockWriter(m *sync.RWMutex) {
	if !m.TryLock() {
		acquire(m.TryLock, m.Lock, m.Unlock)
	}
}

func lockReader(m *sync.RWMutex) {
	if !m.TryRLock() {
		acquire(m.TryRLock, m.RLock, m.RUnlock)
	}
}

// Package sync answers a wrong unlock by ending the process, so these look first.

var errUnlocked = errors.New("sync: unlock of unlocked mutex")

func unlockMutex(m *sync.Mutex) {
	wasFree := m.TryLock()
	m.Unlock()
	if wasFree {
		task.Check(errUnlocked)
	}
}

func unlockWriter(m *sync.RWMutex) {
	if m.TryRLock() {
		m.RUnlock()
		task.Failf("sync: Unlock of unlocked RWMutex")
	}
	m.Unlock()
}

func unlockReader(m *sync.RWMutex) {
	if !hasReaders(m) {
		task.Failf("sync: RUnlock of unlocked RWMutex")
	}
	m.RUnlock()
}

var readerCountField, _ = reflect.TypeFor[sync.RWMutex]().FieldByName("readerCount")

// hasReaders must look inside: no method tells a writer that holds the lock from
// one that waits for readers. The count of readers is 2^30 lower for either.
func hasReaders(m *sync.RWMutex) bool {
	if readerCountField.Type != reflect.TypeFor[atomic.Int32]() {
		return true
	}
	return (*atomic.Int32)(unsafe.Add(unsafe.Pointer(m), readerCountField.Offset)).Load()%(1<<30) != 0
}

type readLocker sync.RWMutex

func (r *readLocker) Lock()   { lockReader((*sync.RWMutex)(r)) }
func (r *readLocker) Unlock() { unlockReader((*sync.RWMutex)(r)) }

func lock(l sync.Locker) {
	switch l := l.(type) {
	case *sync.Mutex:
		lockMutex(l)
	case *sync.RWMutex:
		lockWriter(l)
	default:
		l.Lock()
	}
}

func unlock(l sync.Locker) {
	switch l := l.(type) {
	case *sync.Mutex:
		unlockMutex(l)
	case *sync.RWMutex:
		unlockWriter(l)
	default:
		l.Unlock()
	}
}

func waitForCond(c *sync.Cond) {
	if m, ok := c.L.(*sync.Mutex); ok && m.TryLock() {
		m.Unlock()
		task.Check(errUnlocked)
	}
	t := runningTask()
	var awake atomic.Bool
	defer awake.Store(true)
	defer context.AfterFunc(t.Context(), func() {
		for !awake.Load() { // a broadcast may come before the wait has begun
			c.Broadcast()
			time.Sleep(time.Millisecond)
		}
	})()
	task.Park(func() { c.Wait() })
	if t.Stopped() {
		c.L.Unlock()
		runtime.Goexit()
	}
}

func waitForGroup(group *sync.WaitGroup) {
	await(group.Wait, func() {})
	task.ExitIfStopped()
}

func goInGroup(group *sync.WaitGroup, f func()) {
	group.Add(1)
	t := task.Current()
	t.Go(func() {
		defer group.Done()
		t.Call(f) // a panic stops the task before Wait can return
	})
}
