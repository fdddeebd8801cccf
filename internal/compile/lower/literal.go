package lower

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// composite builds a literal apart from its destination, which its elements may read.
func (f *function) composite(e *ast.CompositeLit) value {
	t := f.typeOfExpr(e)
	if table, ok := f.constantTable(e, t); ok {
		return table
	}
	switch t.Underlying().(type) {
	case *types.Pointer: // &T{...} with the &T left out
		return f.newComposite(e, elemOf(t))
	case *types.Slice, *types.Map:
		return f.reference(e, t)
	}
	dst := f.temp(t)
	if fields, ok := t.Underlying().(*types.Struct); !ok || len(e.Elts) < fields.NumFields() || hasBlankField(fields) {
		f.b.Zero(dst.slot)
	}
	f.fill(dst, e)
	return dst
}

func hasBlankField(t *types.Struct) bool {
	for field := range t.Fields() {
		if field.Name() == "_" {
			return true
		}
	}
	return false
}

// newComposite lowers &T{...}.
func (f *function) newComposite(e *ast.CompositeLit, t types.Type) value {
	dst := f.fresh(t)
	switch {
	case f.ready[e] != nil:
		f.b.Move(dst.slot, f.value(e).slot)
	case isA[*types.Slice](t) || isA[*types.Map](t):
		f.b.Move(dst.slot, f.reference(e, t).slot)
	default:
		f.fill(dst, e)
	}
	return f.address(dst)
}

// fill sets the elements of a zero struct, array or slice.
func (f *function) fill(dst value, e *ast.CompositeLit) {
	fields, isStruct := dst.typ.Underlying().(*types.Struct)
	i := -1
	for _, element := range e.Elts {
		i, element = f.place(i, element, fields)
		mark := len(f.busy)
		switch {
		case !isStruct:
			x := f.valueAs(element, elemOf(dst.typ))
			f.b.Move(f.b.Index(dst.slot, f.integer(i, intType).slot), x.slot)
		case fields.Field(i).Name() == "_":
			f.value(element)
		default:
			x := f.valueAs(element, fields.Field(i).Type())
			f.b.Move(f.field(dst, i).slot, x.slot)
		}
		f.release(mark)
	}
}

// place returns the index and the value of an element that follows index previous.
func (f *function) place(previous int, element ast.Expr, fields *types.Struct) (int, ast.Expr) {
	pair, ok := element.(*ast.KeyValueExpr)
	if !ok {
		return previous + 1, element
	}
	if fields == nil {
		index, _ := constant.Int64Val(constant.ToInt(f.info.Types[pair.Key].Value))
		return int(index), pair.Value
	}
	i := 0
	for fields.Field(i).Name() != pair.Key.(*ast.Ident).Name {
		i++
	}
	return i, pair.Value
}

// reference builds a slice or a map.
func (f *function) reference(e *ast.CompositeLit, t types.Type) value {
	if table, ok := t.Underlying().(*types.Map); ok {
		f.order(e.Elts...)
		dst := f.temp(t)
		f.b.MakeMap(dst.slot, f.integer(len(e.Elts), intType).slot)
		for _, element := range e.Elts {
			pair, mark := element.(*ast.KeyValueExpr), len(f.busy)
			key, x := f.valueAs(pair.Key, table.Key()), f.valueAs(pair.Value, table.Elem())
			f.b.Pos = pair.Pos()
			f.b.MapStore(dst.slot, f.keyIn(dst, key).slot, x.slot)
			f.release(mark)
		}
		return dst
	}
	length, keyed := f.literalLength(e)
	if !keyed {
		elements := make([]value, length)
		for i, element := range e.Elts {
			elements[i] = f.value(element)
		}
		return f.pack(t, elements)
	}
	dst, n := f.temp(t), f.integer(length, intType).slot
	f.b.Pos = e.Pos()
	f.b.MakeSlice(dst.slot, n, n)
	f.fill(dst, e)
	return dst
}

// literalLength returns the length of a slice literal, and whether any element gives its index.
func (f *function) literalLength(e *ast.CompositeLit) (length int, keyed bool) {
	i := -1
	for _, element := range e.Elts {
		_, isPair := element.(*ast.KeyValueExpr)
		i, _ = f.place(i, element, nil)
		length, keyed = max(length, i+1), keyed || isPair
	}
	return length, keyed
}

// pack returns a new slice of type t that holds values.
func (f *function) pack(t types.Type, values []value) value {
	elements := make([]ir.Slot, len(values))
	for i, x := range values {
		elements[i] = f.assignable(x, elemOf(t)).slot
	}
	dst := f.temp(t)
	f.b.SliceOf(dst.slot, elements)
	return dst
}
