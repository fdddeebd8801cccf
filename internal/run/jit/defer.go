package jit

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A function that defers is compiled in two
// parts: an outer one, and its body, which the outer one calls through vm.Protect.
// They share memory in the outer frame. It holds the parameters, the results as
// they are at each moment, and unless they may be many, the deferred calls.

// A protection is that memory: an area of pointers, and one of scalars.
type protection struct {
	areas [2]*ssa.Area
	// bases are their addresses, and list that of the list of deferred calls, in the part that is being translated.
	bases [2]*ssa.Value
	list  *ssa.Value
	// shared has the word for each leaf of a slot, or for its address.
	shared map[sharedKey]sharedWord
	// mirrored has the words of the body's variables that hold results.
	mirrored map[ssa.Variable]sharedWord
	// inFrame is set if the deferred calls are kept here.
	inFrame bool
	// known has those of them that are func literals, in the order of the source.
	known []knownCall
}

// A knownCall is a deferred call that can be inlined.
type knownCall struct {
	offset uintptr // of its entry
	code   *vm.Code
}

type sharedKey struct {
	slot   ir.Slot
	offset uintptr
}

type sharedWord struct {
	class  ssa.Class
	offset uintptr
}

func areaOf(class ssa.Class) int {
	if class == ssa.Pointer {
		return 0
	}
	return 1
}

func (p *protection) reserve(class ssa.Class, words int) sharedWord {
	area := p.areas[areaOf(class)]
	area.Bytes += 8 * words
	return sharedWord{class, uintptr(area.Bytes - 8*words)}
}

func (p *protection) load(u *unit, w sharedWord) *ssa.Value {
	return u.Load(w.class, machine.Word, p.bases[areaOf(w.class)], w.offset)
}

func (p *protection) store(u *unit, w sharedWord, x *ssa.Value) {
	u.Store(machine.Word, p.bases[areaOf(w.class)], w.offset, x, nil)
}

func (p *protection) mirror(f *function, v ssa.Variable) {
	if w, ok := p.mirrored[v]; ok {
		p.store(f.unit, w, f.Read(v))
	}
}

// eachWord visits the variables of a slot, or the one for its address, with their shared words.
func (p *protection) eachWord(f *function, s ir.Slot, visit func(ssa.Variable, sharedWord)) {
	if pointed := f.slot(s).pointed; pointed != nil {
		visit(*pointed, p.shared[sharedKey{slot: s}])
	}
	for i, v := range f.slot(s).variables {
		visit(v, p.shared[sharedKey{s, leavesOf(f.code.Type(s))[i].offset}])
	}
}

// defersFew reports whether each defer statement runs at most once, in the function itself.
func defersFew(code *ir.Code) bool {
	heads, latestDefer := make([]int, code.Labels), -1
	for i := range code.Ops {
		switch op := &code.Ops[i]; {
		case op.Kind == ir.OpLoop:
			heads[op.Label] = i + 1
		case op.Kind == ir.OpDefer:
			latestDefer = i
		case op.Kind.Jumps() && heads[op.Label] > 0 && heads[op.Label] <= latestDefer:
			return false
		case op.Kind == ir.OpClosure && slices.Contains(op.In, code.Defers):
			return false
		}
	}
	return true
}

// mayRecover reports whether one of a function's deferred calls could recover a panic.
func mayRecover(code *ir.Code) bool {
	for i, op := range code.Ops {
		if op.Kind != ir.OpDefer {
			continue
		}
		maker := &code.Ops[i-1]
		if maker.Kind != ir.OpClosure || maker.Out[0] != op.In[1] {
			return true
		}
		thunk := maker.Callee.(*vm.Function).Code()
		if thunk.Has(ir.OpRecover) || thunk.Defers != ir.None || thunk.Role >= ir.Wrapper && (thunk.Has(ir.OpCall) || thunk.Has(ir.OpCallValue)) {
			return true
		}
	}
	return false
}

// leavePending translates a function in one part, for when a caller's vm.Protect will do for it.
func (f *function) leavePending() {
	area, address := f.NewArea(int(unsafe.Sizeof(vm.Pending{})), true)
	f.Note(area)
	f.Store(machine.Word, address, unsafe.Offsetof(vm.Pending{}.Code), f.pointer(unsafe.Pointer(f.code)), nil)
	f.protected = &protection{areas: [2]*ssa.Area{area}, bases: [2]*ssa.Value{address}, list: address, inFrame: true}
	if f.translate(0); f.Block != nil {
		f.runDeferred()
	}
}

