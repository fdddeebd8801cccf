package difftest

import (
	"fmt"
	"math"
)

// constant is an untyped constant that fits the basic type t.
func (g *generator) constant(t *typ) string {
	switch t.kind {
	case boolean:
		return pick(g, "true", "false", "(k1 < k2)")
	case integer:
		return g.integerConstant(t)
	case float:
		return pick(g, "0", "1", "0.1", "(-2.5)", "1e10", "3.25e-7", "16777217", "1e38", "(7 / 2)", "(7 / 2.0)", "0x1p-4", "(kHuge / 3.0)")
	case complexNumber:
		return pick(g, "2i", "(1.5 - 1i)", "3")
	}
	return pick(g, `""`, `"a"`, `"b"`, `"go"`, `"Bézout"`, `"世界"`, `"a\xffb"`, "`x\\y`", `("a" + "b")`)
}

func (g *generator) integerConstant(t *typ) string {
	greatest := uint64(math.MaxUint64) >> (64 - t.bits)
	if !t.unsigned {
		greatest >>= 1
	}
	switch g.IntN(10) {
	case 0:
		return fmt.Sprint(greatest - uint64(g.IntN(2)))
	case 1:
		return fmt.Sprintf(pick(g, "%d", "%#x"), g.Uint64N(greatest))
	case 2:
		return pick(g, "k1", "k2", "'a'", "1e2", "(kHuge >> 75)", "0b101", "0o17", "(7 / 2)")
	case 3, 4:
		if !t.unsigned {
			return fmt.Sprintf("(-%d)", pick(g, 1, 2, 7, 100, greatest+1))
		}
	}
	return fmt.Sprint(g.IntN(6))
}

// literal builds a value of t from parts. It is not a constant.
func (g *generator) literal(t *typ) string {
	switch t.kind {
	case array, slice:
		return g.sequenceLiteral(t)
	case structure:
		if g.oneIn(2) {
			return fmt.Sprintf("%s{%s}", t, each(t.fields, func(f field) string { return g.sub(f.typ) }))
		}
		var members []string
		for _, i := range g.Perm(len(t.fields)) {
			if f := t.fields[i]; !f.typ.isPlain() || !g.oneIn(3) {
				members = append(members, f.name+": "+g.sub(f.typ))
			}
		}
		return fmt.Sprintf("%s{%s}", t, commas(members))
	case mapping:
		if g.oneIn(3) {
			return fmt.Sprintf("make(%s)", t)
		}
		return fmt.Sprintf("%s{%s: %s}", t, g.sub(t.key), g.sub(t.elem)) // equal keys would leave the winner open
	case pointer:
		return g.pointerLiteral(t)
	case function:
		f := &callee{params: []*typ{t.key}, results: []*typ{t.elem}, pure: true}
		return fmt.Sprintf("(%s)(func%s)", t, g.signatureAndBody(f, nil, 0))
	case shape:
		concrete := g.typeWhere(func(t *typ) bool { return t.calc != noMethod })
		if concrete.calc == onValue && !g.oneIn(3) {
			return fmt.Sprintf("Shape(%s)", g.subValue(concrete))
		}
		return fmt.Sprintf("Shape(%s)", g.pointerLiteral(&typ{elem: concrete}))
	case anything:
		return fmt.Sprintf("any(%s)", g.subValue(g.typeWhere((*typ).isPlain)))
	}
	return fmt.Sprintf("id[%s](%s)", t, g.constant(t))
}

func (g *generator) sequenceLiteral(t *typ) string {
	length := t.length
	if t.kind == slice {
		length = 1 + g.IntN(3)
	}
	switch plain := t.elem.isPlain(); {
	case plain && g.oneIn(5):
		return fmt.Sprintf("%s{%d: %s}", t, length-1, g.sub(t.elem))
	case plain && t.kind == slice && g.oneIn(5):
		return fmt.Sprintf("make(%s, %d)", t, length)
	}
	return fmt.Sprintf("%s{%s}", t, commas(list(g, length, length, func() string { return g.sub(t.elem) })))
}

func (g *generator) pointerLiteral(t *typ) string {
	p := g.placeWhere(func(p place) bool { return p.addressable && p.typ.name == t.elem.name })
	switch {
	case p != nil && !g.oneIn(3):
		return "(&" + p.text() + ")"
	case t.elem.kind == structure && g.oneIn(2):
		return "(&" + g.literal(t.elem) + ")"
	case t.elem.isPlain() && g.oneIn(3):
		return fmt.Sprintf("new(%s)", t.elem)
	}
	return fmt.Sprintf("%s(%s)", pick(g, "ptr", "new"), g.subValue(t.elem))
}
