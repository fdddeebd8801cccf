package jit

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/stack"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// selfTest compiles and calls a function that passes arguments of each kind to Go and back.
// Go's code there walks the stack, as the runtime does and as we do, and has it moved.
func selfTest() error {
	type triple [3]int8
	var seen []stack.Call
	var walked bool
	callback := func(p *int, x float64, s string, t triple) (float64, triple) {
		descend(min(2*rtype.StackBytes(), 1<<16))
		seen = stack.Calls(nil, 0, 1)
		addresses := make([]uintptr, 8)
		for frames, more := runtime.CallersFrames(addresses[:runtime.Callers(2, addresses)]), true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			walked = walked || frame.Function == reflect.TypeFor[Compiler]().PkgPath()+".selfTest"
		}
		return x + float64(*p+len(s)), triple{t[2], t[1], t[0]}
	}
	t := reflect.TypeOf(callback)
	b := ir.NewBuilder("self-test", ir.Library)
	var args, results []ir.Slot
	for in := range t.Ins() {
		args = append(args, b.Param(in))
	}
	for out := range t.Outs() {
		results = append(results, b.Local(out))
		b.Result(results[len(results)-1])
	}
	b.CallLibrary("callback", reflect.ValueOf(callback), args, results)
	b.Binary(results[0], results[0], token.MUL, args[1], ir.Unchecked)

	if stack.IsEntry(reflect.ValueOf(callback).Pointer()) {
		return errors.New("functions are not aligned")
	}
	value := funcValue(compileFunction(new(vm.Runtime).NewCode(b.Finish())))
	x, reversed := (*(*func(*int, float64, string, triple) (float64, triple))(unsafe.Pointer(&value)))(new(2), 1.5, "four", triple{1, -2, 3})
	if x != 11.25 || reversed != (triple{3, -2, 1}) || len(seen) != 1 || !walked {
		return fmt.Errorf("it gave %v and %v; found by our walk: %v, and by Go's: %v", x, reversed, len(seen) == 1, walked)
	}
	return nil
}
