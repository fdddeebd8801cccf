package difftest

import (
	"fmt"
	"slices"
	"strings"
)

type kind int

const (
	boolean kind = iota
	integer
	float
	complexNumber
	text
	array
	structure
	slice
	mapping
	pointer
	function
	shape // the interface Shape
	anything
)

// A typ is a type of the program. Two are the same if their names are.
type typ struct {
	kind      kind
	name      string
	bits      int
	unsigned  bool
	length    int
	key, elem *typ // a function's parameter and result
	fields    []field
	declared  bool
	// calc is where the type gets the method Calc, which makes it a Shape.
	calc receiver
}

type receiver int

const (
	noMethod receiver = iota
	onValue
	onPointer
	promoted
)

type field struct {
	name     string
	typ      *typ
	embedded bool
}

func (t *typ) String() string { return t.name }

var (
	boolType    = &typ{kind: boolean, name: "bool"}
	intType     = &typ{kind: integer, name: "int", bits: 64}
	stringType  = &typ{kind: text, name: "string"}
	float64Type = &typ{kind: float, name: "float64", bits: 64}
	complexType = &typ{kind: complexNumber, name: "complex128"}
	shapeType   = &typ{kind: shape, name: "Shape"}
	anyType     = &typ{kind: anything, name: "any"}

	numberTypes = func() []*typ {
		all := []*typ{
			intType, float64Type, {kind: float, name: "float32", bits: 32},
			{kind: integer, name: "uint", bits: 64, unsigned: true}, {kind: integer, name: "uintptr", bits: 64, unsigned: true},
		}
		for bits := 8; bits <= 64; bits *= 2 {
			all = append(all, &typ{kind: integer, name: fmt.Sprint("int", bits), bits: bits},
				&typ{kind: integer, name: fmt.Sprint("uint", bits), bits: bits, unsigned: true})
		}
		return all
	}()
)

// madeOf reports whether t and all its parts are of the given kinds.
func (t *typ) madeOf(kinds ...kind) bool {
	parts := []*typ{t.key, t.elem}
	for _, f := range t.fields {
		parts = append(parts, f.typ)
	}
	return slices.Contains(kinds, t.kind) &&
		!slices.ContainsFunc(parts, func(part *typ) bool { return part != nil && !part.madeOf(kinds...) })
}

func (t *typ) isInteger() bool { return t.kind == integer }
func (t *typ) isNumber() bool  { return t.kind == integer || t.kind == float }
func (t *typ) isOrdered() bool { return t.isNumber() || t.kind == text }
func (t *typ) isKey() bool     { return t.madeOf(boolean, integer, text, array, structure) }

// isPlain reports whether t is comparable and printable, and its zero value safe to use.
func (t *typ) isPlain() bool {
	return t.madeOf(boolean, integer, float, complexNumber, text, array, structure)
}

// isPrintable reports whether fmt shows no address for t.
func (t *typ) isPrintable() bool {
	return t.madeOf(boolean, integer, float, complexNumber, text, array, structure, slice, mapping, anything)
}

func (t *typ) isComparable() bool { return t.isPlain() || t.kind == pointer || t.kind == anything }

// size estimates the length of a literal.
func (t *typ) size() int {
	size := 1
	for _, f := range t.fields {
		size += f.typ.size()
	}
	if t.elem != nil {
		size += max(2, t.length) * t.elem.size()
	}
	return size
}

func ofKind(k kind) func(*typ) bool { return func(t *typ) bool { return t.kind == k } }

func (g *generator) anyType() *typ { return pick(g, g.types...) }

// typeWhere picks one of the program's types, or returns nil.
func (g *generator) typeWhere(ok func(*typ) bool) *typ {
	matches := slices.DeleteFunc(slices.Clone(g.types), func(t *typ) bool { return !ok(t) })
	if len(matches) == 0 {
		return nil
	}
	return pick(g, matches...)
}

