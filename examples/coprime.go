//go:build ignore

// How likely are two numbers up to n to be coprime? Run it with: repl run examples/coprime.go
package main

import "fmt"

func main() {
	for _, n := range []Int{10, 1e6, 1e12} {
		chance := Rat(2*totientSum(n)-1, n*n)
		fmt.Printf("%v: %.12f\n", n, float64(chance))
	}
}
