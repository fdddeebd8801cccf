package jit

import (
	"go/token"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// mapArgs returns how helpers are told of the map m, and then the rest.
func (f *function) mapArgs(m ir.Slot, rest ...*ssa.Value) []*ssa.Value {
	return append(words(f.descriptor(f.code.Type(m)), f.word(m)), rest...)
}

// A quickRoutine is one of the runtime's for a common kind of key: with a claim on the map, and bare.
type quickRoutine struct{ claiming, bare any }

var (
	findWord, findString   = quickRoutine{vm.MapFindWord, rtype.MapFindWord}, quickRoutine{vm.MapFindString, rtype.MapFindString}
	placeWord, placeString = quickRoutine{vm.MapPlaceWord, rtype.MapPlaceWord}, quickRoutine{vm.MapPlaceString, rtype.MapPlaceString}
)

// callQuick calls one of two routines on the map m and a key. It returns nil if neither applies.
func (f *function) callQuick(m, key ir.Slot, forWord, forString quickRoutine) []*ssa.Value {
	call := func(r quickRoutine, key ...*ssa.Value) []*ssa.Value {
		f.Escape(key...) // the map may keep a string
		return f.callDescribed(ssa.Callee{Borrows: true, IfPrivate: f.pointer(funcPointer(r.bare))}, r.claiming, f.mapArgs(m, key...)...)
	}
	switch t := f.code.Type(m); {
	case t.Elem().Size() > rtype.MaxQuickElem:
	case t.Key().Kind() == reflect.String:
		return call(forString, f.get(key)...)
	case t.Key().Size() == 8 && rtype.IsPlain(t.Key()) && !rtype.HasPointers(t.Key()):
		whole := f.Int(0)
		for i, x := range f.get(key) {
			l := leavesOf(t.Key())[i]
			if l.width != machine.Word {
				x = f.With(machine.And, x, 1<<(8*l.width.Bytes())-1)
			}
			whole = f.Binary(machine.Or, whole, f.With(machine.ShiftLeft, x, int64(8*l.offset)))
		}
		return call(forWord, whole)
	}
	return nil
}

func (f *function) makeMap(op *ir.Op) {
	f.set(op.Out[0], f.callDescribed(ssa.Callee{Recycles: true}, vm.MakeMap, f.descriptor(f.code.Type(op.Out[0])), f.word(op.In[0]), f.null())...)
}

func (f *function) mapIndex(op *ir.Op) {
	m, key, t := op.In[0], op.In[1], f.code.Type(op.Out[0])
	found := f.callQuick(m, key, findWord, findString)
	if found == nil {
		address, done := f.lend(key, 0)
		elem := f.callDescribed(borrows, vm.MapFind, f.mapArgs(m, address)...)[0]
		done()
		f.copyOrClear(op.Out[0], t, elem, elem)
		f.set(op.Out[1], f.Holds(machine.NotEqual, elem, f.Int(0)))
		return
	}
	f.copyTo(f.place(op.Out[0]), place{typ: t, address: found[0]})
	f.set(op.Out[1], found[1])
}

// copyOrClear sets dst to the value of type t at address, or to zero if present is 0.
func (f *function) copyOrClear(dst ir.Slot, t reflect.Type, present, address *ssa.Value) {
	f.choose(false, func(otherwise *ssa.Block) []*ssa.Value {
		f.jumpIf(machine.Equal, present, f.Int(0), otherwise)
		f.copyTo(f.place(dst), place{typ: t, address: address})
		return nil
	}, func() []*ssa.Value {
		f.clearPlace(f.place(dst))
		return nil
	})
}

func (f *function) mapStore(op *ir.Op) {
	m, key, x := op.In[0], op.In[1], op.In[2]
	// A value of one word may be stored once the map has been released: no reader can see half of it.
	if t := f.code.Type(x); t.Size() <= 8 {
		if placed := f.callQuick(m, key, placeWord, placeString); placed != nil {
			f.copyTo(place{typ: t, address: placed[0]}, f.place(x))
			return
		}
	}
	keyAddress, keyDone := f.lend(key, 0)
	address, done := f.lend(x, 1)
	f.callDescribed(borrows, vm.MapStore, f.mapArgs(m, keyAddress, address)...)
	keyDone()
	done()
}

func (f *function) mapDelete(op *ir.Op) {
	address, done := f.lend(op.In[1], 0)
	f.callDescribed(borrows, vm.MapDelete, f.mapArgs(op.In[0], address)...)
	done()
}

func (f *function) mapRange(op *ir.Op) {
	f.set(op.Out[0], f.callGo(rtype.NewMapIterator, f.mapArgs(op.In[0])...)...)
}

func (f *function) mapNext(op *ir.Op) {
	entry := f.callGo(vm.MapNext, f.word(op.In[0]))
	end := f.NewBlock()
	f.set(op.Out[0], f.Int(0))
	f.jumpIf(machine.Equal, entry[0], f.Int(0), end)
	f.set(op.Out[0], f.Int(1))
	for i, dst := range op.Out[1:] {
		if dst != ir.None {
			f.copyTo(f.place(dst), place{typ: f.code.Type(dst), address: entry[i]})
		}
	}
	f.Jump(end)
	f.Start(end)
}

// selectCase tries a lone send or receive, and leaves waiting to the interpreter.
func (f *function) selectCase(op *ir.Op) {
	if len(op.Sends) != 1 {
		f.perform(op)
		return
	}
	c := op.Cases()[0]
	f.choose(op.Token != token.DEFAULT, func(otherwise *ssa.Block) []*ssa.Value {
		if c.Send {
			address, done := f.lend(c.Value, 0)
			sent := f.callGo(rtype.TrySend, f.word(c.Channel), address, f.Int(1))[0]
			done()
			f.jumpIf(machine.Equal, sent, f.Int(0), otherwise)
		} else {
			buffer := f.receiveBuffer(f.code.Type(c.Value))
			received := f.callGo(rtype.TryReceive, f.word(c.Channel), f.Int(1), buffer.address)
			f.jumpIf(machine.Equal, received[0], f.Int(0), otherwise)
			f.copyTo(f.place(c.Value), buffer)
			f.set(c.OK, received[1])
		}
		f.set(op.Out[0], f.Int(0))
		return nil
	}, func() []*ssa.Value {
		if op.Token == token.DEFAULT {
			f.set(op.Out[0], f.Int(1))
		} else {
			f.perform(op)
		}
		return nil
	})
}

// receiveBuffer returns memory in which the collector sees what a helper leaves.
func (f *function) receiveBuffer(t reflect.Type) place {
	if rtype.HasPointers(t) || !fitsVariables(t) {
		return place{typ: t, address: f.allocate(t)}
	}
	return f.scratchFor(t, 0)
}
