package jit

import (
	"go/token"
	"reflect"
	"slices"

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
	if store := f.updateBy(op); store != nil {
		if placed := f.callQuick(m, key, placeWord, placeString); placed != nil {
			f.update, f.updated = store, place{typ: t, address: placed[0]}
			f.copyTo(f.place(op.Out[0]), f.updated)
			return
		}
	}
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

// updateBy returns the OpMapStore with which the lookup op, the present one, makes up
// m[key] += x or the like. The two then share one search, as nothing between them can panic.
func (f *function) updateBy(op *ir.Op) *ir.Op {
	if op.Out[1] != ir.None || f.code.Type(op.Out[0]).Size() > 8 {
		return nil
	}
	for i := f.at + 1; i < len(f.code.Ops); i++ {
		switch next := &f.code.Ops[i]; {
		case next.Kind == ir.OpMapStore && slices.Equal(next.In, []ir.Slot{op.In[0], op.In[1], op.Out[0]}) && next.Pos == op.Pos:
			return next
		case next.Kind == ir.OpBinary && next.Token != token.QUO && next.Token != token.REM, next.Kind == ir.OpConvert, next.Kind == ir.OpPart:
		default:
			return nil
		}
	}
	return nil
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
	if op == f.update {
		f.copyTo(f.updated, f.place(x))
		return
	}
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
