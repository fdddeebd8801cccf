package solver_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver"
)

func ExampleEuclid() {
	v, err := solver.Euclid(context.Background(), big.NewInt(34), big.NewInt(12))
	fmt.Println(v, v.Move, v.Grundy, err)
	// Output: Stan wins [10 12] 2 <nil>
}

func ExampleEuclidLine() {
	fmt.Println(solver.EuclidLine(context.Background(), big.NewInt(25), big.NewInt(7)))
	// Output: [[25 7] [11 7] [4 7] [4 3] [1 3] [1 0]] <nil>
}

func ExampleBezout() {
	v, err := solver.Bezout(context.Background(), big.NewInt(3), big.NewInt(4))
	fmt.Println(v, v.Move, err)
	fmt.Println(solver.Bezout(context.Background(), big.NewInt(4), big.NewInt(6)))
	// Output:
	// Stan wins [2 3] <nil>
	// not playable <nil>
}

func ExampleEuclidLosing() {
	fmt.Println(solver.EuclidLosing(context.Background(), big.NewInt(10)))
	// Output: 16 211 <nil>
}
