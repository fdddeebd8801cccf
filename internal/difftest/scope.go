package difftest

import (
	"fmt"
	"slices"
)

// A scope is the names visible at a point of the program.
type scope struct {
	variables []variable
	functions []*callee
	// block is the index of the innermost block's first variable.
	block int
}

type variable struct {
	name     string
	typ      *typ
	readOnly bool
}

// A frame is what is known of the function being made.
type frame struct {
	// pure functions assign only to their own variables, from index own on.
	pure bool
	own  int
	// leaf functions call no func value or interface, so cannot recur.
	leaf    bool
	results []*typ
	named   bool
	nesting int // of blocks still allowed
	// weight bounds how often the current statement runs; cost sums the weights.
	weight, cost int
	targets      []*target
}

// A target is a statement that break, and perhaps continue, can refer to.
type target struct {
	label        string
	isLoop, used bool
}

func (g *generator) declare(name string, t *typ) string {
	g.variables = append(slices.Clip(g.variables), variable{name: name, typ: t})
	return name
}

// declareCounter declares a variable that only its loop may change.
func (g *generator) declareCounter(t *typ) string {
	name := g.declare(g.name("i"), t)
	g.variables[len(g.variables)-1].readOnly = true
	return name
}

// local declares a variable, sometimes with the name of an outer one.
func (g *generator) local(t *typ) string {
	if g.block > 0 && g.oneIn(8) {
		outer := pick(g, g.variables[:g.block]...)
		if outer.name[0] == 'v' && !g.isShadowed(outer.name, g.block) {
			return g.declare(outer.name, t)
		}
	}
	return g.declare(g.name("v"), t)
}

func (g *generator) isShadowed(name string, from int) bool {
	return slices.ContainsFunc(g.variables[from:], func(v variable) bool { return v.name == name })
}

func (g *generator) inScope(body func() string) string {
	defer func(outer scope) { g.scope = outer }(g.scope)
	g.block = len(g.variables)
	return body()
}

func (g *generator) inFrame(f *frame, body func() string) string {
	defer func(outer *frame) { g.frame = outer }(g.frame)
	g.frame, f.own = f, len(g.variables)
	return g.inScope(body)
}

// A place is a variable or a part of one.
type place struct {
	text                  func() string // makes its indexes anew
	typ                   *typ
	addressable, writable bool
}

// placeWhere picks a place, or returns nil. It favours recent variables.
func (g *generator) placeWhere(ok func(place) bool) *place {
	var matches []place
	for i, v := range g.variables {
		if g.isShadowed(v.name, i+1) {
			continue
		}
		root := place{func() string { return v.name }, v.typ, !v.readOnly, !v.readOnly && (!g.pure || i >= g.own)}
		g.walk(root, func(p place) {
			if ok(p) {
				matches = append(matches, p)
			}
		})
	}
	if len(matches) == 0 {
		return nil
	}
	return &matches[max(g.IntN(len(matches)), g.IntN(len(matches)))]
}

func (g *generator) placeOf(t *typ) *place {
	return g.placeWhere(func(p place) bool { return p.typ.name == t.name })
}

func (g *generator) writable(ok func(*typ) bool) *place {
	return g.placeWhere(func(p place) bool { return p.writable && ok(p.typ) })
}

func (g *generator) readable(ok func(*typ) bool) *place {
	return g.placeWhere(func(p place) bool { return ok(p.typ) })
}

// walk visits p and all its parts.
func (g *generator) walk(p place, visit func(place)) {
	visit(p)
	t := p.typ
	switch t.kind {
	case structure:
		g.walkFields(p, t, visit)
	case array:
		element := func() string { return p.text() + "[" + g.index(fmt.Sprint(t.length)) + "]" }
		g.walk(place{element, t.elem, p.addressable, p.addressable && p.writable}, visit)
	case slice:
		element := func() string {
			s := p.text()
			return s + "[" + g.index("len("+s+")") + "]"
		}
		g.walk(place{element, t.elem, true, !g.pure}, visit)
	case mapping:
		g.walk(place{func() string { return p.text() + "[" + g.sub(t.key) + "]" }, t.elem, false, !g.pure}, visit)
	case pointer:
		g.walk(place{func() string { return "(*" + p.text() + ")" }, t.elem, true, !g.pure}, visit)
		g.walkFields(place{p.text, t, true, !g.pure}, t.elem, visit)
	}
}

// walkFields visits the fields of t, and the promoted ones, as selected from p.
func (g *generator) walkFields(p place, t *typ, visit func(place)) {
	for _, f := range t.fields {
		g.walk(place{func() string { return p.text() + "." + f.name }, f.typ, p.addressable, p.addressable && p.writable}, visit)
		if f.embedded && f.typ.kind == pointer {
			g.walkFields(place{p.text, t, true, !g.pure}, f.typ.elem, visit)
		} else if f.embedded {
			g.walkFields(p, f.typ, visit)
		}
	}
}

// index is an index below length, which is positive.
func (g *generator) index(length string) string {
	if g.depth <= 0 || g.oneIn(2) {
		return pick(g, "0", length+"-1", length+"/2")
	}
	return fmt.Sprintf("uint(%s)%%uint(%s)", g.subValue(g.typeWhere((*typ).isInteger)), length)
}
