package main

import (
	"fmt"
	"math"
	"sync"
)

// What an iteration allocates must be its own, whether or not it outlives the iteration.
func allocations() {
	var kept [][]int
	var last *[3]int
	var previous []int
	var sets []map[int]bool
	for i := range 4 {
		digits := make([]int, 3)
		digits[i%3]++
		scratch := make([]int, i, 8)
		scratch = append(scratch, digits...)
		if i%2 == 0 {
			kept = append(kept, scratch)
		}
		var row [3]int
		row[0] += i
		if i == 1 {
			last = &row
		}
		fmt.Println(digits, previous, row)
		previous = digits
		seen := map[int]bool{}
		seen[i] = true
		if local := make(map[string]int, 2); i < 2 {
			local["k"]++
			sets = append(sets, seen)
			fmt.Println(len(local), local["k"])
		}
	}
	fmt.Println(kept, *last, previous, sets)
}

type label struct {
	name string
	at   *int
}

// What a map is given must outlive the call that stored it, whatever the type of its keys.
func store(m map[label][]int, n int) {
	at := n
	m[label{"k", &at}] = []int{n, n + 1}
}

func stored() {
	m := map[label][]int{}
	for n := range 3 {
		store(m, n)
		m[label{"k", new(10 * n)}] = []int{10 * n, 0}
	}
	var sums [21]int
	for k, v := range m {
		sums[*k.at] += v[0] + v[1]
	}
	fmt.Println(len(m), sums)
}

func jumps() {
	i, text := 0, []byte(nil)
	goto middle
top:
	text = append([]byte{'t'}, text...)
middle:
	if i++; i < 3 {
		goto top
	}
outer:
	for a := range 4 {
		row := []int{a}
		for b := range 4 {
			pair := []int{a, b}
			switch {
			case b > a:
				continue outer
			case a == 3:
				text = fmt.Append(text, row, pair)
				break outer
			}
			row = pair
		}
	}
	fmt.Println(string(text))
}

func localFuncs() {
	var later []func() int
	for i := 0; i < 3; i++ {
		twice := func() int { i++; return 2 * i }
		address := func() *int { return &i }
		p := address()
		later = append(later, func() int { return *p })
		fmt.Println(twice(), func() int { return i }())
	}
	var chosen func() int
	for _, f := range later {
		if chosen != nil {
			fmt.Print(chosen(), " ")
		}
		chosen = f
	}
	fmt.Println(chosen())
}

// More funcs of one type than a call compares with, and one with many captures.
func manyFuncs() {
	a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q := 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17
	for _, fn := range []func(int) int{
		func(x int) int { return x + a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q },
		func(x int) int { return x*a + b - c + d - e + f - g + h - i + j - k + l - m + n - o + p*p },
		func(x int) int { return x }, func(x int) int { return x - b }, func(x int) int { return c - b*x },
		func(x int) int { a++; return a }, func(x int) int { return a * q }, func(x int) int { return -x },
		func(x int) int { return x % c }, func(x int) int { return x / d }, triple,
	} {
		fmt.Print(fn(100), " ")
	}
	fmt.Println()
}

func triple(x int) int { return 3 * x }

var lock sync.Mutex

func paths(n int, memo []int) (count int) {
	if n < 2 {
		return 1
	}
	if memo[n] != 0 {
		return memo[n]
	}
	defer func() { memo[n] = count }()
	return paths(n-1, memo) + paths(n-2, memo)
}

func deferred() (order string) {
	lock.Lock()
	defer lock.Unlock()
	for i := range 3 {
		defer func() { order += fmt.Sprint(i) }()
		defer fmt.Print(i, order)
	}
	return "r"
}

func failing(log *[]string) {
	lock.Lock()
	defer lock.Unlock()
	defer func() { *log = append(*log, "first") }()
	defer func() { panic("replaced") }()
	var none func(int) int
	none(1)
}

func rescued() (log []string) {
	defer func() { log = append(log, fmt.Sprint(recover(), lock.TryLock())) }()
	failing(&log)
	return nil
}

func channels() {
	type pair struct {
		name string
		n    int
	}
	c, done := make(chan pair, 1), make(chan struct{})
	go func() {
		defer close(done)
		for p := range c {
			fmt.Print(p)
		}
	}()
	for i := range 3 {
		c <- pair{"p", i}
	}
	close(c)
	<-done
	p, ok := <-c
	fmt.Println(p, ok)
}

func extremes() {
	values := []float64{math.NaN(), math.Inf(-1), -1, math.Copysign(0, -1), 0, 2}
	for _, x := range values {
		for _, y := range values {
			fmt.Print(min(x, y), max(x, y), min(float32(y), 0, float32(x)), max(y, -1, x), "; ")
		}
		fmt.Println()
	}
}

func main() {
	extremes()
	allocations()
	stored()
	jumps()
	localFuncs()
	manyFuncs()
	fmt.Println(paths(50, make([]int, 51)), deferred(), rescued())
	channels()
}
