package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"os"
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/stdlib"
)

var fileType = reflect.TypeFor[*os.File]()

// assignable converts x as an assignment to type t does.
func (f *function) assignable(x value, t types.Type) value {
	switch {
	case x.slot == ir.None:
		return f.zero(t)
	case !types.IsInterface(t) || f.typeOf(x.typ) == f.typeOf(t):
		return value{x.slot, t}
	}
	if f.typeOf(x.typ) == fileType { // the standard streams are the cell's, not the process's
		library, stream := f.library, f.temp(anyType)
		f.apply("stream of a file", func(file *os.File) any {
			if standIn, ok := library.Stream(file); ok {
				return standIn
			}
			return file
		}, stream.slot, x.slot)
		x = stream
	}
	dst := f.temp(t)
	if types.IsInterface(x.typ) {
		f.b.Rebox(dst.slot, x.slot)
	} else {
		f.b.Box(dst.slot, x.slot, f.typeOf(x.typ))
	}
	return dst
}

// assert lowers x.(t), with or without the second result.
func (f *function) assert(x value, t types.Type, commaOK bool) []value {
	if f.typeOf(t) == fileType {
		boxed := f.assignable(x, anyType)
		x = f.temp(anyType)
		f.apply("file of a stream", func(v any) any {
			if file, ok := stdlib.Unstream(v); ok {
				return file
			}
			return v
		}, x.slot, boxed.slot)
	}
	results, ok := []value{f.temp(t)}, ir.None
	if commaOK {
		results = append(results, f.temp(boolType))
		ok = results[1].slot
	}
	f.b.Assert(results[0].slot, ok, x.slot)
	return results
}

// conversion lowers t(e).
func (f *function) conversion(e ast.Expr, t types.Type, hint ir.Slot) value {
	// To a type parameter, a constant converts exactly, though the result is no constant.
	if c := f.info.Types[e].Value; c != nil && c.Kind() != constant.String && (is(t, types.IsNumeric) || isExact(t)) {
		return f.constant(c, t)
	}
	f.markConverted(e, t)
	f.order(e)
	x := f.value(e)
	f.b.Pos = e.Pos()
	return f.convertInto(x, t, hint)
}

func (f *function) convert(x value, t types.Type) value { return f.convertInto(x, t, ir.None) }

func (f *function) convertInto(x value, t types.Type, hint ir.Slot) value {
	if x.slot == ir.None || types.IsInterface(t) {
		return f.assignable(x, t)
	}
	from, to := f.typeOf(x.typ).Kind(), f.typeOf(t).Kind()
	if from == to && exact.Of(x.typ) == exact.Of(t) {
		return value{x.slot, t}
	}
	dst := f.into(hint, t)
	switch {
	case isExact(t) || isExact(x.typ):
		f.exactConversion(dst, x)
	case is(x.typ, types.IsNumeric) && is(t, types.IsNumeric):
		f.b.Convert(dst.slot, x.slot)
	case to == reflect.String:
		f.toString(dst, x)
	case from == reflect.String && f.typeOf(elemOf(t)).Size() == 1:
		f.apply("bytes of a string", func(s string) []byte { return []byte(s) }, dst.slot, x.slot)
	case from == reflect.String:
		f.apply("runes of a string", func(s string) []rune { return []rune(s) }, dst.slot, x.slot)
	case from == reflect.Slice && to == reflect.Pointer:
		f.b.ArrayPointer(dst.slot, x.slot, f.typeOf(t).Elem().Len())
	case from == reflect.Slice:
		if f.typeOf(t).Len() > 0 {
			f.b.Move(dst.slot, f.deref(f.convert(x, types.NewPointer(t))).slot)
		}
	default: // to or from unsafe.Pointer
		f.b.Move(dst.slot, x.slot)
	}
	return dst
}

func (f *function) toString(dst, x value) {
	switch {
	case is(x.typ, types.IsInteger):
		f.apply("string of a rune", func(n int64) string {
			if n != int64(rune(n)) {
				n = -1
			}
			return string(rune(n))
		}, dst.slot, f.convert(x, types.Typ[types.Int64]).slot)
	case f.typeOf(elemOf(x.typ)).Size() == 1:
		f.apply("string of bytes", func(b []byte) string { return string(b) }, dst.slot, x.slot)
	default:
		f.apply("string of runes", func(r []rune) string { return string(r) }, dst.slot, x.slot)
	}
}
