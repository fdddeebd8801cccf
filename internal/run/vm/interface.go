package vm

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// Table returns the first word of an interface of type iface that holds the
// latest version of the dynamic type. It panics if that type lacks a method.
func (r *Runtime) Table(iface reflect.Type, dynamic unsafe.Pointer) unsafe.Pointer {
	table := rtype.Table(iface, r.Versions.LatestDescriptor(dynamic))
	if table = cmp.Or(table, rtype.Table(iface, dynamic)); table == nil {
		rtype.PanicMissingMethod(iface, dynamic)
	}
	return table
}

func (c *Code) box(op *ir.Op) func(*Frame) {
	dst, x, iface, dynamic := op.Out[0], op.In[0], c.Type(op.Out[0]), rtype.Descriptor(op.Type)
	if rtype.IsDirect(op.Type) {
		return func(f *Frame) {
			*at[rtype.Words](f, dst) = rtype.Words{Table: c.Runtime.Table(iface, dynamic), Data: *at[unsafe.Pointer](f, x)}
		}
	}
	like, size, move := rtype.At(op.Type, nil), op.Type.Size(), rtype.MoverOf(op.Type)
	return func(f *Frame) {
		data := allocate(like, size)
		move(data, f.addr(x))
		*at[rtype.Words](f, dst) = rtype.Words{Table: c.Runtime.Table(iface, dynamic), Data: data}
	}
}

// An Assertion is the change of an interface's contents to another type.
type Assertion struct {
	runtime  *Runtime
	from, to reflect.Type
	// hasMethods is set if from has any.
	hasMethods bool
}

// Assertion describes an OpAssert or an OpRebox.
func (c *Code) Assertion(op *ir.Op) *Assertion {
	from := c.Type(op.In[0])
	return &Assertion{c.Runtime, from, c.Type(op.Out[0]), from.NumMethod() > 0}
}

// dynamic returns the descriptor of the type in an interface with the given first word, or nil.
func (a *Assertion) dynamic(table unsafe.Pointer) unsafe.Pointer {
	if a.hasMethods && table != nil {
		return rtype.Dynamic(table)
	}
	return table
}

// Rebox returns the first word of the new interface, given that of the old.
func (a *Assertion) Rebox(table unsafe.Pointer) unsafe.Pointer {
	if table == nil {
		return nil
	}
	return a.runtime.Table(a.to, a.dynamic(table))
}

// Test returns nil if the assertion fails for an interface with the given first
// word. Otherwise, if the new type is an interface, it returns the first word of that.
func (a *Assertion) Test(table unsafe.Pointer) unsafe.Pointer {
	if table == nil {
		return nil
	}
	versions := &a.runtime.Versions
	dynamic := versions.LatestDescriptor(a.dynamic(table))
	if a.to.Kind() == reflect.Interface {
		return rtype.Table(a.to, dynamic)
	} else if dynamic != versions.LatestDescriptor(rtype.Descriptor(a.to)) {
		return nil
	}
	return table
}

// Fail panics for an interface that has failed Test.
func (a *Assertion) Fail(table unsafe.Pointer) {
	dynamic, from, held, note := a.dynamic(table), a.from.String(), "nil", ""
	if a.to.Kind() == reflect.Interface {
		if dynamic != nil {
			rtype.PanicMissingMethod(a.to, dynamic)
		}
		from = "interface"
	}
	if dynamic != nil {
		held = rtype.FromDescriptor(dynamic).String()
	}
	if held == a.to.String() {
		note = " (types from different scopes)"
	}
	Fault(fmt.Sprintf("interface conversion: %s is %s, not %s%s", from, held, a.to, note))
}

func (c *Code) rebox(op *ir.Op) func(*Frame) {
	dst, x, a := op.Out[0], op.In[0], c.Assertion(op)
	return func(f *Frame) {
		w := *at[rtype.Words](f, x)
		*at[rtype.Words](f, dst) = rtype.Words{Table: a.Rebox(w.Table), Data: w.Data}
	}
}

func (c *Code) assert(op *ir.Op) func(*Frame) {
	dst, ok, x, a := op.Out[0], op.Out[1], op.In[0], c.Assertion(op)
	move := rtype.MoverOf(a.to)
	return func(f *Frame) {
		w := *at[rtype.Words](f, x)
		table := a.Test(w.Table)
		switch {
		case table == nil && ok == ir.None:
			a.Fail(w.Table)
		case table == nil:
			f.slots[dst].Value().SetZero()
		case a.to.Kind() == reflect.Interface:
			*at[rtype.Words](f, dst) = rtype.Words{Table: table, Data: w.Data}
		case rtype.IsDirect(a.to):
			*at[unsafe.Pointer](f, dst) = w.Data
		default:
			move(f.addr(dst), w.Data)
		}
		if ok != ir.None {
			*at[bool](f, ok) = table != nil
		}
	}
}

func method(op *ir.Op) func(*Frame) {
	fn, receiver, x := op.Out[0], op.Out[1], op.In[0]
	return func(f *Frame) {
		w := *at[rtype.Words](f, x)
		if w.Table == nil {
			PanicNil()
		}
		*at[unsafe.Pointer](f, fn), *at[unsafe.Pointer](f, receiver) = rtype.MethodAt(w.Table, op.N), w.Data
	}
}
