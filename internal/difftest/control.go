package difftest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxWeight bounds how often a statement runs in one call of its function.
const maxWeight = 60

// header is a condition that may stand before a block.
func (g *generator) header() string { return "(" + g.value(boolType, 2) + ")" }

// body makes the statements of a block.
func (g *generator) body() string {
	g.nesting--
	defer func() { g.nesting++ }()
	return g.inScope(func() string { return g.statements(1, 3) })
}

func (g *generator) ifStatement() string {
	return g.inScope(func() string {
		var start string
		if g.oneIn(4) {
			t := g.typeWhere((*typ).isInteger)
			value := g.value(t, 2)
			start = fmt.Sprintf("%s := (%s); %[1]s&1 == 0 || ", g.local(t), value)
		}
		statement := "if " + start + g.header() + " {\n" + g.body()
		if g.oneIn(4) {
			statement += "} else if " + g.header() + " {\n" + g.body()
		}
		if g.oneIn(2) {
			statement += "} else {\n" + g.body()
		}
		return statement + "}\n"
	})
}

// breakable makes a statement that jumps can leave, and labels it if they need that.
func (g *generator) breakable(isLoop bool, statement func() string) string {
	t := &target{label: g.name("L"), isLoop: isLoop}
	g.targets = append(g.targets, t)
	text := g.inScope(statement)
	g.targets = g.targets[:len(g.targets)-1]
	if t.used {
		return t.label + ": " + text
	}
	return text
}

func (g *generator) jump() string {
	if len(g.targets) == 0 && !g.oneIn(4) {
		return ""
	}
	if len(g.targets) == 0 || g.oneIn(5) {
		return "if " + g.header() + " {\n" + g.returnStatement(1) + "}\n"
	}
	t := pick(g, g.targets...)
	jump := "break"
	if t.isLoop && g.oneIn(2) {
		jump = "continue"
	}
	if t != g.targets[len(g.targets)-1] || g.oneIn(4) {
		jump, t.used = jump+" "+t.label, true
	}
	return fmt.Sprintf("if %s { %s }\n", g.header(), jump)
}

func (g *generator) loop() string {
	const rounds = 4 // typical
	if g.weight*rounds > maxWeight {
		return ""
	}
	g.weight *= rounds
	defer func() { g.weight /= rounds }()
	return g.first(g.countingLoop, g.countingLoop, g.whileLoop, g.rangeLoop, g.rangeLoop, g.rangeLoop, g.capturingLoop)
}

func (g *generator) countingLoop() string {
	return g.breakable(true, func() string {
		t := g.typeWhere((*typ).isInteger)
		i := g.declareCounter(t)
		header := fmt.Sprintf(pick(g, "%s := %s(0); %[1]s < 3; %[1]s++", "%s := %s(4); %[1]s > 0; %[1]s >>= 1", "%s := range %s(3)"), i, t)
		if g.oneIn(4) {
			header = fmt.Sprintf("%s, %s := %s(0), 5; int(%[1]s) < %[2]s; %[1]s, %[2]s = %[1]s+1, %[2]s-1", i, g.declareCounter(intType), t)
		}
		return "for " + header + " { _ = " + i + "\n" + g.body() + "}\n"
	})
}

func (g *generator) whileLoop() string {
	i := g.declareCounter(intType)
	header := pick(g, "for %s < 3 { %[1]s++\n", "for { if %s++; %[1]s > 3 { break }\n", "for ; %s < 3; %[1]s++ {\n")
	return i + " := 0; " + g.breakable(true, func() string { return fmt.Sprintf(header, i) + g.body() + "}\n" })
}

// capturingLoop keeps closures over a loop's variable, which its body changes.
func (g *generator) capturingLoop() string {
	closures := g.name("closures")
	loop := g.breakable(true, func() string {
		i := g.declareCounter(intType)
		header := fmt.Sprintf(pick(g, "%s := 0; %[1]s < 4; %[1]s++", "%s := range 3", "%s := range upTo(3)", "_, %s := range [...]int{5, 6}"), i)
		return fmt.Sprintf("for %s { %s = append(%[2]s, func() int { %s += 10; return %[3]s }); %[3]s += %[3]s & 1\n%s}\n", header, closures, i, g.body())
	})
	return fmt.Sprintf("var %s []func() int\n%sfor _, f := range %[1]s { trace(uint32(f()), f()) }\n", closures, loop)
}

func (g *generator) rangeLoop() string {
	return g.breakable(true, func() string {
		subject, types := g.rangeSubject()
		types = types[:max(g.IntN(len(types)+1), g.IntN(len(types)+1))]
		if len(types) == 0 {
			return "for range (" + subject + ") {\n" + g.body() + "}\n"
		}
		var outer []string
		for _, t := range types {
			if p := g.writable(func(u *typ) bool { return u.name == t.name }); p != nil {
				outer = append(outer, p.text())
			}
		}
		if len(outer) == len(types) && !strings.Contains(commas(outer), "[") && g.oneIn(4) {
			return fmt.Sprintf("for %s = range (%s) {\n%s}\n", commas(outer), subject, g.body())
		}
		first := len(g.variables)
		names := each(types, g.local)
		return fmt.Sprintf("for %s := range (%s) { %s\n%s}\n", names, subject, g.reveal(g.variables[first:]...), g.body())
	})
}

