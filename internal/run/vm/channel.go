package vm

import (
	"go/token"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/task"
)

func (c *Code) makeChan(op *ir.Op) func(*Frame) {
	elem := c.Type(op.Out[0]).Elem()
	t := reflect.ChanOf(reflect.BothDir, elem)
	return func(f *Frame) {
		n := *at[int](f, op.In[0])
		if n < 0 {
			Fault("makechan: size out of range")
		}
		task.Reserve(int64(n), int64(elem.Size()))
		*at[unsafe.Pointer](f, op.Out[0]) = reflect.MakeChan(t, n).UnsafePointer()
	}
}

func closeChannel(op *ir.Op) func(*Frame) {
	return func(f *Frame) { f.slots[op.In[0]].Value().Close() }
}

// selectCase also waits for the task's end. A plain send or receive is a select
// of one case, so that an interrupt can end it too.
func selectCase(op *ir.Op) func(*Frame) {
	chosen, cases, block := op.Out[0], op.Cases(), op.Token != token.DEFAULT
	return func(f *Frame) {
		// Trying each case is much quicker than reflect.Select. Like that, it picks evenly among the ready ones.
		order := make([]int, 0, 8)
		for i := range cases {
			order = slices.Insert(order, rand.IntN(i+1), i)
		}
		for _, i := range order {
			if f.try(cases[i]) {
				*at[int](f, chosen) = i
				return
			}
		}
		choices := make([]reflect.SelectCase, len(cases)+1)
		for i, c := range cases {
			choices[i] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: f.slots[c.Channel].Value()}
			if c.Send {
				choices[i].Dir, choices[i].Send = reflect.SelectSend, f.slots[c.Value].Value()
			}
		}
		choices[len(cases)].Dir = reflect.SelectDefault
		if block {
			choices[len(cases)] = reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(f.thread.task.Context().Done())}
		}
		var i int
		var received reflect.Value
		var ok bool
		task.Park(func() { i, received, ok = reflect.Select(choices) })
		switch {
		case i == len(cases) && block:
			runtime.Goexit()
		case i < len(cases) && !cases[i].Send:
			f.deliver(cases[i], received, ok)
		}
		*at[int](f, chosen) = i
	}
}

// try performs c if that needs no waiting.
func (f *Frame) try(c ir.Case) bool {
	channel := f.slots[c.Channel].Value()
	if c.Send {
		return channel.TrySend(f.slots[c.Value].Value())
	}
	received, ok := channel.TryRecv()
	if received.IsValid() {
		f.deliver(c, received, ok)
	}
	return received.IsValid()
}

func (f *Frame) deliver(c ir.Case, received reflect.Value, ok bool) {
	f.slots[c.Value].Value().Set(received)
	*at[bool](f, c.OK) = ok
}

// A SmallValue stands for any value with no pointers that fits in it. The runtime
// copies only as much of it as the channel's real elements have.
type SmallValue [8]uint64

// SendSmall and ReceiveSmall wait as selectCase does, without reflection.
func SendSmall(channel chan SmallValue, x *SmallValue) {
	task.Park(func() {
		select {
		case channel <- *x:
		case <-task.Context().Done():
			runtime.Goexit()
		}
	})
}

func ReceiveSmall(channel chan SmallValue, x *SmallValue) (ok bool) {
	task.Park(func() {
		select {
		case *x, ok = <-channel:
		case <-task.Context().Done():
			runtime.Goexit()
		}
	})
	return ok
}
