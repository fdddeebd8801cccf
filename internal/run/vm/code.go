package vm

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// Code is one definition of a function, with what each tier has made of it.
type Code struct {
	*ir.Code
	Runtime *Runtime
	// Replaced becomes 1 when the function is declared again. Code that has inlined this one tests it.
	Replaced atomic.Uint32
	// Compiled compiles the function on its first call.
	Compiled func() *Compiled

	// Entry is 0 until Compiled has succeeded.
	Entry atomic.Uintptr

	heat atomic.Int64
	// callees has a *calleeProfile for each OpCallValue, once the function has been interpreted.
	callees sync.Map
	// mayRecover is set if a call of recover could act for whoever deferred this function.
	mayRecover bool
	// call is how interpreted code calls the compiled form.
	call func() *goCall

	// The rest is set when the function is first interpreted.
	prepared        sync.Once
	first           step
	origins         map[unsafe.Pointer]*ir.Op // by step
	params, results []rtype.Mover
	template        []rtype.Ref
	storage         reflect.Type // a struct of the slots that a frame holds
	held            []heldSlot
	frameBytes      int
	idle            sync.Pool // of *Frame
}

// compilations orders a compilation before the Go code that its result calls. Entry does
// that too, but machine code loads it where the race detector cannot see.
var compilations atomic.Int64

type heldSlot struct {
	slot   int
	offset uintptr
}

// NewCode returns source, ready for either tier.
func (r *Runtime) NewCode(source *ir.Code) *Code {
	c := &Code{Code: source, Runtime: r}
	c.mayRecover = source.Role >= ir.Wrapper || source.Defers != ir.None || source.Has(ir.OpRecover)
	c.Compiled = sync.OnceValue(func() *Compiled {
		compiled := r.Compiler.Function(c)
		if compiled != nil {
			compilations.Add(1)
			c.Entry.Store(compiled.Entry)
		}
		return compiled
	})
	c.call = sync.OnceValue(func() *goCall { return newGoCall(source.Signature()) })
	return c
}

// prepare has yaegi compile the function.
func (c *Code) prepare() {
	slots := slices.Clip(c.Slots)
	defer func() {
		if v := recover(); v != nil {
			c.first = func(*Frame) step { task.Abort(InternalError{v}); return nil }
		}
		c.layOut(slots)
	}()
	first, origins, added, err := c.translate(c.instructions())
	if err != nil {
		panic(err)
	}
	c.first, c.origins = first, origins
	for _, t := range added {
		storage := ir.Alias
		if t.Kind() == reflect.Bool { // of these slots, only the results of comparisons are ever written
			storage = ir.Local
		}
		slots = append(slots, ir.SlotInfo{Type: t, Storage: storage})
	}
}

// layOut plans a frame, so that making one takes three allocations.
func (c *Code) layOut(slots []ir.SlotInfo) {
	var fields []reflect.StructField
	for i, s := range slots {
		c.template = append(c.template, rtype.At(s.Type, s.Address))
		if s.Storage == ir.Local {
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("S", len(fields)), Type: s.Type})
			c.held = append(c.held, heldSlot{slot: i})
		}
	}
	c.storage = reflect.StructOf(fields)
	for i := range c.held {
		c.held[i].offset = c.storage.Field(i).Offset
	}
	c.frameBytes = int(unsafe.Sizeof(Frame{})+c.storage.Size()) + len(slots)*int(unsafe.Sizeof(rtype.Ref{}))
	for _, s := range c.Params {
		c.params = append(c.params, rtype.MoverOf(c.Type(s)))
	}
	for _, s := range c.Results {
		c.results = append(c.results, rtype.MoverOf(c.Type(s)))
	}
}

func (c *Code) newFrame() *Frame {
	c.prepared.Do(c.prepare)
	f := &Frame{code: c, slots: slices.Clone(c.template)}
	storage := allocate(rtype.At(c.storage, nil), c.storage.Size())
	for _, h := range c.held {
		f.slots[h.slot].Addr = unsafe.Add(storage, h.offset)
	}
	return f
}

// allocate makes a zero value of like's type, within the memory limit.
func allocate(like rtype.Ref, size uintptr) unsafe.Pointer {
	if size >= task.SmallAllocation {
		task.Reserve(1, int64(size))
	}
	return like.New()
}
