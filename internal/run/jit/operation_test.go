package jit

import (
	"fmt"
	"go/token"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A word holds a number of any type: an integer extended to 64 bits, a float's bits, or 1 for true.
type word = uint64

type (
	signed interface {
		int | int8 | int16 | int32 | int64
	}
	integer interface {
		signed | uint | uint8 | uint16 | uint32 | uint64 | uintptr
	}
	float interface{ float32 | float64 }
)

func from[T integer | float](w word) T { return *(*T)(unsafe.Pointer(&w)) }

func wordOf[T integer | float](x T) word {
	switch x := any(x).(type) {
	case float32:
		return word(math.Float32bits(x))
	case float64:
		return math.Float64bits(x)
	}
	return word(x)
}

func truth(b bool) word {
	if b {
		return 1
	}
	return 0
}

func valueOf(t reflect.Type, w word) reflect.Value {
	return reflect.NewAt(t, unsafe.Pointer(&w)).Elem()
}

// A domain is a type, with the values to try.
type domain struct {
	reflect.Type
	values []word
}

func domainOf[T integer | float](values ...T) domain {
	d := domain{Type: reflect.TypeFor[T]()}
	for _, x := range values {
		if !slices.Contains(d.values, wordOf(x)) {
			d.values = append(d.values, wordOf(x))
		}
	}
	return d
}

// integers returns the edges of T and of the processors' encodings, two random values, and more.
func integers[T integer](more ...int64) domain {
	random, top := rand.New(rand.NewPCG(1, 2)), T(1)<<(reflect.TypeFor[T]().Bits()-1)
	values := []T{top, top + 1, top - 1, top / 2, T(random.Uint64()), T(random.Uint32())}
	for _, n := range append(more, 0, 1, 2, 3, -1, -2, 128, 4096, -4096, 1<<31, -1<<31, 1<<32-1) {
		values = append(values, T(n))
	}
	return domainOf(values...)
}

func floats[T float]() domain {
	var values []T
	for _, x := range []float64{
		0, 1, 0.1, 2.5, 200, 1<<24 + 1, 1 << 31, 1 << 32, 1 << 63, 1 << 64, math.SmallestNonzeroFloat32, math.MaxFloat32,
		math.SmallestNonzeroFloat64, math.MaxFloat64, math.Inf(1),
	} {
		values = append(values, T(x), T(-x))
	}
	return domainOf(append(values, T(math.NaN()))...)
}

// An operation is some ir on one or two numbers, with what it should give.
type operation struct {
	name string
	// y has no type if there is one operand.
	x, y   domain
	result reflect.Type
	emit   func(b *ir.Builder, dst, x, y ir.Slot)
	want   func(x, y word) word
}

// A form is one copy of an operation. It is tried on all pairs of xs and ys.
type form struct {
	xs, ys               []word
	xConstant, yConstant bool
	// same is set if one variable is both operands.
	same bool
}

// forms has each value as a constant on each side, and on both.
func (o operation) forms() []form {
	xs, ys := o.x.values, o.y.values
	if o.y.Type == nil {
		ys = []word{0}
	}
	forms := []form{{xs: xs, ys: ys}}
	for i := range xs {
		forms = append(forms, form{xs: xs[i : i+1], ys: ys, xConstant: true})
		if o.y.Type != nil {
			forms = append(forms, form{xs: xs[i : i+1], ys: ys[(7*i+3)%len(ys):][:1], xConstant: true, yConstant: true})
		}
	}
	for i := range o.y.values {
		forms = append(forms, form{xs: xs, ys: ys[i : i+1], yConstant: true})
	}
	if o.x.Type == o.y.Type {
		forms = append(forms, form{xs: xs, ys: ys[:1], same: true})
	}
	return forms
}

// compile returns a function that performs one of forms, whose position is its index plus 1.
func (o operation) compile(r *vm.Runtime, forms []form) func(form int, x, y, result *word) {
	b, pointer := ir.NewBuilder(o.name, ir.User), reflect.TypeFor[*word]()
	chosen, px, py, pResult, end := b.Param(plainInt), b.Param(pointer), b.Param(pointer), b.Param(pointer), b.NewLabel()
	load := func(p ir.Slot, t reflect.Type) ir.Slot {
		if t == nil {
			return ir.None
		}
		variable := b.Local(t)
		b.Move(variable, b.Deref(p, 0, t))
		return variable
	}
	x, y := load(px, o.x.Type), load(py, o.y.Type)
	for i, f := range forms {
		this, next := b.NewLabel(), b.NewLabel()
		b.Pos = token.Pos(i + 1)
		b.Compare(chosen, token.EQL, constant(b, i), this, next)
		b.Mark(this)
		x, y, dst := x, y, b.Local(o.result)
		if f.xConstant {
			x = b.Constant(valueOf(o.x.Type, f.xs[0]))
		}
		if f.yConstant {
			y = b.Constant(valueOf(o.y.Type, f.ys[0]))
		} else if f.same {
			y = x
		}
		if o.emit(b, dst, x, y); isSigned(o.result) || isUnsigned(o.result) {
			b.Convert(b.Deref(pResult, 0, pointer.Elem()), dst) // which shows the whole register
		} else {
			b.Move(b.Deref(pResult, 0, o.result), dst)
		}
		b.Jump(end)
		b.Mark(next)
	}
	b.Mark(end)
	return define(r, b).Interface().(func(int, *word, *word, *word))
}

// An outcome is a result, or the text of a panic.
type outcome struct {
	result word
	panic  string
}

func (o operation) outcomeOf(f func() word) (out outcome) {
	defer func() {
		if v := recover(); v != nil {
			out.panic = fmt.Sprint(v)
		}
	}()
	if out.result = f(); isFloat(o.result) && math.IsNaN(valueOf(o.result, out.result).Float()) {
		out.result = math.MaxUint64 // Go does not say which NaN
	}
	return out
}

// each compiles o in r, and gives check the outcome of each form on each of its operands, until that complains.
func (o operation) each(t *testing.T, r *vm.Runtime, forms []form, check func(pos token.Pos, x, y word, got outcome) (complaint string)) {
	t.Helper()
	run, cells := o.compile(r, forms), new([3]word)
	for i, f := range forms {
		for _, x := range f.xs {
			for _, y := range f.ys {
				if f.same {
					y = x
				}
				*cells = [3]word{x, y}
				got := o.outcomeOf(func() word { run(i, &cells[0], &cells[1], &cells[2]); return cells[2] })
				if complaint := check(token.Pos(i+1), x, y, got); complaint != "" {
					t.Errorf("%s on %v %#x (constant: %v) and %v %#x (constant: %v): %s", o.name, o.x.Type, x, f.xConstant, o.y.Type, y, f.yConstant, complaint)
					return
				}
			}
		}
	}
}

func (o operation) compare(_ token.Pos, x, y word, got outcome) (complaint string) {
	if want := o.outcomeOf(func() word { return o.want(x, y) }); got != want {
		return fmt.Sprintf("got %#v, want %#v", got, want)
	}
	return ""
}

func test(t *testing.T, operations ...operation) {
	t.Helper()
	for _, o := range operations {
		o.each(t, newRuntime(t), o.forms(), o.compare)
	}
}
