package vm

import (
	"go/token"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/task"
)

const (
	// longestChain bounds the calls that a call chain follows.
	longestChain = 1 << 17
	// parkedChain bounds the compiled calls that are noted each time that a goroutine waits.
	parkedChain = 64
)

// op returns the operation that f is interpreting, if any.
func (f *Frame) op() *ir.Op {
	switch {
	case f == nil:
		return nil
	case f.ending:
		return &f.code.Ops[len(f.code.Ops)-1]
	case f.at == nil:
		return nil
	}
	return f.code.origins[identity(f.at)]
}

// Trace implements task.Stack.
func (t *thread) Trace(v any) []task.Call {
	p := t.panicking
	if !p.is(v) {
		p = &panicking{from: t.top}
	}
	return merge(p.from, stack.Calls(p.compiled, 0, longestChain), longestChain)
}

// Park implements task.Stack.
func (t *thread) Park() { t.parked = stack.Calls(t.parked[:0], 0, parkedChain) }

// Parked implements task.Stack.
func (t *thread) Parked() []task.Call { return merge(t.top, t.parked, parkedChain) }

// merge makes one chain of interpreted frames and of compiled calls, of which at most limit were collected.
func merge(f *Frame, compiled []stack.Call, limit int) []task.Call {
	var calls chain
	cut := len(compiled) >= limit
	for length := 0; len(compiled) > 0 || f != nil && !cut; length++ {
		switch {
		case length >= longestChain:
			compiled, cut = nil, true
		case len(compiled) > 0 && (f == nil || compiled[0].Height > f.height):
			for site := compiled[0].Site; site != nil; site = site.InlinedAt {
				calls.add(site.Function, site.Role, site.Pos)
			}
			compiled = compiled[1:]
		default:
			if op := f.op(); op != nil {
				calls.add(f.code.Name, f.code.Role, op.Pos)
			}
			f = f.caller
		}
	}
	if cut && calls != nil {
		calls[len(calls)-1].Cut = true
	}
	return calls
}

// A chain is the calls that the user wrote, innermost first.
type chain []task.Call

func (c *chain) add(function string, role ir.Role, pos token.Pos) {
	switch n := len(*c); {
	case role == ir.Library || !pos.IsValid():
	case n > 0 && (*c)[n-1].Pos == pos && (*c)[n-1].Function == function:
		(*c)[n-1].Count++
	case role == ir.User || n == 0:
		*c = append(*c, task.Call{Function: function, Pos: pos, Count: 1})
	}
}
