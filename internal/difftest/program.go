// Package difftest makes random Go programs, so that tests can compare the
// evaluator with the compiler.
//
// A program is well typed, terminates, and prints only what the language
// specification fixes. Three rules bring that about:
//
//   - Expressions change nothing but a hash of the order of their calls, and
//     never panic. Calls with effects, and panics, are statements of their own.
//   - No variable holds nil or an empty slice, and no capacity is observed.
//   - A function calls only those made before it, within a budget.
//
// For a long run:
//
//	go test ./internal/difftest -timeout 0 -programs 10000 -first 1000 -save DIR
package difftest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator holds the state of one program in the making.
type generator struct {
	*rand.Rand
	names int
	types []*typ // those that variables have
	depth int    // left for the expression being made
	scope
	*frame
}

// Program returns the source of a main package, which depends only on the seed.
// Each of its lines is a whole statement or declaration, or opens or closes a block.
func Program(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), frame: &frame{weight: 1, leaf: true}}
	parts := []string{preamble, g.declareTypes()}
	for _, t := range g.types {
		parts = append(parts, g.global(t))
	}
	for _, t := range g.types {
		parts = append(parts, g.pureMethods(t))
	}
	parts = append(parts, g.repeat(1, 2, g.pureFunction))
	g.leaf = false
	parts = append(parts, g.repeat(0, 2, func() string { return g.global(g.anyType()) }))
	parts = append(parts, g.repeat(1, 3, g.procedure), objectHelpers, g.objectFunction(), g.main())
	return strings.Join(parts, "")
}

func (g *generator) global(t *typ) string {
	value := g.operand(t, 2)
	return fmt.Sprintf("var %s %s = %s\n", g.declare(g.name("g"), t), t, value)
}

func (g *generator) main() string {
	sections := g.repeat(2, 4, func() string {
		body := g.inFrame(&frame{nesting: 3, weight: 1}, func() string { return g.statements(3, 7) })
		return "section(func() {\n" + body + "})\n"
	})
	g.depth = 1
	for _, f := range g.functions {
		sections += "section(func() { " + g.inScope(func() string { return g.define(g.call(f), f.results...) }) + "})\n"
	}
	for _, v := range g.variables {
		sections += fmt.Sprintf("fmt.Println(%s)\n", g.show(v.name, v.typ))
		if v.typ.calc != noMethod {
			sections += fmt.Sprintf("note(%s.Calc(%s))\n", v.name, g.constant(intType))
		}
	}
	return "func main() {\n" + sections + "for n := range 4 { fmt.Println(objects(n)) }\nfmt.Println(order)\n}\n"
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// first tries the makers in random order. One that cannot apply returns "".
func (g *generator) first(makers ...func() string) string {
	for _, i := range g.Perm(len(makers)) {
		if text := makers[i](); text != "" {
			return text
		}
	}
	return ""
}

// list makes from least to most items.
func list[T any](g *generator, least, most int, item func() T) []T {
	items := make([]T, least+g.IntN(most-least+1))
	for i := range items {
		items[i] = item()
	}
	return items
}

func (g *generator) repeat(least, most int, item func() string) string {
	return strings.Join(list(g, least, most, item), "")
}

func commas(items []string) string { return strings.Join(items, ", ") }

// each joins the text of each item with commas.
func each[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return commas(texts)
}

const preamble = `package main
import "cmp"
import "fmt"
import "iter"
import "maps"
import "slices"
var _ = cmp.Less[int]
var _ = maps.Clone[map[int]int]
var _ = slices.Clip[[]int]
const (k0 = iota * 3; k1; k2; kHuge = 1 << 80)
type Shape interface{ Calc(int) int }
type number interface{ ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr | ~float32 | ~float64 }
type Pair[A, B any] struct{ First A; Second B }
func (p Pair[A, B]) Swap() Pair[B, A] { return Pair[B, A]{p.Second, p.First} }
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Push(v ...T) *Stack[T] { s.items = append(s.items, v...); return s }
func (s *Stack[T]) Pop() (top T) { top, s.items = s.items[len(s.items)-1], s.items[:len(s.items)-1]; return }
type failure struct{ code int }
func (f failure) Error() string { return fmt.Sprint("failure ", f.code) }
var order uint32
func trace[T any](id uint32, v T) T { order = order*31 + id; return v }
func note(values ...any) { for _, b := range []byte(fmt.Sprint(values...)) { order = order*31 + uint32(b) } }
func id[T any](v T) T { return v }
func ptr[T any](v T) *T { return &v }
func choose[T any](c bool, a, b T) T { if c { return a }; return b }
func sum[T number](values ...T) (total T) { for _, v := range values { total += v }; return }
func apply[A, B any](f func(A) B, a A) B { return f(a) }
func keep[S ~[]E, E any](s S) S { return s[max(0, len(s)-5):] }
func short(s string) string { return s[max(0, len(s)-9):] }
func tame(f float64) float64 { if f > -100 && f < 100 { return f }; return 7.5 }
func upTo(n int) iter.Seq[int] { return func(yield func(int) bool) { defer trace(1, 0); for i := range n { if !yield(i) { return } } } }
func twice(yield func() bool) { _ = yield() && yield() }
func report() { if r := recover(); r != nil { fmt.Println("recovered:", r) } }
func section(f func()) { defer func() { fmt.Println("order", order) }(); defer report(); f() }
`
