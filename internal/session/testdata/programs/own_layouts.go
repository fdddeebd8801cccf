// values of every layout, through interfaces, maps and calls
package main

import (
	"bufio"
	"container/heap"
	"fmt"
	"os"
	"strings"
)

type PQ[T any] struct {
	xs   []T
	less func(a, b T) bool
}

func (p *PQ[T]) Len() int           { return len(p.xs) }
func (p *PQ[T]) Less(i, j int) bool { return p.less(p.xs[i], p.xs[j]) }
func (p *PQ[T]) Swap(i, j int)      { p.xs[i], p.xs[j] = p.xs[j], p.xs[i] }
func (p *PQ[T]) Push(x any)         { p.xs = append(p.xs, x.(T)) }
func (p *PQ[T]) Pop() any           { x := p.xs[len(p.xs)-1]; p.xs = p.xs[:len(p.xs)-1]; return x }

type Z struct{}
type E struct {
	a int8
	z Z
}
type big [300]int

var dp [3000][3000]int
var in = strings.NewReader("6")

func id(b big) big    { b[0]++; return b }
func two() (big, big) { var a big; a[1] = 2; return a, id(a) }

type I interface {
	m()
	M(xs ...int) int
}
type V struct{ p *int }

func (V) m()                {}
func (v V) M(xs ...int) int { return *v.p + len(xs) }

type W [1]map[int]int

func (W) m()                {}
func (w W) M(xs ...int) int { return w[0][0] }

type F float32

func (F) m()                {}
func (f F) M(xs ...int) int { return int(f) }
func many(a, b, c, d, e, f, g, h, i, j, k int8, x, y float32, z complex64, s string, t [2]E) (string, float32, [2]E) {
	return s, x + y + real(z) + float32(k), t
}
func G[T any]() func() T { return func() (z T) { return } }
func K[M ~map[A]B, A comparable, B any](m M) (n int) {
	for range m {
		n++
	}
	clear(m)
	return n + len(m)
}
func S[T ~string | ~[]byte](x T) byte { return x[1:][0] }
func main() {
	w := bufio.NewWriter(os.Stdout)
	defer w.Flush()
	var n int
	fmt.Fscan(in, &n)
	type e struct{ d, v int }
	q := &PQ[e]{less: func(a, b e) bool { return a.d < b.d }}
	for i := range n {
		heap.Push(q, e{i * 7 % 5, i})
	}
	for q.Len() > 0 {
		fmt.Fprint(w, heap.Pop(q))
	}
	dp[2999][2999]++
	a, b := two()
	k := 3
	for _, i := range []I{V{&k}, &V{&k}, W{{0: 4}}, &W{}, F(2.5)} {
		i.m()
		f := i.M
		fmt.Fprint(w, i.M(1, 2), f(), I.M(i, []int{1}...), " ")
	}
	m := many
	fmt.Fprintln(w, a[1], b[0], dp[2999][2999], E{} == E{}, map[Z]Z{{}: {}}, G[[]Z]()(), K(map[E]bool{{1, Z{}}: true}), S("abc"), S([]byte("xyz")))
	fmt.Fprintln(w, func() []any {
		s, x, t := m(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1, 2, 3, "s", [2]E{{a: 1}})
		return []any{s, x, t}
	}())
	var z struct {
		_    int
		a, b [0]int
	}
	fmt.Fprintf(w, "%v %T\n", z, z)
	mm := map[any]int{1: 1, "a": 2, e{1, 2}: 3, [2]string{"a"}: 4}
	mm[e{1, 2}]++
	delete(mm, 1)
	ms := map[[2]string][]int{}
	ms[[2]string{"a"}] = append(ms[[2]string{"a"}], 1)
	mb := map[big]big{a: b}
	mf := map[float64]int{0: 1}
	nz := 0.0
	mf[-nz]++
	fmt.Fprintln(w, mm[e{1, 2}], len(mm), ms, mb[a][0], mf)
	var np *big
	func() { defer func() { fmt.Fprintln(w, recover()) }(); np[299] = 1 }()
	func() { defer func() { fmt.Fprintln(w, recover()) }(); p := &np[299]; _ = p }()
	func() { defer func() { fmt.Fprintln(w, recover()) }(); var i I; i.m() }()
	func() { defer func() { fmt.Fprintln(w, recover()) }(); var v *V; var i I = v; i.m() }()
}
