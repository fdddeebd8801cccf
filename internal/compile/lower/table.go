package lower

import (
	"go/ast"
	"go/types"
	"reflect"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A long literal of constants, such as pasted input, is built while lowering
// and copied when it runs. An operation for each element would take far more room.

// shortLiteral is the most elements for which operations cost less than a copy.
const shortLiteral = 32

// constantTable lowers e if it holds only constants, and is long or can be shared.
func (f *function) constantTable(e *ast.CompositeLit, t types.Type) (value, bool) {
	count := f.countConstants(e, t)
	shared := count > 0 && (!sharesMemory(t) || f.isOnlyRead(e))
	if count <= shortLiteral && !shared {
		return value{}, false
	}
	template := reflect.New(f.typeOf(t)).Elem()
	if f.setLiteral(template, e, t); shared {
		return value{f.b.Constant(template), t}, true
	}
	pointer := f.temp(types.NewPointer(t))
	f.apply("copy of a literal", func() unsafe.Pointer {
		duplicate := reflect.New(template.Type())
		deepCopy(duplicate.Elem(), template)
		return duplicate.UnsafePointer()
	}, pointer.slot)
	return f.deref(pointer), true
}

// eachElement visits the elements of a literal of type t. Index is that of a field or an
// item; in a map, the visits with an index of -1 are the keys, each before its value.
func (f *function) eachElement(e *ast.CompositeLit, t types.Type, visit func(index int, e ast.Expr, t types.Type)) {
	fields, _ := t.Underlying().(*types.Struct)
	table, _ := t.Underlying().(*types.Map)
	i := -1
	for _, element := range e.Elts {
		if table != nil {
			pair := element.(*ast.KeyValueExpr)
			visit(-1, pair.Key, table.Key())
			visit(0, pair.Value, table.Elem())
		} else if i, element = f.place(i, element, fields); fields == nil {
			visit(i, element, elemOf(t))
		} else if fields.Field(i).Name() != "_" || f.info.Types[element].Value == nil {
			visit(i, element, fields.Field(i).Type())
		}
	}
}

// countConstants returns the number of constants in e, or -1 if it has anything else.
func (f *function) countConstants(e ast.Expr, t types.Type) (count int) {
	literal, ok := e.(*ast.CompositeLit)
	switch {
	case types.IsInterface(t) || isA[*types.Pointer](t) || isA[*types.Map](t) && exact.HoldsMod(f.typeOf(t).Key()):
		return -1
	case f.info.Types[e].Value != nil:
		return 1
	case !ok || f.isSparse(literal, t):
		return -1
	}
	f.eachElement(literal, t, func(_ int, e ast.Expr, t types.Type) {
		if count >= 0 {
			if n := f.countConstants(e, t); n < 0 {
				count = -1
			} else {
				count += n
			}
		}
	})
	return count
}

// isSparse reports whether a literal is far larger than its text. That is made when it runs, within the memory limit.
func (f *function) isSparse(e *ast.CompositeLit, t types.Type) bool {
	bytes := float64(f.typeOf(t).Size())
	if isA[*types.Slice](t) {
		length, _ := f.literalLength(e)
		bytes = float64(length) * float64(f.typeOf(elemOf(t)).Size())
	}
	return bytes > float64(len(e.Elts)+1)*(64<<10)
}

// setLiteral sets the zero variable v to e, which holds only constants.
func (f *function) setLiteral(v reflect.Value, e ast.Expr, t types.Type) {
	f.checkInterrupt()
	literal, ok := e.(*ast.CompositeLit)
	if !ok {
		setConstant(v, f.info.Types[e].Value, t)
		return
	}
	switch v.Kind() {
	case reflect.Slice:
		length, _ := f.literalLength(literal)
		v.Set(reflect.MakeSlice(v.Type(), length, length))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	}
	var key reflect.Value
	f.eachElement(literal, t, func(i int, e ast.Expr, part types.Type) {
		switch {
		case v.Kind() == reflect.Struct:
			f.setLiteral(rtype.At(f.typeOf(part), unsafe.Add(v.Addr().UnsafePointer(), f.fieldOffset(t, i))).Value(), e, part)
		case v.Kind() != reflect.Map:
			f.setLiteral(v.Index(i), e, part)
		case i < 0:
			key = reflect.New(v.Type().Key()).Elem()
			f.setLiteral(key, e, part)
		default:
			elem := reflect.New(v.Type().Elem()).Elem()
			f.setLiteral(elem, e, part)
			v.SetMapIndex(key, elem)
		}
	})
}

// deepCopy sets the variable to to from, with slices and maps of its own.
func deepCopy(to, from reflect.Value) {
	to.Set(from)
	switch t := from.Type(); t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			part := rtype.At(field.Type, unsafe.Add(to.Addr().UnsafePointer(), field.Offset)).Value()
			deepCopy(part, part)
		}
	case reflect.Slice:
		if from.IsNil() {
			return
		}
		items := reflect.MakeSlice(t, from.Len(), from.Len())
		reflect.Copy(items, from)
		to.Set(items)
		fallthrough
	case reflect.Array:
		for i := 0; t.Elem().Kind() > reflect.Complex128 && i < to.Len(); i++ {
			deepCopy(to.Index(i), to.Index(i))
		}
	case reflect.Map:
		if from.IsNil() {
			return
		}
		entries, elem := reflect.MakeMapWithSize(t, from.Len()), reflect.New(t.Elem()).Elem()
		for key, x := range from.Seq2() {
			deepCopy(elem, x)
			entries.SetMapIndex(key, elem)
		}
		to.Set(entries)
	}
}