// protect translates the outer part, whose parameters have been set. It leaves the results in their slots.
func (f *function) protect() {
	p := &protection{shared: map[sharedKey]sharedWord{}, inFrame: defersFew(f.code.Code)}
	p.areas[0], p.bases[0] = f.NewArea(0, true)
	p.areas[1], p.bases[1] = f.NewArea(0, false)
	share := func(key sharedKey, x *ssa.Value) {
		p.shared[key] = p.reserve(x.Class, 1)
		p.store(f.unit, p.shared[key], x)
	}
	for _, s := range slices.Concat(f.code.Params, f.code.Results) {
		if at := f.place(s); at.address != nil {
			share(sharedKey{slot: s}, at.address)
		} else {
			for i, x := range f.read(at) {
				share(sharedKey{s, leavesOf(at.typ)[i].offset}, x)
			}
		}
	}
	if f.closure != nil {
		share(sharedKey{slot: ir.None}, f.closure)
	}
	if p.inFrame {
		p.list = f.Offset(p.bases[0], p.reserve(ssa.Pointer, 1).offset)
	} else {
		p.list = f.allocate(f.code.Type(f.code.Defers))
	}
	share(sharedKey{slot: f.code.Defers}, p.list)

	code := f.pointer(unsafe.Pointer(f.code))
	panicked := f.callGo(vm.Protect, f.pointer(compileBody(f.code, *p)), p.bases[0], p.bases[1], code, p.list)[0]
	f.either(func(otherwise *ssa.Block) []*ssa.Value {
		f.jumpIf(machine.NotEqual, panicked, f.Int(0), otherwise)
		return nil
	}, func() []*ssa.Value { return f.callGo((*vm.Unwinding).Finish, panicked, code, p.list) })
	for _, s := range f.code.Results {
		p.eachWord(f, s, func(v ssa.Variable, w sharedWord) { f.Write(v, p.load(f.unit, w)) })
	}
}

// compileBody returns the func value of a function's body.
func compileBody(code *vm.Code, p protection) unsafe.Pointer {
	u := newUnit(code, *signatureOf(reflect.TypeFor[vm.Body]()))
	p.bases, p.mirrored = [2]*ssa.Value(u.Params()), map[ssa.Variable]sharedWord{}
	f := u.newFunction(code, nil)
	f.protected, p.list = &p, p.load(u, p.shared[sharedKey{slot: code.Defers}])
	if len(code.Captures) > 0 {
		f.closure = p.load(u, p.shared[sharedKey{slot: ir.None}])
	}
	f.initial = func(s ir.Slot, l *leaf) *ssa.Value {
		if l == nil {
			return p.load(u, p.shared[sharedKey{slot: s}])
		}
		return p.load(u, p.shared[sharedKey{s, l.offset}])
	}
	for _, s := range code.Results {
		p.eachWord(f, s, func(v ssa.Variable, w sharedWord) { p.mirrored[v] = w })
	}
	start := u.NewBlock()
	u.Jump(start)
	u.Start(start)
	if f.translate(0); u.Block != nil {
		f.runDeferred()
		u.Return(nil)
	}
	return funcValue(u.finish())
}

var deferredType = reflect.TypeFor[ir.Deferred]()

func (f *function) deferCall(op *ir.Op) {
	list, entry := f.place(op.In[0]), place{typ: deferredType}
	if p := f.protected; p != nil && p.inFrame {
		offset := p.reserve(ssa.Pointer, int(deferredType.Size()/8)).offset
		entry.address, entry.inFrame, list.inFrame = f.Offset(p.bases[0], offset), true, true
		if maker := &f.code.Ops[f.at-1]; maker.Kind == ir.OpClosure && maker.Out[0] == op.In[1] {
			if code := maker.Callee.(*vm.Function).Code(); code.Role != ir.Cleanup && f.shouldInline(code, nil) {
				p.known = append(p.known, knownCall{offset, code})
			}
		}
	} else {
		entry.address = f.allocate(deferredType)
	}
	f.write(entry, words(f.word(op.In[1]), f.read(list)[0]))
	f.write(list, words(entry.address))
}

// runDeferred makes the deferred calls of a body that has ended with no panic.
func (f *function) runDeferred() {
	list := place{typ: f.code.Type(f.code.Defers), address: f.protected.list, inFrame: f.protected.inFrame}
	for _, call := range slices.Backward(f.protected.known) {
		address, skip := f.Offset(f.protected.bases[0], call.offset), f.NewBlock()
		f.jumpIf(machine.NotEqual, f.read(list)[0], address, skip)
		entry := f.read(place{typ: deferredType, address: address})
		f.write(list, entry[1:])
		f.inline(call.code, entry[0], nil)
		f.Jump(skip)
		f.Start(skip)
	}
	head, end := f.NewBlock(), f.NewBlock()
	f.Jump(head)
	f.StartLoop(head)
	latest := f.read(list)[0]
	f.jumpIf(machine.Equal, latest, f.Int(0), end)
	entry := f.read(place{typ: deferredType, address: latest})
	f.write(list, entry[1:])
	f.trapIfNil(entry[0])
	f.callAny(entry[0], reflect.TypeFor[func()](), nil)
	f.Jump(head)
	f.Start(end)
}
