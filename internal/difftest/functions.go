package difftest

import (
	"fmt"
	"slices"
)

// A callee is a function, closure or method that later code may call.
type callee struct {
	name            string
	receiver        *typ // a method's; it takes a pointer
	params, results []*typ
	variadic, pure  bool
	cost            int
}

// callBudget bounds the statements that one call site may run in all.
const callBudget = 400

// signatureAndBody makes all of a function but "func" and its name. bind, if
// not nil, declares the receiver.
func (g *generator) signatureAndBody(f *callee, bind func(), nesting int) string {
	fr := &frame{pure: f.pure, leaf: f.pure, results: f.results, nesting: nesting, weight: 1}
	fr.named = len(f.results) > 0 && g.oneIn(2)
	defer func() { f.cost = fr.cost + 1 }()
	depth := min(g.depth-1, 1)
	if nesting > 0 {
		depth = 2
	}
	return g.inFrame(fr, func() string {
		if bind != nil {
			bind()
		}
		params := each(f.params, func(t *typ) string { return g.declare(g.name("p"), t) + " " + t.name })
		var body string
		if f.variadic {
			rest := g.name("rest")
			params = fmt.Sprintf("%s, %s ...int", params, rest)
			body = fmt.Sprintf("trace(uint32(sum(%s...)), 0)\n", rest)
		}
		results := each(f.results, func(t *typ) string {
			if !fr.named {
				return t.name
			}
			name := g.name("r")
			if !t.isPlain() {
				body += fmt.Sprintf("%s = %s\n", name, g.operand(t, -1))
			}
			return g.declare(name, t) + " " + t.name
		})
		if nesting > 0 {
			body += g.recovery() + g.statements(1, 4)
		}
		return fmt.Sprintf("(%s) (%s) {\n%s%s}", params, results, body, g.returnStatement(depth))
	})
}

func (g *generator) returnStatement(depth int) string {
	if g.named && g.oneIn(3) {
		return "return\n"
	}
	return "return " + each(g.results, func(t *typ) string { return g.operand(t, depth) }) + "\n"
}

// recovery perhaps defers a recover, if the results are then safe to use.
func (g *generator) recovery() string {
	if g.pure || g.oneIn(2) || !g.named && slices.ContainsFunc(g.results, func(t *typ) bool { return !t.isPlain() }) {
		return ""
	}
	if g.oneIn(3) {
		return "defer report()\n"
	}
	body := g.inFrame(&frame{nesting: 1, weight: 1}, func() string { return g.statements(1, 2) })
	return "defer func() {\nfmt.Println(recover())\n" + body + "}()\n"
}

func (g *generator) newCallee(prefix string) *callee {
	f := &callee{name: g.name(prefix), params: list(g, 0, 3, g.anyType), results: list(g, 0, 3, g.anyType)}
	f.variadic = len(f.params) > 0 && g.oneIn(5)
	return f
}

func (g *generator) addCallee(f *callee) { g.functions = append(slices.Clip(g.functions), f) }

func (g *generator) pureFunction() string {
	f := g.newCallee("pure")
	f.pure, f.results = true, []*typ{g.anyType()}
	defer g.addCallee(f)
	return "func " + f.name + g.signatureAndBody(f, nil, 2) + "\n"
}

// procedure declares a function or method with effects.
func (g *generator) procedure() string {
	f := g.newCallee("proc")
	defer g.addCallee(f)
	if f.receiver = g.typeWhere(func(t *typ) bool { return t.declared && g.oneIn(3) }); f.receiver != nil {
		return g.method(f, f.receiver, !g.oneIn(3), 2)
	}
	return "func " + f.name + g.signatureAndBody(f, nil, 2) + "\n"
}

func (g *generator) method(f *callee, t *typ, byPointer bool, nesting int) string {
	if byPointer {
		t = &typ{kind: pointer, name: "*" + t.name, elem: t}
	}
	return fmt.Sprintf("func (self %s) %s%s\n", t, f.name, g.signatureAndBody(f, func() { g.declare("self", t) }, nesting))
}

func (g *generator) pureMethods(t *typ) string {
	var methods string
	if t.calc == onValue || t.calc == onPointer {
		methods = g.method(&callee{name: "Calc", params: []*typ{intType}, results: []*typ{intType}, pure: true}, t, t.calc == onPointer, 1)
	}
	if t.declared && t.kind == integer && g.oneIn(2) {
		methods += fmt.Sprintf("func (self %s) String() string { return fmt.Sprint(\"#\", int64(self)) }\n", t)
	}
	return methods
}

