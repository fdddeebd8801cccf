package vm

import (
	"fmt"
	"go/token"
	"math/bits"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// Arithmetic is a signed operation that is checked for overflow.
type Arithmetic struct {
	// Warned becomes 1 when its position has had its warning.
	Warned atomic.Uint32

	code *Code
	op   *ir.Op
	bits int
}

// Arithmetic describes op, or returns nil if it needs no check, or has given its warning.
func (c *Code) Arithmetic(op *ir.Op) *Arithmetic {
	if _, warned := c.Runtime.overflowed.Load(op.Pos); warned || op.Overflow == ir.Unchecked || c.Runtime.Overflow == nil {
		return nil
	}
	return &Arithmetic{code: c, op: op, bits: c.Type(op.In[0]).Bits()}
}

func (c *Code) checkOverflow(op *ir.Op) func(*Frame) {
	a := c.Arithmetic(op)
	if a == nil {
		return func(*Frame) {}
	}
	x, y := op.In[0], op.In[len(op.In)-1]
	return func(f *Frame) { a.Check(int64(f.integer(x, 0).n), int64(f.integer(y, 0).n)) }
}

// Check reports the operation if it overflows on x and y. A unary one ignores y.
func (a *Arithmetic) Check(x, y int64) {
	if a.Warned.Load() != 0 || a.fits(x, y) {
		return
	}
	r := a.code.Runtime
	if _, warned := r.overflowed.LoadOrStore(a.op.Pos, true); warned {
		a.Warned.Store(1)
		return
	}
	returned := false
	defer func() {
		if !returned { // it was an error, as it must be the next time too
			r.overflowed.Delete(a.op.Pos)
		}
	}()
	r.Overflow(a.op.Pos, a.describe(x, y))
	returned = true
}

func (a *Arithmetic) fits(x, y int64) bool {
	var result int64
	exact := true
	switch op := a.op.Token; {
	case a.op.Kind == ir.OpUnary, op == token.QUO && y == -1:
		result, exact = -x, x == 0 || x != -x
	case op == token.ADD:
		result, exact = x+y, ((x+y)^x)&((x+y)^y) >= 0
	case op == token.SUB:
		result, exact = x-y, (x^y)&(x^(x-y)) >= 0
	case op == token.MUL:
		high, _ := bits.Mul64(uint64(x), uint64(y))
		result, exact = x*y, int64(high)-x>>63&y-y>>63&x == x*y>>63
	case a.op.Overflow == ir.CountChecked:
		return x == 0 || uint64(y) < uint64(a.bits)
	case op == token.SHL:
		result, exact = x<<uint64(y), x<<uint64(y)>>uint64(y) == x
	}
	unused := 64 - a.bits
	return exact && result<<unused>>unused == result
}

func (a *Arithmetic) describe(x, y int64) string {
	operation := fmt.Sprintf("%d %s %d", x, a.op.Token, y)
	if a.op.Kind == ir.OpUnary {
		operation = fmt.Sprintf("-(%d)", x)
	} else if a.op.Token == token.SHL {
		operation = fmt.Sprintf("%d << %d", x, uint64(y))
	}
	return fmt.Sprintf("integer overflow: %s does not fit in %s", operation, a.code.Type(a.op.In[0]).Kind())
}
