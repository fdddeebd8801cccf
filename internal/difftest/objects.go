package difftest

import (
	"fmt"
	"strings"
)

// The other statements let most values escape, by printing them. These make objects,
// closures and tables that mostly do not, so that the compiler keeps them out of the heap.

const objectHelpers = `type cell struct{ n int; b int8; u uint16; x float64; y float32; s string; next *cell; a [3]int8 }
type board struct{ name string; squares [11]int8; p *int; inner struct{ k int; w [2]float64 } }
var keptInt, keptCell, keptFunc, keptRow = new(int), new(cell), func(int) int { return 1 }, []int{0, 0}
func bump(p *int, by int) { *p = *p*3 + by }
func swap(p, q *int) { *p, *q = *q, *p+1 }
func newCell(n int) *cell { return &cell{n: n, b: int8(n), u: uint16(n), y: 0.5} }
func (c *cell) add(n int) int { c.n += n; c.b += int8(n); c.u -= uint16(n); return c.n }
func (c *cell) plus(d *cell) *cell { return newCell(c.n + d.n + int(d.b)) }
func (b board) moved(i int) board { b.squares[uint(i)%11] += int8(i); b.inner.k++; return b }
func counter(n int) func(int) int { return func(by int) int { n += by; return n } }
func onBoth(f func(int) int, n int) int { n = f(n); return f(n + 1) }
func bitsOf(n int) iter.Seq[int] { return func(yield func(int) bool) { for n &= 7; n > 0 && yield(n&1); n >>= 1 {} } }
func mapped(s iter.Seq[int], f func(int) int) iter.Seq[int] { return func(yield func(int) bool) { for n := range s { if !yield(f(n)) { return } } } }
`

// An objectVariable is in scope everywhere in the function, but blocks declare it anew.
type objectVariable struct {
	name string
	// The first of values mentions only earlier variables. Observe is an int that depends on it.
	values  []string
	observe string
}

var objectVariables = []objectVariable{
	{"a", []string{"h & 255", "*p", "c.n"}, "a"},
	{"p", []string{"&a", "new(a)", "new(int)", "&c.n", "&row[1]", "keptInt", "b.p"}, "*p"},
	{"c", []string{"newCell(a)", "&cell{s: \"go\", x: 1.5}", "c.plus(c)", "new(*c)", "&cell{next: c}", "keptCell"},
		"c.n + int(c.b) + int(c.u) + len(c.s) + int(c.x) + int(c.y)"},
	{"f", []string{"counter(a)", "c.add", "func(n int) int { a += n; return a }", "func(n int) int { return f(n) + *p }", "id[int]", "keptFunc"}, "f(1)"},
	{"row", []string{"[]int{a, 2}", "[]int{3, 1}", "make([]int, 2)", "[][]int{{1, 2}, {3, 4}}[h&1]", "keptRow"}, "row[0]*5 + row[1]"},
	{"b", []string{"board{p: p}", "b.moved(a)", "board{name: c.s, p: &a}", "b"}, "int(b.squares[h&7]+b.squares[10]) + b.inner.k + len(b.name) + *b.p + int(b.inner.w[1])"},
}

var objectStatements = []string{
	"a += h & 15", "*p ^= a", "bump(p, a)", "bump(&a, 1)", "swap(p, &a)", "swap(&c.n, &row[0])",
	"c.add(a)", "c.b *= 3", "c.x += 1.25", "c.y += 1", "c.s = short(c.s + \"x\")", "c.a[h&1]++; h += int(c.a[0])", "*c = *newCell(*p)",
	"if c.next != nil { h += c.next.add(1) }", "if p == &a { h++ }", "if c == keptCell { h++ }",
	"{ n := onBoth(f, 2); h += n }", "{ n := onBoth(func(n int) int { *p += n; return c.n }, 3); h += n }",
	"row[h&1] += a", "slices.Sort(row)", "for i := range row { row[i] = 0 }", "for i := range b.squares { b.squares[i] = 0 }",
	"b.squares[h&7]--", "b.inner.w[h&1]++", "b.name = c.s", "if b == b.moved(0) || b.squares == [11]int8{} || c.s == \"gox\" { h++ }",
	"{ t := [][]int{{1, 2}, {3, 4}}; h += t[h&1][1] + len(t) }", "{ t := [][]int{{1, 2}}; r := t[0]; r[h&1]++; h += t[0][0] }",
	"for _, d := range [][]int{{0, 1}, {5, 7}} { h += d[0] * d[1] }", "for _, d := range [][]int{{0, 1}} { d[1] += 2; h += d[1] }",
	"h += map[int]int{0: 4, 1: 9}[h&3]", "{ m := map[int]int{1: 2}; m[1]++; h += m[1] }",
}

var objectEscapes = []string{"keptInt = p", "keptCell = c", "keptFunc = f", "keptRow = row", "keptInt = b.p", "defer bump(p, 1)"}

var objectLoops = []string{
	"for i := 0; i < 3; i++ { bump(&i, -2*i)", "for i := 0; i < 3; i++ { f := func(n int) int { return n + i }; _ = f",
	"for i := 0; i < 3; i++ { p = new(*p + i); keptFunc = func(int) int { return i }", "for i := range 2 { a += i",
	"for n := range bitsOf(h) { a += n", "for n := range mapped(bitsOf(a), f) { h += n",
}

func (g *generator) objectFunction() string {
	var start, end strings.Builder
	for _, v := range objectVariables {
		fmt.Fprintf(&start, "%s := %s; _ = %[1]s\n", v.name, v.values[0])
		end.WriteString(observation(v))
	}
	return "func objects(h int) int {\n" + start.String() + g.objectBlock(3, false) + end.String() + "return h\n}\n"
}

func observation(v objectVariable) string { return "{ n := " + v.observe + "; h = h*31 + n }\n" }

func (g *generator) objectBlock(nesting int, inLoop bool) string {
	return g.repeat(2, 5, func() string {
		v, condition := pick(g, objectVariables...), fmt.Sprintf("h&%d == 0", 1<<g.IntN(3))
		switch choice := g.IntN(24); {
		case choice < 4 && nesting > 0:
			return fmt.Sprintf("{ %s := %s\n%s%s}\n", v.name, pick(g, v.values...), g.objectBlock(nesting-1, inLoop), observation(v))
		case choice < 8 && nesting > 0:
			return pick(g, objectLoops...) + "\n" + g.objectBlock(nesting-1, true) + "}\n"
		case choice < 10 && nesting > 0:
			return "if " + condition + " {\n" + g.objectBlock(nesting-1, inLoop) + "}\n"
		case choice == 10 && inLoop:
			return fmt.Sprintf("if %s { %s }\n", condition, pick(g, "break", "continue", "return h"))
		case choice == 11:
			return fmt.Sprintf("if %s { %s }\n", condition, pick(g, objectEscapes...))
		case choice == 12 || choice == 13: // the first value of a variable cannot make it refer to itself
			return v.name + " = " + pick(g, v.values[0], v.values[len(v.values)-1]) + "\n"
		case choice > 20:
			return observation(v)
		}
		return pick(g, objectStatements...) + "\n"
	})
}
