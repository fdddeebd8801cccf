package vm

import (
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

func deferCall(op *ir.Op) func(*Frame) {
	return func(f *Frame) {
		list := at[ir.DeferList](f, op.In[0])
		*list = &ir.Deferred{Call: *at[func()](f, op.In[1]), Next: *list}
	}
}

func (f *Frame) runDeferring() {
	f.unwind(f.interpret, func() { f.runDeferred(at[ir.DeferList](f, f.code.Defers)) })
}

// unwind runs body, if there is one, and then the deferred calls, however body or any of them ends.
func (f *Frame) unwind(body, runDeferred func()) {
	t, exiting := f.thread, true
	defer func() {
		if exiting { // by runtime.Goexit
			t.top, f.panicking = f, nil
			runDeferred()
		}
	}()
	if body != nil {
		f.panicking = t.attempt(body)
	}
	runDeferred()
	p := f.panicking
	exiting, f.panicking = false, nil
	t.resume(p)
}

// runDeferred makes the deferred calls, and leaves in f.panicking the panic that is left.
func (f *Frame) runDeferred(list *ir.DeferList) {
	t := f.thread
	for *list != nil {
		call := (*list).Call
		*list = (*list).Next
		thunk := closureOf(*(*unsafe.Pointer)(unsafe.Pointer(&call)))
		if t.task.Stopped() && (thunk == nil || thunk.code.Load().Role != ir.Cleanup) {
			continue
		}
		if f.inGo = false; thunk != nil && !t.runsCompiled(thunk.code.Load()) {
			call = func() { t.runThunk(thunk) }
		} else {
			f.inGo = true
		}
		wasEnding := f.ending
		f.ending = true
		if p := t.attempt(call); p != nil {
			f.panicking = p
		} else {
			f.ending = wasEnding
		}
	}
}

func (t *thread) runThunk(thunk *Closure) {
	f := t.push(thunk, thunk.code.Load())
	f.run()
	f.pop()
}
