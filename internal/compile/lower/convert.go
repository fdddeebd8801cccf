package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"os"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/stdlib"
)

var fileType = reflect.TypeFor[*os.File]()

// assignable converts x as an assignment to type t does.
func (f *function) assignable(x value, t types.Type) value {
	switch {
	case x.slot == vm.None:
		return f.zero(t)
	case !types.IsInterface(t) || f.typeOf(x.typ) == f.typeOf(t):
		return value{x.slot, t}
	}
	if f.typeOf(x.typ) == fileType { // the standard streams are the cell's, not the process's
		library, stream := f.library, f.temp(anyType)
		vm.Apply(f.b, stream.slot, func(file *os.File) any {
			if standIn, ok := library.Stream(file); ok {
				return standIn
			}
			return file
		}, x.slot)
		x = stream
	}
	dst := f.temp(t)
	if types.IsInterface(x.typ) {
		f.b.Rebox(dst.slot, x.slot, f.lineages.latestDescriptor)
	} else {
		f.b.Box(dst.slot, x.slot, f.typeOf(x.typ), f.tables[f.typeOf(x.typ)], f.lineages.latestDescriptor)
	}
	return dst
}

// assert lowers x.(t), with or without the second result.
func (f *function) assert(x value, t types.Type, commaOK bool) []value {
	if f.typeOf(t) == fileType {
		boxed := f.assignable(x, anyType)
		x = f.temp(anyType)
		vm.Apply(f.b, x.slot, func(v any) any {
			if file, ok := stdlib.Unstream(v); ok {
				return file
			}
			return v
		}, boxed.slot)
	}
	results, ok := []value{f.temp(t)}, vm.None
	if commaOK {
		results = append(results, f.temp(boolType))
		ok = results[1].slot
	}
	f.b.Assert(results[0].slot, ok, x.slot, f.lineages.latestDescriptor)
	return results
}

// conversion lowers t(e).
func (f *function) conversion(e ast.Expr, t types.Type, hint vm.Slot) value {
	// To a type parameter, a constant converts exactly, though the result is no constant.
	if c := f.info.Types[e].Value; c != nil && c.Kind() != constant.String && (is(t, types.IsNumeric) || isExact(t)) {
		return f.constant(c, t)
	}
	f.order(e)
	x := f.value(e)
	f.b.Pos = e.Pos()
	return f.convertInto(x, t, hint)
}

func (f *function) convert(x value, t types.Type) value { return f.convertInto(x, t, vm.None) }

func (f *function) convertInto(x value, t types.Type, hint vm.Slot) value {
	if x.slot == vm.None || types.IsInterface(t) {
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
		vm.Apply(f.b, dst.slot, func(s string) []byte { return []byte(s) }, x.slot)
	case from == reflect.String:
		vm.Apply(f.b, dst.slot, func(s string) []rune { return []rune(s) }, x.slot)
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
		vm.Apply(f.b, dst.slot, func(n int64) string {
			if n != int64(rune(n)) {
				n = -1
			}
			return string(rune(n))
		}, f.convert(x, types.Typ[types.Int64]).slot)
	case f.typeOf(elemOf(x.typ)).Size() == 1:
		vm.Apply(f.b, dst.slot, func(b []byte) string { return string(b) }, x.slot)
	default:
		vm.Apply(f.b, dst.slot, func(r []rune) string { return string(r) }, x.slot)
	}
}
