package cell

import (
	"fmt"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/vm"
)

// localFuncs are the func values that a function makes only to call or defer
// them. They need not exist, so what they capture can stay on the stack.
type localFuncs struct {
	// methods has the OpMethod that sets each such variable.
	methods map[vm.Slot]vm.Op
	// named has the closure of each such variable, which holds only the captures.
	named map[vm.Slot]*vm.Function
	// fused has the instructions that take the OpClosure just before them.
	fused map[int]bool
	// defersInGo is set if every deferred call is among those.
	defersInGo bool
}

func (f *function) findLocalFuncs() {
	f.localFuncs = localFuncs{methods: map[vm.Slot]vm.Op{}, named: map[vm.Slot]*vm.Function{}, fused: map[int]bool{}}
	f.defersInGo = f.Defers != vm.None && !slices.ContainsFunc(f.mentioning(f.Defers), func(i int) bool {
		return f.ops[i].Kind != vm.OpFresh && (f.ops[i].Kind != vm.OpDefer || !f.takesClosure(i, 1))
	})
	for i, op := range f.ops {
		switch {
		case op.Kind == vm.OpMethod && f.isOnlyCalled(op.Out[0], i):
			f.methods[op.Out[0]] = op
		case op.Kind == vm.OpDefer && f.defersInGo && op.In[0] == f.Defers:
			f.fused[i] = true
		case op.Kind == vm.OpMove && f.takesClosure(i, 0) && f.isOnlyCalled(op.Out[0], i):
			f.fused[i] = true
			f.name(op.Out[0], f.ops[i-1])
		case op.Kind == vm.OpClosure && f.isCompiled(op) && f.isOnlyCalled(op.Out[0], i):
			f.name(op.Out[0], op)
		}
	}
}

func (f *function) isCompiled(closure vm.Op) bool {
	_, compiled := f.numbers[closure.Detail.(*vm.Function)]
	return compiled
}

func (f *function) name(s vm.Slot, closure vm.Op) {
	f.named[s] = closure.Detail.(*vm.Function)
	f.places[s] = f.local(s, fmt.Sprint("V", f.numbers[f.named[s]]))
}

// takesClosure reports whether the given operand of instruction i is a compiled
// closure that was made just before, and for it alone.
func (f *function) takesClosure(i, operand int) bool {
	s := f.ops[i].In[operand]
	return i > 0 && f.ops[i-1].Kind == vm.OpClosure && f.ops[i-1].Out[0] == s && f.isCompiled(f.ops[i-1]) &&
		f.code.Slot(s).Local && !f.isLive(s, i+1)
}

// isOnlyCalled reports whether s is a variable that only the given instruction
// sets, and that is then only called.
func (f *function) isOnlyCalled(s vm.Slot, setter int) bool {
	return f.code.Slot(s).Local && !slices.Contains(f.Params, s) && !f.isLive(s, 0) &&
		!slices.ContainsFunc(f.mentioning(s), func(i int) bool {
			op := f.ops[i]
			return i != setter && (op.Kind != vm.OpCallValue || op.In[0] != s || slices.ContainsFunc(slices.Concat(op.In[1:], op.Out), func(x vm.Slot) bool { return f.viewOf(x).of == s }))
		})
}

// environment returns the captures of an OpClosure, as a Vn.
func (f *function) environment(closure vm.Op) string {
	var addresses []string
	for _, s := range closure.In {
		addresses = append(addresses, "&"+f.at(s))
	}
	return fmt.Sprintf("(V%d{%s})", f.numbers[closure.Detail.(*vm.Function)], list(addresses))
}

// localFunc writes the instructions that make, keep, call or defer one.
func (f *function) localFunc(i int, op vm.Op) (string, bool) {
	switch {
	case f.fused[i+1]:
		return "", true
	case f.fused[i] && op.Kind == vm.OpDefer:
		return f.deferInGo(f.ops[i-1]), true
	case f.fused[i]:
		return f.at(op.Out[0]) + " = " + f.environment(f.ops[i-1]), true
	case op.Kind == vm.OpClosure && f.named[op.Out[0]] != nil:
		return f.at(op.Out[0]) + " = " + f.environment(op), true
	case op.Kind == vm.OpCallValue && f.named[op.In[0]] != nil:
		callee := f.function(f.named[op.In[0]])
		return f.callDirectly(callee, slices.Concat(callee.captured(f.at(op.In[0])), f.all(op.In[1:])), op.Out), true
	}
	return "", false
}

// deferInGo defers a closure with Go's own statement. No compiled function
// calls recover, so it does not matter which frame calls it.
func (f *function) deferInGo(closure vm.Op) string {
	callee := f.function(closure.Detail.(*vm.Function))
	f.recurses = true
	f.frame += 256
	condition := "atomic.LoadInt64(t) >= 0"
	if callee.Role == vm.Cleanup {
		condition = "true"
	}
	return fmt.Sprintf("defer func(e V%d, d int64) { if %s { if d > atomic.LoadInt64(t) && %t { d = check() }; F%[1]d(t, d, %[4]s) } }(%s, d)",
		callee.number, condition, callee.Role != vm.Cleanup, list(callee.captured("e")), f.environment(closure))
}

// deferring runs the body of a function that defers, and then the deferred calls.
func (f *function) deferring(declarations, body string) string {
	if f.defersInGo {
		return fmt.Sprintf("func() { %s%s\n}()", declarations, body)
	}
	return fmt.Sprintf("calls := new([]P); %s(P(calls), cast[P](func() { %s%s = calls; %s\n}))",
		f.helper("deferring", vm.RunDeferring), declarations, name(f.Defers), body)
}
