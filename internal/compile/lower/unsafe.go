package lower

import (
	"go/ast"
	"go/types"
	"math"
	"math/bits"
	"unsafe"
)

// layoutBuiltin lowers Sizeof, Alignof and Offsetof in generic code, where they are no constants.
func (f *function) layoutBuiltin(name string, arg ast.Expr, t types.Type) value {
	switch name {
	case "Sizeof":
		return f.integer(int(f.typeOf(f.typeOfExpr(arg)).Size()), t)
	case "Alignof":
		return f.integer(f.typeOf(f.typeOfExpr(arg)).Align(), t)
	}
	selector := ast.Unparen(arg).(*ast.SelectorExpr)
	of, offset := f.typeOfExpr(selector.X), uintptr(0)
	if isA[*types.Pointer](of) {
		of = elemOf(of)
	}
	for _, i := range f.info.Selections[selector].Index() {
		offset += f.fieldOffset(of, i)
		of = of.Underlying().(*types.Struct).Field(i).Type()
	}
	return f.integer(int(offset), t)
}

// pointerBuiltin lowers the rest of package unsafe.
func (f *function) pointerBuiltin(name string, args []value, t types.Type) value {
	dst := f.temp(t)
	if len(args) == 1 { // SliceData and StringData
		f.b.Move(dst.slot, f.b.Part(args[0].slot, 0, f.typeOf(t)))
		return dst
	}
	pointer, n := f.assignable(args[0], pointerType).slot, f.convert(args[1], intType).slot
	switch name {
	case "Add":
		f.apply("unsafe.Add", func(p unsafe.Pointer, n int) unsafe.Pointer { return unsafe.Add(p, n) }, dst.slot, pointer, n)
	case "String":
		f.apply("unsafe.String", func(p *byte, n int) string { return unsafe.String(p, n) }, dst.slot, pointer, n)
	default: // a slice's header is the same whatever it holds
		size := uint64(f.typeOf(elemOf(t)).Size())
		f.apply("unsafe.Slice", func(p *struct{}, n int) []struct{} {
			// As a slice of bytes it has the same panics.
			high, bytes := bits.Mul64(uint64(n), max(size, 1))
			if high != 0 {
				bytes = math.MaxUint64
			}
			_ = unsafe.Slice((*byte)(unsafe.Pointer(p)), bytes)
			return unsafe.Slice(p, n)
		}, dst.slot, pointer, n)
	}
	return dst
}
