package jit

import (
	"errors"
	"go/token"
	"os"
	"reflect"
	"runtime/debug"
	"testing"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/codegen"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// The tests of this package build functions with ir.Builder, and import nothing
// of the checker or the library, so that they are quick under an emulator too.

func TestMain(m *testing.M) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800) // the heap is so small that collecting would take half of the time
	}
	m.Run()
}

var plainInt = reflect.TypeFor[int]()

// newRuntime returns one that compiles each function at once, or else fails the test.
func newRuntime(t *testing.T) *vm.Runtime {
	r := &vm.Runtime{Compiler: &Compiler{Failed: func(reason error) { t.Errorf("not compiled: %v", reason) }}}
	r.SetThresholds(vm.Thresholds{})
	return r
}

// define returns the func value of what b has built.
func define(r *vm.Runtime, b *ir.Builder) reflect.Value {
	code := b.Finish()
	fn := r.NewFunction(code.Name)
	fn.Define(code)
	return fn.Value(code.Signature())
}

func constant(b *ir.Builder, v any) ir.Slot { return b.Constant(reflect.ValueOf(v)) }

// sumOf returns a function that adds up an array of type A.
func sumOf[A any](r *vm.Runtime) func(A) int {
	b := ir.NewBuilder("sum", ir.User)
	array, i, total := b.Param(reflect.TypeFor[A]()), b.Local(plainInt), b.Local(plainInt)
	b.Result(total)
	b.Zero(i)
	b.Zero(total)
	head, end := b.NewLabel(), b.NewLabel()
	b.Mark(head)
	b.Binary(total, total, token.ADD, b.Index(array, i), ir.Unchecked)
	b.Binary(i, i, token.ADD, constant(b, 1), ir.Unchecked)
	b.Compare(i, token.LSS, constant(b, reflect.TypeFor[A]().Len()), head, end)
	b.Mark(end)
	return define(r, b).Interface().(func(A) int)
}

func TestFunctionsTooLargeToCompileAreReportedOnceAndStillRun(t *testing.T) {
	var reasons []error
	r := newRuntime(t)
	r.Compiler = &Compiler{Failed: func(reason error) { reasons = append(reasons, reason) }}
	var array [mostLeaves + 1]int
	for i := range array {
		array[i] = i
	}
	if got := sumOf[[3]int](r)([3]int(array[:])); got != 3 || reasons != nil {
		t.Fatalf("a small function gives %d, and the reasons %v", got, reasons)
	}
	first, second := sumOf[[len(array)]int](r), sumOf[[len(array)]int](r)
	for _, sum := range []func([len(array)]int) int{first, first, second} {
		if got, want := sum(array), mostLeaves*(mostLeaves+1)/2; got != want {
			t.Errorf("the sum is %d, want %d", got, want)
		}
	}
	if len(reasons) != 1 || !errors.Is(reasons[0], codegen.ErrTooLarge) {
		t.Errorf("the reasons are %v, want only %v", reasons, codegen.ErrTooLarge)
	}
	if r.NewCode(ir.NewBuilder("later", ir.User).Finish()).Compiled() == nil {
		t.Error("one failure has ended all compiling")
	}
}
