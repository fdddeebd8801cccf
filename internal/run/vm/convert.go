package vm

import (
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

func (c *Code) convert(op *ir.Op) func(*Frame) {
	dst, x := op.Out[0], op.In[0]
	convert := converter(c.Type(x).Kind(), c.Type(dst).Kind())
	return func(f *Frame) { convert(f.addr(dst), f.addr(x)) }
}

type realNumber interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr | float32 | float64
}

// converter uses the compiler's own conversions: reflect's round twice on the way to float32.
func converter(from, to reflect.Kind) rtype.Mover {
	switch from {
	case reflect.Complex64:
		return func(to, from unsafe.Pointer) { *(*complex128)(to) = complex128(*(*complex64)(from)) }
	case reflect.Complex128:
		return func(to, from unsafe.Pointer) { *(*complex64)(to) = complex64(*(*complex128)(from)) }
	}
	return [...]func(reflect.Kind) rtype.Mover{
		reflect.Int: convertFrom[int], reflect.Int8: convertFrom[int8], reflect.Int16: convertFrom[int16],
		reflect.Int32: convertFrom[int32], reflect.Int64: convertFrom[int64], reflect.Uint: convertFrom[uint],
		reflect.Uint8: convertFrom[uint8], reflect.Uint16: convertFrom[uint16], reflect.Uint32: convertFrom[uint32],
		reflect.Uint64: convertFrom[uint64], reflect.Uintptr: convertFrom[uintptr],
		reflect.Float32: convertFrom[float32], reflect.Float64: convertFrom[float64],
	}[from](to)
}

func convertFrom[F realNumber](to reflect.Kind) rtype.Mover {
	return [...]rtype.Mover{
		reflect.Int: convert[F, int], reflect.Int8: convert[F, int8], reflect.Int16: convert[F, int16],
		reflect.Int32: convert[F, int32], reflect.Int64: convert[F, int64], reflect.Uint: convert[F, uint],
		reflect.Uint8: convert[F, uint8], reflect.Uint16: convert[F, uint16], reflect.Uint32: convert[F, uint32],
		reflect.Uint64: convert[F, uint64], reflect.Uintptr: convert[F, uintptr],
		reflect.Float32: convert[F, float32], reflect.Float64: convert[F, float64],
	}[to]
}

func convert[F, T realNumber](to, from unsafe.Pointer) { *(*T)(to) = T(*(*F)(from)) }
