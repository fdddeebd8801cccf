package vm

import (
	"fmt"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// An integer is an index, a slice bound or an operand, which prints as its type would.
type integer struct {
	n        int
	unsigned bool
}

func (f *Frame) integer(s ir.Slot, absent int) integer {
	if s == ir.None {
		return integer{n: absent}
	}
	v := f.slots[s].Value()
	if v.CanUint() {
		return integer{int(v.Uint()), true}
	}
	return integer{n: int(v.Int())}
}

// outOfRange words a failed bounds check as the runtime does: it leaves the
// limit out when the index is negative.
func outOfRange(index integer, ifNegative, otherwise string, limit int) runtimeError {
	if index.n < 0 && !index.unsigned {
		return runtimeError("runtime error: " + fmt.Sprintf(ifNegative, index.n))
	}
	return runtimeError("runtime error: " + fmt.Sprintf(otherwise, uint(index.n), limit))
}

func badIndex(i integer, length int) runtimeError {
	return outOfRange(i, "index out of range [%d]", "index out of range [%d] with length %d", length)
}

func (f *Frame) indexError(op *ir.Op) runtimeError {
	return badIndex(f.integer(op.In[1], 0), f.slots[op.In[0]].Value().Len())
}

// PanicIndex panics for an index that is out of range.
func PanicIndex(i, length int, unsigned bool) { Panic(badIndex(integer{i, unsigned}, length)) }

// PanicSlice panics for the OpSlice op of c, one of whose bounds is out of range.
func PanicSlice(c *Code, op *ir.Op, low, high, limit, capacity int) {
	bound := func(s ir.Slot, n int) integer { return integer{n, s != ir.None && c.Type(s).Kind() == reflect.Uint} }
	i, j, k, threeIndex := bound(op.In[1], low), bound(op.In[2], high), bound(op.In[3], limit), op.In[3] != ir.None
	const prefix = "slice bounds out of range "
	extent := "length"
	if c.Type(op.In[0]).Kind() == reflect.Slice {
		extent = "capacity"
	}
	switch {
	case uint(limit) > uint(capacity):
		Panic(outOfRange(k, prefix+"[::%d]", prefix+"[::%d] with "+extent+" %d", capacity))
	case uint(high) > uint(limit) && threeIndex:
		Panic(outOfRange(j, prefix+"[:%d:]", prefix+"[:%d:%d]", limit))
	case uint(high) > uint(limit):
		Panic(outOfRange(j, prefix+"[:%d]", prefix+"[:%d] with "+extent+" %d", limit))
	case threeIndex:
		Panic(outOfRange(i, prefix+"[%d::]", prefix+"[%d:%d:]", high))
	}
	Panic(outOfRange(i, prefix+"[%d:]", prefix+"[%d:%d]", high))
}

// PanicShortSlice panics for a slice that is too short to be an array.
func PanicShortSlice(length, wanted int) {
	Fault(fmt.Sprintf("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", length, wanted))
}
