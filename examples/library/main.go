// Library uses the solver as an ordinary Go package. It prints the same under
// repl run and go run:
//
//	repl run examples/library/main.go
//	go run ./examples/library
package main

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/bezout-lab/bezout/solver"
)

func main() {
	ctx := context.Background()
	for _, n := range []int64{4, 100, 1e9} {
		h, err := solver.H(ctx, big.NewInt(n))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("H(%d) = %v\n", n, h)
	}

	for _, piles := range [][2]int64{{34, 12}, {15, 24}, {5, 0}} {
		verdict, err := solver.Euclid(ctx, big.NewInt(piles[0]), big.NewInt(piles[1]))
		switch {
		case err != nil:
			fmt.Println(piles, "is no position")
		case verdict.Win:
			fmt.Println(piles, verdict, "by moving to", verdict.Move)
		default:
			fmt.Println(piles, verdict)
		}
	}
}
