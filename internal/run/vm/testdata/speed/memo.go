package main

var memo map[int]int

func collatz(n int) int {
	if n == 1 {
		return 0
	}
	if steps, ok := memo[n]; ok {
		return steps
	}
	next := n / 2
	if n%2 == 1 {
		next = 3*n + 1
	}
	steps := collatz(next) + 1
	memo[n] = steps
	return steps
}

func work(scale int) int {
	total := 0
	for round := 0; round < scale; round++ {
		memo = map[int]int{}
		for n := 1; n <= 50000; n++ {
			total += collatz(n)
		}
	}
	return total
}
