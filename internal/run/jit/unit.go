package jit

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/codegen"
	"github.com/bezout-lab/bezout/internal/run/jit/ssa"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A unit is one function in the making, with those that are inlined in it.
type unit struct {
	*ssa.Builder
	owner *stack.Unit
	role  ir.Role
	// inlined counts the operations of inlined functions, and areaBytes the memory in the frame.
	inlined, areaBytes int
	// funcValues has the function of each func value that the unit makes.
	funcValues map[*ssa.Value]*vm.Function
	// trusted has the definitions that are inlined with no test, and worthTrusting those whose test may cost an allocation.
	trusted, worthTrusting []*vm.Code
	sites                  ssa.Slab[stack.Site]
	// scratch is memory in the frame for the operands of helpers.
	scratch [2]struct {
		area    *ssa.Area
		address *ssa.Value
	}
}

func newUnit(code *vm.Code, signature ssa.Signature) *unit {
	return &unit{
		Builder: ssa.NewBuilder(signature), owner: &stack.Unit{Keep: []unsafe.Pointer{unsafe.Pointer(code)}},
		role: code.Role, funcValues: map[*ssa.Value]*vm.Function{},
	}
}

// address returns p as a number, for the code to hold. Its object lasts as long as the code.
func (u *unit) address(p unsafe.Pointer) uintptr {
	u.owner.Keep = append(u.owner.Keep, p)
	return uintptr(p)
}

// pointer is address as a constant.
func (u *unit) pointer(p unsafe.Pointer) *ssa.Value { return u.Const(ssa.Pointer, int64(u.address(p))) }

func (u *unit) descriptor(t reflect.Type) *ssa.Value { return u.pointer(rtype.Descriptor(t)) }

func (u *unit) null() *ssa.Value { return u.Const(ssa.Pointer, 0) }

func funcPointer(fn any) unsafe.Pointer { return (*rtype.Words)(unsafe.Pointer(&fn)).Data }

var attentionPath = sync.OnceValues(func() (path [3]uintptr, ok bool) {
	path[0], path[1], path[2], ok = task.AttentionPath(rtype.FindInGoroutine)
	return path, ok
})

// finish makes the function executable.
func (u *unit) finish() *vm.Compiled {
	surroundings := codegen.Runtime{WriteBarrier: rtype.WriteBarrier(), Grow: uintptr(funcPointer(growAndPoll)), MaxStack: task.Current().MaxStack(), Unit: u.owner}
	if surroundings.Attention, _ = attentionPath(); u.role == ir.Cleanup {
		surroundings.Grow = uintptr(funcPointer(grow))
	}
	code, err := codegen.Generate(u.Finish(), arch, surroundings)
	if err != nil {
		panic(failure{err})
	}
	start, err := u.owner.Load(code.Bytes, code.Returns)
	if err != nil {
		panic(failure{err})
	}
	return &vm.Compiled{Entry: start + uintptr(code.Entry), Owner: unsafe.Pointer(u.owner)}
}

// funcValue returns a func value for compiled code that takes no closure.
func funcValue(c *vm.Compiled) unsafe.Pointer {
	return unsafe.Pointer(&struct {
		entry uintptr
		owner unsafe.Pointer
	}{c.Entry, c.Owner})
}