// declareTypes chooses the program's types, and returns their declarations.
func (g *generator) declareTypes() string {
	g.types = []*typ{boolType, intType, stringType}
	g.types = append(g.types, list(g, 2, 3, func() *typ { return pick(g, numberTypes...) })...)
	if g.oneIn(6) {
		g.types = append(g.types, complexType)
	}
	var declarations strings.Builder
	for range 4 + g.IntN(4) {
		t := g.newType()
		if !t.declared && (t.kind == structure && !g.oneIn(5) || t.kind <= text || t.kind != pointer && g.oneIn(4)) {
			name := g.name("T")
			fmt.Fprintf(&declarations, "type %s %s\n", name, t)
			t.name, t.declared = name, true
			if t.calc == noMethod || g.oneIn(3) {
				t.calc = pick(g, t.calc, onValue, onPointer)
			}
		}
		g.types = append(g.types, t)
	}
	if g.typeWhere(func(t *typ) bool { return t.calc != noMethod }) != nil {
		g.types = append(g.types, shapeType)
	}
	if !g.oneIn(3) {
		g.types = append(g.types, anyType)
	}
	for range g.IntN(2) { // containers of interfaces
		elem := g.types[len(g.types)-1]
		g.types = append(g.types, &typ{kind: slice, name: "[]" + elem.name, elem: elem})
	}
	return declarations.String()
}

func (g *generator) smallType() *typ { return g.typeWhere(func(t *typ) bool { return t.size() < 9 }) }

func (g *generator) newType() *typ {
	elem := g.smallType()
	switch g.IntN(9) {
	case 0:
		basic := *pick(g, pick(g, numberTypes...), intType, boolType)
		return &basic
	case 1:
		length := 1 + g.IntN(3)
		return &typ{kind: array, name: fmt.Sprintf("[%d]%s", length, elem), length: length, elem: elem}
	case 2, 3:
		return &typ{kind: slice, name: "[]" + elem.name, elem: elem}
	case 4:
		key, elem := g.typeWhere((*typ).isKey), g.typeWhere((*typ).isPlain)
		return &typ{kind: mapping, name: fmt.Sprintf("map[%s]%s", key, elem), key: key, elem: elem}
	case 5:
		return &typ{kind: pointer, name: "*" + elem.name, elem: elem}
	case 6:
		param := g.typeWhere((*typ).isOrdered)
		return &typ{kind: function, name: fmt.Sprintf("func(%s) %s", param, elem), key: param, elem: elem}
	}
	return g.newStruct()
}

func (g *generator) newStruct() *typ {
	t := &typ{kind: structure}
	var members []string
	if inner := g.typeWhere(func(t *typ) bool { return t.declared && t.size() < 9 }); inner != nil && g.oneIn(2) {
		f := field{inner.name, inner, true}
		if g.oneIn(3) {
			f.typ = &typ{kind: pointer, name: "*" + inner.name, elem: inner}
		}
		if inner.calc != noMethod {
			t.calc = promoted
		}
		t.fields, members = append(t.fields, f), append(members, f.typ.name)
	}
	for range 1 + g.IntN(3) {
		f := field{name: g.name(pick(g, "f", "F")), typ: g.smallType()}
		t.fields, members = append(t.fields, f), append(members, f.name+" "+f.typ.name)
	}
	t.name = "struct{ " + strings.Join(members, "; ") + " }"
	return t
}

// show gives arguments for fmt that reveal a value but no address.
func (g *generator) show(value string, t *typ) string {
	switch {
	case t.isPrintable():
		return value
	case t.kind == structure:
		return each(t.fields, func(f field) string { return g.show(value+"."+f.name, f.typ) })
	case t.kind == pointer:
		return g.show("(*"+value+")", t.elem)
	case t.kind == function:
		return g.show(value+"("+g.constant(t.key)+")", t.elem)
	case t.kind == shape:
		return value + ".Calc(1)"
	}
	return "len(" + value + "), " + g.show(value+"[0]", t.elem)
}