// calleeWhere picks a function that the budget allows, or returns nil.
func (g *generator) calleeWhere(ok func(*callee) bool) *callee {
	matches := slices.DeleteFunc(slices.Clone(g.functions), func(f *callee) bool { return !ok(f) || f.cost*g.weight > callBudget })
	if len(matches) == 0 {
		return nil
	}
	f := pick(g, matches...)
	g.cost += f.cost * g.weight
	return f
}

func (g *generator) arguments(f *callee) string {
	args := each(f.params, g.sub)
	if f.variadic {
		args += pick(g, "", ", 1", ", 2, "+g.sub(intType), ", []int{3, 4}...")
	}
	return args
}

// pureCall is a call that gives a t, or "".
func (g *generator) pureCall(t *typ) string {
	if f := g.calleeWhere(func(f *callee) bool { return f.pure && f.results[0].name == t.name }); f != nil {
		return g.call(f)
	}
	fn := g.typeWhere(func(fn *typ) bool { return fn.kind == function && fn.elem.name == t.name })
	if fn == nil || g.leaf {
		return ""
	}
	return fmt.Sprintf(pick(g, "%s(%s)", "apply(%s, %s)"), g.subValue(fn), g.sub(fn.key))
}

// calcCall calls the method Calc in one of the ways that there are, or is "".
func (g *generator) calcCall() string {
	p := g.placeWhere(func(p place) bool {
		return p.typ.kind == shape || p.typ.calc == onValue || p.typ.calc != noMethod && p.addressable
	})
	if p == nil || g.leaf {
		return ""
	}
	receiver, arg := p.text(), g.sub(intType)
	switch choice := g.IntN(4); {
	case choice == 0:
		return fmt.Sprintf("apply(%s.Calc, %s)", receiver, arg)
	case choice == 1 && (p.typ.kind == shape || p.typ.calc == onValue):
		return fmt.Sprintf("%s.Calc(%s, %s)", p.typ, receiver, arg)
	case choice == 1:
		return fmt.Sprintf("(*%s).Calc(&%s, %s)", p.typ, receiver, arg)
	}
	return fmt.Sprintf("%s.Calc(%s)", receiver, arg)
}

func (g *generator) call(f *callee) string {
	call := fmt.Sprintf("%s(%s)", f.name, g.arguments(f))
	if f.receiver == nil {
		return call
	}
	p := g.placeWhere(func(p place) bool { return p.addressable && p.typ == f.receiver })
	return p.text() + "." + call // each type has a global
}

func (g *generator) callStatement() string {
	f := g.calleeWhere(func(f *callee) bool { return !f.pure })
	switch {
	case f == nil:
		return ""
	case g.oneIn(6):
		return "defer " + g.call(f) + "\n"
	}
	return g.define(g.call(f), f.results...)
}

func (g *generator) closure() string {
	f := g.newCallee("closure")
	defer g.addCallee(f)
	return fmt.Sprintf("%s := func%s; _ = %[1]s\n", f.name, g.signatureAndBody(f, nil, g.nesting))
}

// nestedFrame makes the body of a function that is run once, on the spot or later.
func (g *generator) nestedFrame(prologue string) string {
	fr := &frame{nesting: g.nesting - 1, weight: g.weight}
	defer func() { g.cost += fr.cost }()
	return "{\n" + prologue + g.inFrame(fr, func() string { return g.statements(1, 3) }) + "}"
}

func (g *generator) deferStatement() string {
	if g.oneIn(3) {
		return "defer " + g.printStatement()
	}
	return "defer func() " + g.nestedFrame("") + "()\n"
}

// goStatement waits for its goroutine at once, so the output has one order.
func (g *generator) goStatement() string {
	done := g.name("done")
	return fmt.Sprintf("%s := make(chan struct{}); go func() %s(); <-%[1]s\n", done, g.nestedFrame("defer close("+done+"); defer report()\n"))
}

// recursion declares a closure that calls itself, and calls it.
func (g *generator) recursion() string {
	name, t := g.name("recur"), g.typeWhere((*typ).isInteger)
	body := g.inFrame(&frame{pure: true, leaf: true, weight: 8 * g.weight}, func() string {
		n := g.declareCounter(intType)
		return fmt.Sprintf("(%s int) %s { if %[1]s < 1 { return %[3]s }; return %s(%[1]s-1)*3 - %[4]s(%[1]s-2) ^ %[5]s }",
			n, t, g.operand(t, 1), name, g.value(t, 1))
	})
	return fmt.Sprintf("var %s func(int) %s; %[1]s = func%[3]s; ", name, t, body) + g.define(name+"(3)", t)
}
