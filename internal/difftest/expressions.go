package difftest

import (
	"fmt"
	"strings"
)

// operand is an expression that can be assigned to t, perhaps an untyped constant.
func (g *generator) operand(t *typ, depth int) string {
	if t.kind <= text && g.oneIn(4) {
		return g.constant(t)
	}
	return g.value(t, depth)
}

// value is a primary expression of exactly the type t, and never a constant.
func (g *generator) value(t *typ, depth int) string {
	defer func(outer int) { g.depth = outer }(g.depth)
	g.depth = depth
	if depth <= 0 || g.oneIn(5) {
		if p := g.placeOf(t); p != nil && depth > -3 {
			return p.text()
		}
		return g.literal(t)
	}
	if g.oneIn(4) {
		return g.generalValue(t)
	}
	switch t.kind {
	case boolean:
		return g.convertedTo(t, boolType, g.condition())
	case integer:
		return g.integerValue(t)
	case float, complexNumber:
		return g.floatValue(t)
	case text:
		return g.stringValue()
	case slice:
		return g.sliceValue(t)
	}
	return g.literal(t)
}

// sub and subValue make the parts of the current expression.
func (g *generator) sub(t *typ) string      { return g.operand(t, g.depth-1) }
func (g *generator) subValue(t *typ) string { return g.value(t, g.depth-1) }

func (g *generator) convertedTo(to, from *typ, value string) string {
	if to.name == from.name {
		return value
	}
	return fmt.Sprintf("%s(%s)", to, value)
}

// binary has at least one operand that is not constant, so it cannot overflow in the compiler.
func (g *generator) binary(t *typ, operators ...string) string {
	x, y := g.subValue(t), g.sub(t)
	if g.oneIn(3) {
		x, y = y, x
	}
	return fmt.Sprintf("(%s %s %s)", x, pick(g, operators...), y)
}

// generalValue makes the expressions that exist for any type.
func (g *generator) generalValue(t *typ) string {
	call := func() string { return g.pureCall(t) }
	return g.first(call, call, call,
		func() string { return fmt.Sprintf("trace(%d, %s)", g.IntN(100), g.subValue(t)) },
		func() string {
			return g.first(
				func() string { return fmt.Sprintf("choose(%s, %s, %s)", g.sub(boolType), g.subValue(t), g.sub(t)) },
				func() string { return fmt.Sprintf("any(%s).(%s)", g.subValue(t), t) },
				func() string { return fmt.Sprintf("(Pair[%s, int]{%s, 1}).Swap().Second", t, g.sub(t)) },
				func() string { return fmt.Sprintf("new(Stack[%s]).Push(%s, %s).Pop()", t, g.sub(t), g.sub(t)) },
				func() string {
					return "func" + g.signatureAndBody(&callee{results: []*typ{t}, pure: true}, nil, 0) + "()"
				},
			)
		},
		func() string {
			if !t.isOrdered() {
				return ""
			}
			return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), g.subValue(t), g.sub(t))
		},
	)
}

func (g *generator) condition() string {
	switch g.IntN(7) {
	case 0:
		return g.binary(boolType, "&&", "||")
	case 1:
		return "(!" + g.subValue(boolType) + ")"
	case 2:
		return g.binary(g.typeWhere((*typ).isComparable), "==", "!=")
	case 3:
		if t := g.typeWhere(func(t *typ) bool { return t.kind == slice && t.elem.isPlain() }); t != nil {
			return fmt.Sprintf("slices.Contains(%s, %s)", g.subValue(t), g.sub(t.elem))
		}
	}
	return g.binary(g.typeWhere((*typ).isOrdered), "<", "<=", ">", ">=", "!=")
}

func (g *generator) shiftCount() string {
	if g.oneIn(2) {
		return fmt.Sprint(pick(g, 0, 1, 3, 7, 8, 31, 32, 63, 64, 200))
	}
	return fmt.Sprintf("(%s & %d)", g.subValue(g.typeWhere((*typ).isInteger)), pick(g, 7, 127))
}

func (g *generator) divisor(t *typ) string {
	if g.oneIn(2) {
		return pick(g, "1", "2", "3", "8", "10")
	}
	return "(" + g.subValue(t) + " | 1)"
}

