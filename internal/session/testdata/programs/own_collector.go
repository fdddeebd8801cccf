// Goroutines that build and drop pointer structures on growing stacks, so that the
// collector and the moving of stacks meet compiled frames of every kind.
package main

import (
	"fmt"
	"runtime"
	"sort"
	"strconv"
	"sync"
)

type node struct {
	left, right *node
	label       string
	tags        map[string][]int
	size        func() int
	extra       any
}

type pair struct {
	name string
	ends [2]*node
}

func build(depth, seed int) *node {
	n := &node{label: strconv.Itoa(seed), extra: pair{name: "p" + strconv.Itoa(depth)}}
	if depth > 0 {
		left := build(depth-1, seed*2)
		n.right, n.left = build(depth-1, seed*2+1), left
	}
	if seed%7 == 0 {
		n.tags = map[string][]int{n.label + "!": {seed, depth}}
	}
	n.size = func() int { return len(n.label) + len(n.tags[n.label+"!"]) + len(n.extra.(pair).name) }
	return n
}

// swap takes and returns more than the registers hold.
func swap(p pair, a, b, c []string, n *node) (q pair, all []string) {
	defer func() { all = append(all, q.name) }()
	if n != nil {
		p, a = swap(pair{p.name + "x", [2]*node{p.ends[1], n}}, b, c, a, n.left)
	}
	return p, append(a[:len(a):len(a)], c[0])
}

func (n *node) sum() int {
	if n == nil {
		return 0
	}
	n.left, n.right = n.right, n.left
	return n.left.sum() + n.size() + n.right.sum()
}

func chain(depth int, held *node, unwound *int) int {
	defer func() { *unwound += len(held.label) }()
	if depth == 0 {
		runtime.GC()
		panic(held)
	}
	return chain(depth-1, build(0, depth), unwound) + held.size()
}

func rescue(depth int) (unwound int, label string) {
	defer func() { label = recover().(*node).label }()
	chain(depth, build(0, 1), &unwound)
	return
}

func main() {
	results := make(chan string, 4)
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			total, kept := 0, build(4, worker+1)
			for round := range 6 {
				tree := build(5, round+worker+1)
				tree.left, kept.left = kept.left, tree.left
				p, all := swap(pair{name: tree.label}, []string{"a"}, []string{kept.label}, []string{tree.label}, tree)
				total += tree.sum() + kept.sum() + p.ends[0].sum() + len(fmt.Sprint(all))
			}
			unwound, label := rescue(300 + worker)
			results <- fmt.Sprint(worker, total, unwound, label)
		})
	}
	group.Wait()
	lines := []string{<-results, <-results, <-results, <-results}
	sort.Slice(lines, func(i, j int) bool { return lines[i] < lines[j] })
	fmt.Println(lines)
}
