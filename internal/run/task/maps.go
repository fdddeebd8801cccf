package task

import (
	"errors"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// The runtime ends the process when it finds a map being written during another
// use. So interpreted code claims a map for each operation, and finds that first.

// ErrMapRace is the fault of two goroutines that use a map at once, one of them to write.
var ErrMapRace = errors.New("concurrent map access: one goroutine wrote to this map while another was using it")

// A Claim is the address of the map that is in use, if any, and below it the
// number of readers, or writing. Maps share claims, and wait for one another.
type Claim struct {
	state atomic.Uint64
	_     [56]byte // a cache line each
}

// An Access is a way of using a map.
type Access uint64

const (
	// Reading is any use that leaves the map unchanged.
	Reading Access = 1
	// Writing is any other.
	Writing Access = 1<<accessBits - 1

	accessBits = 16 // addresses fit in the other 48
	claimBits  = 10
	// copying is the state of a claim that makes every other use wait.
	copying = 1
)

// claims belongs to the process, as addresses do.
var claims [1 << claimBits]Claim

func claimOf(m unsafe.Pointer) *Claim {
	return &claims[uint64(uintptr(m))*0x9E3779B97F4A7C15>>(64-claimBits)]
}

// ClaimMap starts one operation on the map whose word is m. It aborts the task
// if that conflicts with another. The caller must release the claim.
func ClaimMap(m unsafe.Pointer, access Access) *Claim {
	c, owner := claimOf(m), uint64(uintptr(m))<<accessBits
	for !c.state.CompareAndSwap(0, owner|uint64(access)) {
		state := c.state.Load()
		switch users := Access(state) & Writing; {
		case state == 0:
		case state-uint64(users) != owner || m == nil || users == Writing-1:
			runtime.Gosched()
		case access == Writing || users == Writing:
			Fault(ErrMapRace)
		case c.state.CompareAndSwap(state, state+1):
			return c
		}
	}
	return c
}

// Release ends the operation that was given the same access.
func (c *Claim) Release(access Access) {
	for {
		state, rest := c.state.Load(), uint64(0)
		if Access(state)&Writing != access {
			rest = state - 1
		}
		if c.state.CompareAndSwap(state, rest) {
			return
		}
	}
}

// copyOfMap copies m, while every other use of it waits.
func copyOfMap(m reflect.Value) reflect.Value {
	c := claimOf(m.UnsafePointer())
	for !c.state.CompareAndSwap(0, copying) {
		runtime.Gosched()
	}
	defer c.state.Store(0)
	duplicate := reflect.MakeMapWithSize(m.Type(), m.Len())
	for key, value := range m.Seq2() {
		duplicate.SetMapIndex(key, value)
	}
	return duplicate
}