func (g *generator) integerValue(t *typ) string {
	switch g.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s %s %s)", g.subValue(t), pick(g, "/", "%"), g.divisor(t))
	case 1:
		return fmt.Sprintf("(%s %s %s)", g.subValue(t), pick(g, "<<", ">>"), g.shiftCount())
	case 2:
		return fmt.Sprintf("(%s%s)", pick(g, "-", "^", "+"), g.subValue(t))
	case 3, 4:
		from := pick(g, g.typeWhere((*typ).isNumber), pick(g, numberTypes...))
		if from.kind == float {
			return fmt.Sprintf("%s(int8(tame(float64(%s))))", t, g.subValue(from))
		}
		return fmt.Sprintf("%s(%s)", t, g.subValue(from))
	case 5, 6:
		return g.convertedTo(t, intType, g.intQuery())
	case 7:
		return g.first(
			func() string { return fmt.Sprintf("sum(%s, %s)", g.subValue(t), g.sub(t)) },
			func() string { return fmt.Sprintf("%s(1 << (%s & 127))", t, g.subValue(intType)) },
		)
	}
	return g.binary(t, "+", "+", "-", "*", "&", "|", "^", "&^")
}

// intQuery gets an int out of a value of another type.
func (g *generator) intQuery() string {
	return g.first(g.calcCall, g.calcCall,
		func() string {
			return "len(" + g.subValue(g.typeWhere(func(t *typ) bool { return t.kind == text || t.kind == slice || t.kind == mapping })) + ")"
		},
		func() string {
			t := g.typeWhere((*typ).isOrdered)
			return fmt.Sprintf("cmp.Compare(%s, %s)", g.subValue(t), g.sub(t))
		},
		func() string {
			return fmt.Sprintf(pick(g, `int((%s + "z")[0])`, `int([]rune(%s + "é")[0])`, `len([]rune(%s))`), g.subValue(stringType))
		},
	)
}

// floatValue converts each product, so that no platform fuses it with a sum.
func (g *generator) floatValue(t *typ) string {
	switch choice := g.IntN(6); {
	case choice == 0:
		return "(-" + g.subValue(t) + ")"
	case choice <= 2 && t.kind == complexNumber:
		return fmt.Sprintf("complex(%s, %s)", g.subValue(float64Type), g.sub(float64Type))
	case choice == 1:
		return fmt.Sprintf("%s(%s)", t, g.subValue(pick(g, g.typeWhere((*typ).isNumber), pick(g, numberTypes...))))
	case choice == 2 && g.oneIn(4):
		return fmt.Sprintf("%s(%s(%s))", t, pick(g, "real", "imag"), g.subValue(complexType))
	case choice <= 3 && t.kind == float:
		return fmt.Sprintf("%s(%s %s %s)", t, g.subValue(t), pick(g, "*", "/"), g.subValue(t))
	}
	return g.binary(t, "+", "-")
}

func (g *generator) stringValue() string {
	switch g.IntN(7) {
	case 0:
		return fmt.Sprintf("string(rune(%s))", g.subValue(g.typeWhere((*typ).isInteger)))
	case 1:
		return fmt.Sprintf("short(string([]%s(%s)))", pick(g, "byte", "rune"), g.subValue(stringType))
	case 2:
		return fmt.Sprintf(`(%s + "xy")[%s]`, g.subValue(stringType), pick(g, "2:", ":2", "1:2"))
	case 3:
		t := g.typeWhere((*typ).isPrintable)
		return fmt.Sprintf("short(fmt.Sprintf(%q, %s))", g.verb(t), g.subValue(t))
	}
	return "short" + g.binary(stringType, "+")
}

// verb suits t, and does not print the name of a type.
func (g *generator) verb(t *typ) string {
	verbs := map[kind]string{
		boolean: "t", integer: "d 5d -5d| +d 08d x #X o b c U", float: "g .3f 10.2e +.1f x", text: "s q +q x 6s .2s",
	}
	return "%" + pick(g, strings.Fields("v +v "+verbs[t.kind])...)
}

func (g *generator) sliceValue(t *typ) string {
	p := g.placeOf(t)
	if p == nil {
		return g.literal(t)
	}
	s := p.text()
	switch g.IntN(7) {
	case 0:
		return fmt.Sprintf("%s[%s:]", s, g.index("len("+s+")"))
	case 1:
		return fmt.Sprintf("%s[:%s+1]", s, g.index("len("+s+")"))
	case 2:
		return fmt.Sprintf("keep(append(%s[:len(%[1]s):len(%[1]s)], %s))", s, g.sub(t.elem))
	case 3:
		return fmt.Sprintf("keep(append(slices.Clip(%s), %s...))", s, g.subValue(t))
	case 4:
		return "slices.Clone(" + s + ")"
	case 5:
		if a := g.placeWhere(func(p place) bool { return p.addressable && p.typ.kind == array && p.typ.elem.name == t.elem.name }); a != nil {
			return fmt.Sprintf("(%s)(%s[:])", t, a.text())
		}
	}
	return g.literal(t)
}
