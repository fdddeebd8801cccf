package jit

import (
	"go/token"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// selectCase tries a lone send or receive, before it waits.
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
		switch t := f.code.Type(c.Value); {
		case op.Token == token.DEFAULT:
			f.set(op.Out[0], f.Int(1))
		case !rtype.HasPointers(t) && t.Size() <= unsafe.Sizeof(vm.SmallValue{}):
			f.waitForSmall(c)
			f.set(op.Out[0], f.Int(0))
		default:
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

func (f *function) waitForSmall(c ir.Case) {
	buffer := f.scratchFor(reflect.TypeFor[vm.SmallValue](), 0)
	if buffer.typ = f.code.Type(c.Value); c.Send {
		f.copyTo(buffer, f.place(c.Value))
		f.callGo(vm.SendSmall, f.word(c.Channel), buffer.address)
		return
	}
	ok := f.callGo(vm.ReceiveSmall, f.word(c.Channel), buffer.address)
	f.copyTo(f.place(c.Value), buffer)
	f.set(c.OK, ok...)
}
