package vm

import (
	"reflect"
	"runtime"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// MakeChan sets dst to a new channel with the given int capacity.
func (b *Builder) MakeChan(dst, capacity Slot) {
	elem := b.Type(dst).Elem()
	t := reflect.ChanOf(reflect.BothDir, elem)
	dst = b.View(dst, t)
	b.supply(op(OpOther, dst, capacity), func(f *Frame) {
		n := *at[int](f, capacity)
		if n < 0 {
			panic(runtimeError("makechan: size out of range"))
		}
		task.Reserve(int64(n), int64(elem.Size()))
		f.slots[dst].Value().Set(reflect.MakeChan(t, n))
	})
}

// Close closes a channel.
func (b *Builder) Close(channel Slot) {
	b.supply(op(OpOther, None, channel), func(f *Frame) { f.slots[channel].Value().Close() })
}

// A Case is a send of Value, or a receive into Value and OK.
type Case struct {
	Send               bool
	Channel, Value, OK Slot
}

// A Selection is the detail of an OpSelect.
type Selection struct {
	Cases []Case
	Block bool
}

// Select performs one of the cases and sets the int chosen to its index. Unless
// it may block, it sets chosen to len(cases) when none is ready. A plain send
// or receive is a Select of one case, so that an interrupt can end it too.
func (b *Builder) Select(chosen Slot, cases []Case, block bool) {
	selection := op(OpSelect, chosen).with(Selection{cases, block})
	for i, c := range cases {
		cases[i].Value = b.View(c.Value, b.Type(c.Channel).Elem())
		if selection.In = append(selection.In, c.Channel); c.Send {
			selection.In = append(selection.In, cases[i].Value)
		} else {
			selection.Out = append(selection.Out, cases[i].Value, c.OK)
		}
	}
	b.supply(selection, func(f *Frame) {
		if block && len(cases) == 1 && f.try(cases[0]) {
			*at[int](f, chosen) = 0
			return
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
	})
}

// try performs c if that needs no waiting.
func (f *Frame) try(c Case) bool {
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

func (f *Frame) deliver(c Case, received reflect.Value, ok bool) {
	f.slots[c.Value].Value().Set(received)
	*at[bool](f, c.OK) = ok
}
