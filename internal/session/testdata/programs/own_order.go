// the order of evaluation that the compiler chooses, and that programs rely on
package main

import "fmt"

type node struct{ key, left, right int }

var (
	nodes   = []node{{}}
	counter int
	memo    = map[int]int{}
)

func insert(at, key int) int {
	if at == 0 {
		nodes = append(nodes, node{key: key})
		return len(nodes) - 1
	}
	if key < nodes[at].key {
		nodes[at].left = insert(nodes[at].left, key)
	} else {
		nodes[at].right = insert(nodes[at].right, key)
	}
	return at
}

func next() int { counter++; return counter }

func grow(n int) int { memo[n] = n; return len(memo) }

func pairOf() (int, string) { return next(), "s" }

func all(xs ...any) []any { return xs }

func main() {
	root := 0
	for _, key := range []int{5, 2, 8, 1, 9, 7} {
		root = insert(root, key)
	}
	fmt.Println(nodes)
	fmt.Println(counter, next(), counter+next())
	counter += next()
	fmt.Println(counter, len(memo)+grow(1), []int{counter, next()}, all(pairOf()), all() == nil)
	memo[counter] += next()
	fmt.Println(memo)

	a := []int{1, 2, 0}
	i := 0
	i, a[i] = 2, 5
	a[0], a[a[1]] = a[a[1]], a[0]
	fmt.Println(i, a, append(a[:0], a[1], a[0]))
	type link struct {
		next *link
		n    int
	}
	var previous *link
	current := &link{&link{&link{nil, 3}, 2}, 1}
	for current != nil {
		current, current.next, previous = current.next, previous, current
	}
	fmt.Println(previous.n, previous.next.next.n)
	p := node{1, 2, 3}
	p = node{p.left, p.right, p.key}
	grid := [2][2]int{{1, 2}, {3, 4}}
	grid[0], grid[1] = grid[1], grid[0]
	grid = [2][2]int{grid[1], {1: grid[0][0]}}
	fmt.Println(p, grid, []string{2: "c", 0: "a"}, map[[1]int]*node{{1}: {key: 4}}[[1]int{1}].key)

	var fs []func() int
	for i, j := 0, 10; i < 3; i, j = i+1, j-1 {
		fs = append(fs, func() int { return i*100 + j })
		if i == 1 {
			continue
		}
		j--
	}
	fmt.Println(fs[0](), fs[1](), fs[2]())
	n := 0
again:
	var fresh [2]int
	fresh[n%2]++
	if n++; n < 3 {
		goto again
	}
	fmt.Println(fresh)
	c, done := make(chan int, 1), make(chan struct{})
	close(done)
loop:
	for {
		select {
		case c <- next():
		case a[i%2], _ = <-c:
			break loop
		}
	}
	switch v, ok := <-done; {
	default:
		fmt.Println("default")
		fallthrough
	case ok, n > 5:
		fmt.Println(v, ok, a)
	}
}
