// defer, recover, panics and Goexit
package main

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
)

type guard struct{ name string }

func (g guard) rescue()    { fmt.Println(g.name, recover()) }
func (g *guard) indirect() { g.rescue() }

type rescuer interface{ rescue() }
type wrapped struct{ guard }

func try(name string, f func()) {
	defer func() {
		r := recover()
		_, isRuntime := r.(runtime.Error)
		fmt.Println(name, isRuntime, r)
	}()
	f()
}

func named() (n int, err error) {
	defer func() {
		if r := recover(); r != nil {
			n, err = n*2, fmt.Errorf("got %v", r)
		}
	}()
	n = 21
	panic(errors.New("x"))
}

func unnamed(fail bool) int {
	defer func() { recover() }()
	if fail {
		panic(1)
	}
	return 7
}

func deep(n int) int {
	defer func() {}()
	if n == 0 {
		var p *int
		return *p
	}
	return deep(n - 1)
}

func main() {
	fmt.Println(named())
	fmt.Println(unnamed(false), unnamed(true))
	try("method", func() { defer guard{"a"}.rescue(); panic(1) })
	try("interface", func() { var r rescuer = &wrapped{guard{"b"}}; defer r.rescue(); panic(2) })
	try("value", func() { f := guard{"c"}.rescue; defer f(); panic(3) })
	try("indirect", func() { defer (&guard{"d"}).indirect(); panic(4) })
	try("builtin", func() { defer recover(); panic(5) })
	try("builtin deferred twice", func() { defer func() { defer recover() }(); panic(6) })
	try("through a library", func() { defer new(sync.Once).Do(func() { recover() }); panic(7) })
	try("replaced", func() { defer func() { panic("second") }(); panic("first") })
	try("nested", func() {
		defer func() {
			defer func() { fmt.Println("inner", recover()) }()
			panic("inner panic")
		}()
		panic("outer panic")
	})
	try("nil func", func() { var f func(); defer f(); fmt.Println("before") })
	try("nil", func() {
		defer func() { _, is := recover().(*runtime.PanicNilError); panic(is) }() // its text depends on the release
		panic(nil)
	})
	try("deep", func() { deep(20000) })
	s, a, text, i := make([]int, 2, 4), [3]int{}, "abc", 5
	try("index", func() { _ = s[i] })
	try("negative", func() { _ = text[-i] })
	try("slice", func() { _ = s[:i] })
	try("array", func() { _ = a[:i] })
	try("string", func() { _ = text[i:] })
	try("three", func() { _ = s[1:i:3] })
	try("unsigned", func() { _ = a[uint(i)-6] })
	try("unsigned bound", func() { _ = s[uint8(i)-5 : uint(i)-6] })
	try("shift", func() { _ = 1 << -i })
	try("convert", func() { _ = [3]int(s) })
	try("make", func() { _ = make([]int, -i) })
	try("cap", func() { _ = make([]int, i, 2) })
	try("hash", func() { _ = map[any]int{s: 1} })
	try("compare", func() { _ = any(s) == any(s) })
	try("assert", func() { _ = any(i).(rescuer) })
	try("assert nil", func() { var e error; _ = e.(*runtime.TypeAssertionError) })
	try("close", func() { c := make(chan int); close(c); close(c) })
	try("send", func() { c := make(chan int, 1); close(c); c <- 1 })
	try("partial", func() {
		x := 0
		defer func() { fmt.Println(x) }()
		x, s[i] = 1, 2
	})
	m := map[int]int{1: 1}
	func() {
		for i := range 3 {
			defer fmt.Print(i, " ")
		}
		defer delete(m, 1)
		defer copy(s, []int{8, 9})
	}()
	fmt.Println(m, s)
	var wg sync.WaitGroup
	wg.Go(func() {
		defer fmt.Println("deferred on Goexit")
		runtime.Goexit()
		fmt.Println("unreachable")
	})
	wg.Wait()
}