// rangeSubject returns something to range over, and the types that it yields.
func (g *generator) rangeSubject() (string, []*typ) {
	t := g.typeWhere(func(t *typ) bool { return t.kind >= text && t.kind <= mapping && t.kind != structure })
	x := g.value(t, 1)
	switch choice := g.IntN(8); {
	case choice == 0:
		return "upTo(3)", []*typ{intType}
	case choice == 1 && g.oneIn(2):
		return "twice", nil
	case choice == 1:
		return fmt.Sprintf("func() <-chan %s { c := make(chan %[1]s, 2); c <- %s; c <- %s; close(c); return c }()", t, x, g.sub(t)), []*typ{t}
	case t.kind == text:
		return x, []*typ{intType, {kind: integer, name: "int32", bits: 32}}
	case t.kind == mapping && t.key.isOrdered():
		return "keep(slices.Sorted(maps.Keys(" + x + ")))", []*typ{intType, t.key}
	case t.kind == mapping:
		return "func() (n int) { for range (" + x + ") { n++ }; return n & 3 }()", []*typ{intType}
	case t.kind == array && choice < 4:
		return g.pointerLiteral(&typ{elem: t}), []*typ{intType, t.elem}
	case t.kind == slice && choice < 4:
		return pick(g, "slices.All(", "slices.Backward(") + x + ")", []*typ{intType, t.elem}
	}
	return x, []*typ{intType, t.elem}
}

// clauses joins the cases of a switch, perhaps with a default at any position.
func (g *generator) clauses(heads []string, clause func(head string, isLast bool) string) string {
	if !g.oneIn(3) {
		heads = slices.Insert(heads, g.IntN(len(heads)+1), "default")
	}
	var text string
	for i, head := range heads {
		text += clause(head, i == len(heads)-1)
	}
	return text + "}\n"
}

func (g *generator) switchStatement() string {
	return g.breakable(false, func() string {
		t, tag := boolType, ""
		if !g.oneIn(3) {
			t = g.typeWhere((*typ).isComparable)
			tag = "(" + g.value(t, 2) + ")"
		}
		heads := list(g, 1, 3, func() string { return "case " + commas(list(g, 1, 2, func() string { return g.value(t, 1) })) })
		if t.kind == integer && g.oneIn(2) {
			tag, heads = tag+" & 3", []string{"case 0", "case 3, 1"}
		}
		return "switch " + tag + " {\n" + g.clauses(heads, func(head string, isLast bool) string {
			if !isLast && g.oneIn(3) {
				return head + ":\n" + g.body() + "fallthrough\n"
			}
			return head + ":\n" + g.body()
		})
	})
}

func (g *generator) typeSwitch() string {
	return g.breakable(false, func() string {
		subject := pick(g, g.value(anyType, 1), "any("+g.value(g.typeWhere((*typ).isPlain), 1)+")")
		heads, bound := []string{"case nil, error"}, map[string]*typ{}
		for range 1 + g.IntN(3) {
			t := g.typeWhere(func(t *typ) bool { return t.isPlain() || t.kind == shape })
			if head := "case " + t.name; bound[head] == nil {
				heads, bound[head] = append(heads, head), t
			}
		}
		name := g.name("x")
		return fmt.Sprintf("switch %s := (%s).(type) {\n", name, subject) + g.clauses(heads, func(head string, _ bool) string {
			return g.inScope(func() string {
				g.declare(name, cmp.Or(bound[head], anyType))
				return head + ": _ = " + name + "\n" + g.body()
			})
		})
	})
}

// selectStatement has at most one case ready.
func (g *generator) selectStatement() string {
	t, c := g.anyType(), g.name("c")
	setup := fmt.Sprintf("%s := make(chan %s, 1); if %s { %[1]s <- %[4]s }\n", c, t, g.header(), g.sub(t))
	return setup + g.breakable(false, func() string {
		other := pick(g, "default", fmt.Sprintf("case %s <- %s", c, g.sub(t))) + ":\n" + g.body()
		return "select {\n" + other + "case <-(chan int)(nil):\n" + g.inScope(func() string {
			names := g.declare(g.name("x"), t) + ", " + g.declare(g.name("ok"), boolType)
			return fmt.Sprintf("case %s := <-%s: _, _ = %[1]s\n%[3]s}\n", names, c, g.body())
		})
	})
}

func (g *generator) gotoStatement() string {
	label := g.name("G")
	if g.weight*2 > maxWeight || g.oneIn(2) {
		return fmt.Sprintf("{\n{\n%s}\nif %s { goto %s }\n{\n%s}\n%[3]s:\n}\n", g.body(), g.header(), label, g.body())
	}
	g.weight *= 2
	defer func() { g.weight /= 2 }()
	i := g.declareCounter(intType)
	return fmt.Sprintf("%s := 0\n%s: {\n%s}; if %[1]s++; %[1]s < 2 { goto %[2]s }\n", i, label, g.body())
}
