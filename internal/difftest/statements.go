package difftest

import (
	"fmt"
	"strings"
)

// statements ends by noting what has become of the block's variables.
func (g *generator) statements(least, most int) string {
	text := g.repeat(least, most, g.statement)
	var names []string
	for _, v := range g.variables[g.block:] {
		if v.typ.isPrintable() {
			names = append(names, v.name)
		}
	}
	if len(names) > 0 {
		text += "note(" + commas(names) + ")\n"
	}
	return text
}

func (g *generator) statement() string {
	g.cost += g.weight
	g.depth = 2
	makers := []func() string{
		g.declaration, g.declaration, g.assignment, g.assignment, g.update, g.update, g.tupleAssignment, g.commaOK, g.jump,
	}
	if !g.pure {
		makers = append(makers, g.printStatement, g.printStatement, g.printStatement, g.callStatement, g.callStatement, g.containerStatement)
	}
	if g.nesting > 0 {
		makers = append(makers, g.ifStatement, g.ifStatement, g.loop, g.loop, g.loop, g.switchStatement, func() string {
			return g.first(g.typeSwitch, g.gotoStatement, g.selectStatement, g.recursion)
		})
	}
	if g.nesting > 0 && !g.pure {
		makers = append(makers, g.closure, func() string { return g.first(g.deferStatement, g.deferStatement, g.goStatement) }, g.riskyStatement)
	}
	return g.first(makers...)
}

// define declares variables for the values of an expression, and reveals them.
func (g *generator) define(values string, types ...*typ) string {
	if len(types) == 0 {
		return values + "\n"
	}
	first := len(g.variables)
	names := each(types, g.local)
	return names + " := " + values + "; " + g.reveal(g.variables[first:]...) + "\n"
}

// reveal uses variables: it prints them if it may.
func (g *generator) reveal(variables ...variable) string {
	if g.pure || g.oneIn(4) {
		return strings.Repeat("_, ", len(variables)-1) + "_ = " + each(variables, func(v variable) string { return v.name })
	}
	return "fmt.Println(" + each(variables, func(v variable) string { return g.show(v.name, v.typ) }) + ")"
}

func (g *generator) declaration() string {
	t := g.anyType()
	switch g.IntN(5) {
	case 0:
		value := " = " + g.operand(t, 3)
		if t.isPlain() && g.oneIn(2) {
			value = ""
		}
		name := g.local(t)
		return fmt.Sprintf("var %s %s%s; _ = %[1]s\n", name, t, value)
	case 1:
		other := g.anyType()
		return g.define(g.value(t, 2)+", "+g.value(other, 2), t, other)
	}
	return g.define(g.value(t, 3), t)
}

func always(*typ) bool { return true }

func (g *generator) assignment() string {
	p := g.writable(always)
	if p == nil {
		return ""
	}
	place := p.text()
	return fmt.Sprintf("%s = %s\n", place, g.operand(p.typ, 3)) + noted(place, p.typ)
}

// noted makes sure that a wrong value shows, even if it is soon overwritten.
func noted(place string, t *typ) string {
	if !t.isPrintable() {
		return ""
	}
	return "note(" + place + ")\n"
}

func (g *generator) update() string {
	p := g.writable((*typ).isOrdered)
	if p == nil {
		return ""
	}
	place := p.text()
	return g.updateOf(place, p.typ) + noted(place, p.typ)
}

func (g *generator) updateOf(place string, t *typ) string {
	switch choice := g.IntN(6); {
	case t.kind == text:
		return fmt.Sprintf("if len(%s) < 9 { %[1]s += %s }\n", place, g.sub(t))
	case choice == 0:
		return place + pick(g, "++", "--") + "\n"
	case t.kind == float:
		return fmt.Sprintf("%s %s= %s\n", place, pick(g, "+", "-"), g.sub(t))
	case choice == 1:
		return fmt.Sprintf("%s %s= %s\n", place, pick(g, "/", "%"), g.divisor(t))
	case choice == 2:
		return fmt.Sprintf("%s %s= %s\n", place, pick(g, "<<", ">>"), g.shiftCount())
	}
	return fmt.Sprintf("%s %s= %s\n", place, pick(g, "+", "-", "*", "&", "|", "^", "&^"), g.operand(t, 2))
}

func (g *generator) tupleAssignment() string {
	a := g.writable(always)
	if a == nil {
		return ""
	}
	if g.oneIn(2) {
		x, y := a.text(), g.writable(func(t *typ) bool { return t.name == a.typ.name }).text()
		if x != y {
			return fmt.Sprintf("%s, %s = %[2]s, %[1]s\n", x, y)
		}
	}
	places := append(list(g, 1, 2, func() *place { return g.writable(always) }), a)
	return each(places, func(p *place) string { return p.text() }) + " = " + each(places, func(p *place) string { return g.sub(p.typ) }) + "\n"
}

