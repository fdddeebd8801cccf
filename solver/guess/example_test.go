package guess_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess"
)

func ExampleSequence() {
	ctx := context.Background()
	f, err := guess.Sequence(ctx, []int{0, 1, 3, 6, 10, 15, 21, 28})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f)
	fmt.Println(f.At(ctx, big.NewInt(1e12)))
	// Output:
	// n(n + 1)/2  (guessed, with 5 terms to spare)
	// 500000000000500000000000 <nil>
}

func ExampleCount() {
	// The number of fractions in lowest terms in (0, 1] with a denominator up to n.
	fractions := []int{0, 1, 2, 4, 6, 10, 12, 18, 22, 28, 32}
	inversion, err := guess.Count(context.Background(), fractions)
	fmt.Println(inversion.Q, inversion.Skip, err)
	// Output: n(n + 1)/2  (guessed, with 8 terms to spare) [] <nil>
}
