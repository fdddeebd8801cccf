package jit

import (
	"fmt"
	"go/token"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"
	"weak"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

var simpleTypes = func() (types []reflect.Type) {
	for _, v := range []any{
		0, int8(0), uint8(0), int16(0), uint16(0), int32(0), uint32(0), false, "", new(""), []string{},
		0.0, float32(0), 0i, complex64(0), // see randomTypes
	} {
		types = append(types, reflect.TypeOf(v))
	}
	return append([]reflect.Type{reflect.TypeFor[any]()}, types...)
}()

// randomTypes returns up to most types. Some lists have only floats, so that those registers run out too.
func randomTypes(random *rand.Rand, most int) []reflect.Type {
	types, choice := make([]reflect.Type, random.IntN(most+1)), simpleTypes
	if random.IntN(4) == 0 {
		choice = choice[len(choice)-4:]
	}
	for i := range types {
		switch types[i] = choice[random.IntN(len(choice))]; random.IntN(8) {
		case 0:
			types[i] = reflect.ArrayOf(random.IntN(4), types[i])
		case 1:
			var fields []reflect.StructField
			for j, t := range randomTypes(random, 4) {
				fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", j), Type: t})
			}
			types[i] = reflect.StructOf(fields)
		}
	}
	return types
}

// A filler makes random values, and watches the text in them without keeping it alive.
type filler struct {
	*rand.Rand
	watched []weak.Pointer[byte]
}

func newFiller(seed uint64) *filler { return &filler{Rand: rand.New(rand.NewPCG(seed, 1))} }

func (f *filler) values(types []reflect.Type) (values []reflect.Value) {
	for _, t := range types {
		values = append(values, f.value(t))
	}
	return values
}

func (f *filler) value(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch kind := t.Kind(); {
	case v.CanInt():
		v.SetInt(int64(f.Uint64()))
	case v.CanUint():
		v.SetUint(f.Uint64())
	case v.CanFloat():
		v.SetFloat(f.NormFloat64())
	case v.CanComplex():
		v.SetComplex(complex(f.NormFloat64(), f.NormFloat64()))
	case kind == reflect.Bool:
		v.SetBool(f.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString(strings.Repeat(fmt.Sprint(f.Uint64()), 2)) // too long to share its memory
		f.watched = append(f.watched, weak.Make(unsafe.StringData(v.String())))
	case kind == reflect.Pointer:
		v.Set(f.value(t.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(f.value(reflect.TypeFor[string]()))
	case kind == reflect.Slice:
		v.Set(reflect.Append(reflect.MakeSlice(t, 0, 3), f.value(t.Elem())))
	case kind == reflect.Array:
		for i := range t.Len() {
			v.Index(i).Set(f.value(t.Elem()))
		}
	default:
		for i := range t.NumField() {
			v.Field(i).Set(f.value(t.Field(i).Type))
		}
	}
	return v
}

func locals(b *ir.Builder, types []reflect.Type) (slots []ir.Slot) {
	for _, t := range types {
		slots = append(slots, b.Local(t))
	}
	return slots
}

// relay returns this function, whose call of produce is an OpCallLibrary or else an OpCallValue:
//
//	func relay(depth int, params...) (results..., params...) {
//		if depth == 0 { results = produce(params); disturb() } else { results, _ = relay(depth-1, params) }
//		return results, params
//	}
func relay(r *vm.Runtime, produce reflect.Value, asLibrary bool, disturb func()) reflect.Value {
	b, self := ir.NewBuilder("relay", ir.User), r.NewFunction("relay")
	depth, paramTypes := b.Param(plainInt), slices.Collect(produce.Type().Ins())
	var params []ir.Slot
	for _, t := range paramTypes {
		params = append(params, b.Param(t))
	}
	results, copies := locals(b, slices.Collect(produce.Type().Outs())), locals(b, paramTypes)
	bottom, deeper, end := b.NewLabel(), b.NewLabel(), b.NewLabel()
	b.Compare(depth, token.EQL, constant(b, 0), bottom, deeper)
	if b.Mark(bottom); asLibrary {
		b.CallLibrary("produce", produce, params, results)
	} else {
		b.CallValue(b.Constant(produce), params, results)
	}
	b.CallLibrary("disturb", reflect.ValueOf(disturb), nil, nil)
	b.Jump(end)
	b.Mark(deeper)
	b.Binary(depth, depth, token.SUB, constant(b, 1), ir.Unchecked)
	b.Call(self, append([]ir.Slot{depth}, params...), slices.Concat(results, copies))
	b.Mark(end)
	for i, s := range params {
		b.Move(copies[i], s)
	}
	for _, s := range slices.Concat(results, copies) {
		b.Result(s)
	}
	self.Define(b.Finish())
	return self.Value(self.Code().Signature())
}

// Reflect is the judge of Go's calling convention, on both sides of the compiled code.
func TestCallsWithRandomSignaturesSurviveTheCollectorAndGrowingStacks(t *testing.T) {
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		params, results := randomTypes(random, 24), randomTypes(random, 24)
		signature := reflect.FuncOf(params, results, false)
		expect := func(what string, got []reflect.Value, types []reflect.Type) {
			for i, want := range newFiller(seed).values(types) {
				if !reflect.DeepEqual(got[i].Interface(), want.Interface()) {
					t.Errorf("seed %d, %v: %s %d is %v, want %v", seed, signature, what, i, got[i], want)
				}
			}
		}
		produced := newFiller(seed)
		produce := reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			expect("argument", args, params)
			return produced.values(results)
		})
		disturb := func() { // when only a compiled frame holds the results
			descend(1 << 17)
			if runtime.GC(); slices.ContainsFunc(produced.watched, func(p weak.Pointer[byte]) bool { return p.Value() == nil }) {
				t.Errorf("seed %d, %v: a result has been collected", seed, signature)
			}
		}
		fn := relay(newRuntime(t), produce, seed%2 == 0, disturb)
		var caller sync.WaitGroup
		caller.Go(func() { // whose stack is small
			out := fn.Call(append([]reflect.Value{reflect.ValueOf(random.IntN(100))}, newFiller(seed).values(params)...))
			expect("result", out, results)
			expect("returned argument", out[len(results):], params)
		})
		caller.Wait()
	}
}