func (g *generator) commaOK() string {
	p := g.readable(func(t *typ) bool { return t.kind == mapping || t.kind == anything })
	if p == nil {
		return ""
	}
	t := g.typeWhere((*typ).isPlain)
	value := fmt.Sprintf("%s.(%s)", p.text(), t)
	if p.typ.kind == mapping {
		t, value = p.typ.elem, fmt.Sprintf("%s[%s]", p.text(), g.sub(p.typ.key))
	}
	if to := g.writable(func(u *typ) bool { return u.name == t.name }); to != nil && g.oneIn(2) {
		if ok := g.writable(ofKind(boolean)); ok != nil {
			return fmt.Sprintf("%s, %s = %s\n", to.text(), ok.text(), value)
		}
	}
	return g.define(value, t, boolType)
}

func (g *generator) printStatement() string {
	if g.oneIn(2) {
		p := g.readable(always)
		return "fmt.Println(" + g.show(p.text(), p.typ) + ")\n"
	}
	t := g.typeWhere((*typ).isPrintable)
	return fmt.Sprintf("fmt.Printf(%q, %s)\n", pick(g, g.verb(t), g.verb(t), "%#v", "%T %[1]v")+"\n", g.value(t, 3))
}

// containerStatement changes a slice or a map in place.
func (g *generator) containerStatement() string {
	p := g.readable(func(t *typ) bool { return t.kind == slice || t.kind == mapping })
	if p == nil {
		return ""
	}
	x, t := p.text(), p.typ
	if t.kind == mapping {
		return pick(g,
			fmt.Sprintf("delete(%s, %s)\n", x, g.sub(t.key)), fmt.Sprintf("maps.Copy(%s, %s)\n", x, g.subValue(t)),
			fmt.Sprintf("%s[%s] = %s\n", x, g.sub(t.key), g.sub(t.elem)), "clear("+x+")\n")
	}
	choices := []string{
		fmt.Sprintf("copy(%s, %s)\n", x, g.subValue(t)), fmt.Sprintf("copy(%s[1:], %[1]s)\n", x), "slices.Reverse(" + x + ")\n",
		fmt.Sprintf("_ = append(%s[:%s], %s)\n", x, g.index("len("+x+")"), g.sub(t.elem)),
	}
	if t.elem.isPlain() {
		choices = append(choices, "clear("+x+"[1:])\n")
	}
	if t.elem.isOrdered() {
		choices = append(choices, "slices.Sort("+x+")\n", fmt.Sprintf("slices.SortFunc(%s, func(a, b %s) int { return cmp.Compare(b, a) })\n", x, t.elem))
	}
	return pick(g, choices...)
}

// riskyStatement may panic, in one way only.
func (g *generator) riskyStatement() string {
	t, plain := g.typeWhere((*typ).isInteger), g.typeWhere((*typ).isPlain)
	risk := pick(g,
		"panic(n)", "panic(failure{int(n)})", `panic(fmt.Sprint("at ", n))`,
		"fmt.Println(100 / (n & 1))", "n %= n & 1", "fmt.Println(1 << int8(n))",
		"fmt.Println([]int{1, 2}[n&3])", "var a [2]int; a[n] = 1; fmt.Println(a)", `fmt.Println("abc"[n&7])`,
		"fmt.Println([]int{1, 2, 3}[n&3 : n>>2&7])", `fmt.Println("abc"[n&7:])`, "fmt.Println([2]int(make([]int, n&3)))",
		"fmt.Println(len(make([]int, int8(n))))",
		fmt.Sprintf("var p *%s; fmt.Println(*p)", plain), "var p *Pair[int, int]; p.Second++",
		"var m map[int]int; m[1] += int(n)", "var f func(); f()", "var f func(); defer f()", "var s Shape; s.Calc(1)",
		fmt.Sprintf("fmt.Println(any(n).(%s))", plain), "fmt.Println(any(n).(fmt.Stringer))", "var a any; fmt.Println(a.(int))",
		"var a any = []int{}; fmt.Println(a == a)", "fmt.Println(map[any]int{[]int{}: 1})",
		"c := make(chan int); close(c); close(c)", "c := make(chan int, 1); close(c); c <- 1",
	)
	statement := fmt.Sprintf("if n := (%s); %s { _ = n; %s }\n", g.value(t, 1), g.header(), risk)
	if g.oneIn(2) {
		return "func() {\ndefer report()\n" + statement + "}()\n"
	}
	return statement
}
