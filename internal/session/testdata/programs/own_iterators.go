// range over functions, with every way out of the body
package main

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

func upTo(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		defer fmt.Print("[done ", n, "]")
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}

type tree[K comparable, V any] struct {
	left, right *tree[K, V]
	key         K
	value       V
}

func (t *tree[K, V]) all(yield func(K, V) bool) { t.walk(yield) }
func (t *tree[K, V]) walk(yield func(K, V) bool) bool {
	return t == nil || t.left.walk(yield) && yield(t.key, t.value) && t.right.walk(yield)
}

func find() (a, b int) {
	defer func() { b *= 10 }()
	for i := range upTo(4) {
		defer fmt.Print("<", i, ">")
		for j := range upTo(3) {
			if i+j == 4 {
				return i, j
			}
		}
	}
	return -1, -1
}

func misuse(name string, seq iter.Seq[int], body func() bool) {
	defer func() { fmt.Println(name, recover()) }()
	for range seq {
		if body() {
			break
		}
	}
}

func main() {
	fmt.Println(find())
outer:
	for i := range upTo(5) {
		for j := range upTo(5) {
			switch {
			case j > i:
				continue outer
			case i == 2:
				break
			case i == 3:
				goto end
			}
			fmt.Print(i, j, ";")
		}
	}
end:
	var fs []func() int
	for i := range upTo(3) {
		fs = append(fs, func() int { i++; return i })
	}
	fmt.Println(fs[0](), fs[0](), fs[2]())
	t := &tree[string, float32]{&tree[string, float32]{nil, nil, "a", 1.5}, nil, "b", 2}
	var k string
	var v any
	for k, v = range t.all {
	}
	fmt.Printf("%v %v %T %v\n", k, v, t, maps.Collect(t.all))
	next, stop := iter.Pull(upTo(2))
	fmt.Println(next())
	stop()
	fmt.Println(next())
	fmt.Printf("%q %T\n", slices.Collect(strings.SplitSeq("a,b", ",")), upTo(1))
	misuse("ignores false", func(y func(int) bool) { y(1); y(2) }, func() bool { return true })
	misuse("swallows", func(y func(int) bool) { defer func() { recover() }(); y(1) }, func() bool { panic("body") })
	for i, r := range "aé\xff世" {
		fmt.Print(i, r, " ")
	}
	var small uint8
	for small = range uint8(255) {
	}
	array := [3]int{1, 2, 3}
	for i, x := range array {
		array[2] = 10
		fmt.Print(i, x, " ")
	}
	for i, x := range &array {
		array[2] = 20
		fmt.Print(i, x, " ")
	}
	var none *[2]int
	for i := range none {
		fmt.Print(i)
	}
	fmt.Println(small)
}
