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

func ExampleTerms_Formula() {
	ctx := context.Background()
	terms := guess.Terms{First: 1}
	for _, derangements := range []int64{0, 1, 2, 9, 44, 265, 1854, 14833, 133496, 1334961, 14684570, 176214841} {
		terms.Values = append(terms.Values, big.NewInt(derangements))
	}
	f, err := terms.Formula(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(f)
	fmt.Println(f.At(ctx, big.NewInt(20)))
	// Output:
	// a(n) = (n − 1)·a(n−1) + (n − 1)·a(n−2), with a(1) = 0, a(2) = 1  (guessed, with 5 terms to spare)
	// 895014631192902121 <nil>
}

func ExampleRecurrence() {
	zero, one := big.NewInt(0), big.NewInt(1)
	fibonacci, err := guess.Recurrence([]*big.Int{one, one}, []*big.Int{zero, one}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(fibonacci.AtMod(context.Background(), big.NewInt(1e18), big.NewInt(1e9+7)))
	// Output: 209783453 <nil>
}

func ExampleFindRule() {
	ctx := context.Background()
	// Two piles, from one of which a move takes up to 3 stones.
	loses := func(piles ...int) bool { return piles[0]%4^piles[1]%4 == 0 }
	rule, err := guess.FindRule(ctx, 2, 24, loses)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rule)
	fmt.Println(rule.Count(ctx, big.NewInt(1e12)))
	// Output:
	// a ≡ b (mod 4)  (guessed from piles up to 16, and right on the other 320 positions up to 24)
	// 125000000000000000000000 <nil>
}
