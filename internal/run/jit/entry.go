package jit

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// compileFunction compiles code to be called as a Go function.
func compileFunction(code *vm.Code) *vm.Compiled {
	r := &recipe{code: code, signature: signatureOf(code.Signature()), extra: []ssa.Place{ssa.ClosurePlace, ssa.FramePlace}}
	if len(code.Captures) == 0 {
		r.extra = r.extra[1:] // the register may hold anything
	}
	r.translate = func(u *unit, args []*ssa.Value) { u.translateFunction(code, args) }
	return r.compile(code.Defers == ir.None)
}

func (u *unit) translateFunction(code *vm.Code, args []*ssa.Value) {
	u.newFunction(code, nil).poll(false)
	body := func(translate func(f *function)) {
		f := u.newFunction(code, nil)
		if len(code.Captures) > 0 {
			f.closure = args[len(args)-2]
		}
		f.writeAll(code.Params, args)
		if translate(f); u.Block != nil {
			u.Return(f.readAll(code.Results))
		}
	}
	switch {
	case code.Defers == ir.None:
		body(func(f *function) { f.translate(0) })
	case defersFew(code.Code) && !mayRecover(code.Code):
		unprotected := u.NewBlock()
		u.jumpIf(machine.NotEqual, u.Load(ssa.Scalar, machine.Word, args[len(args)-1], 8), u.Int(int(vm.ShieldReturn())), unprotected)
		body((*function).leavePending)
		u.Start(unprotected)
		fallthrough
	default:
		body((*function).protect)
	}
}

// compileLoop compiles the rest of an interpreted call, from the head of a loop. The
// interpreter's frame keeps what is in memory, and the interpreter makes the deferred calls.
func compileLoop(code *vm.Code, head ir.Label) unsafe.Pointer {
	r := &recipe{code: code, signature: signatureOf(reflect.TypeFor[vm.Body]())}
	r.translate = func(u *unit, args []*ssa.Value) { u.translateLoop(code, head, args[0]) }
	return funcValue(r.compile(true))
}

func (u *unit) translateLoop(code *vm.Code, head ir.Label, refs *ssa.Value) {
	addressOf := func(s ir.Slot) *ssa.Value {
		return u.Load(ssa.Pointer, machine.Word, refs, uintptr(s)*unsafe.Sizeof(rtype.Ref{})+unsafe.Offsetof(rtype.Ref{}.Addr))
	}
	f := u.newFunction(code, nil)
	f.initial = func(s ir.Slot, l *leaf) *ssa.Value {
		if l == nil {
			return addressOf(s)
		}
		return u.Load(l.class, l.width, addressOf(s), l.offset)
	}
	u.Jump(f.block(head))
	// The turn of each outer loop that is in progress is translated apart from its later
	// turns, so that no loop is entered in the middle.
	end, marks := u.NewBlock(), marksOf(code.Code)
	for start := marks[head]; start >= 0; {
		f.translate(start)
		u.Jump(end)
		outer := -1
		for l, block := range f.blocks {
			if marks[l] >= start {
				f.blocks[l] = nil
			} else if block != nil {
				outer = max(outer, marks[l])
			}
		}
		start = outer
	}
	if u.Start(end); len(end.Preds) > 0 {
		for _, s := range code.Results {
			if result := f.place(s); result.address == nil {
				f.write(place{typ: result.typ, address: addressOf(s)}, f.read(result))
			}
		}
		u.Return(nil)
	}
}
