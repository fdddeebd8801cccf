package arith_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith"
)

func ExampleTotientSum() {
	fmt.Println(arith.TotientSum(context.Background(), 1e10))
	// Output: 30396355092886216366 <nil>
}

func ExampleMertens() {
	fmt.Println(arith.Mertens(context.Background(), 1e9))
	// Output: -222 <nil>
}

// There are n³ triples of numbers up to n. How many have no common factor?
func ExampleCoprimeCount() {
	cube := func(z *big.Int, n uint64) { z.Exp(z.SetUint64(n), big.NewInt(3), nil) }
	triples, err := arith.CoprimeCount(arith.Func(cube))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(triples.At(context.Background(), 100))
	// Output: 832693 <nil>
}

// The sum of gcd(i, j) over i ≤ j ≤ 10. Both the number of pairs and the sum of
// the weights g up to n are n(n+1)/2.
func ExampleCount_Sum() {
	triangle := arith.QuasiPolynomial{
		Numerators:  [][]*big.Int{{big.NewInt(0), big.NewInt(1), big.NewInt(1)}},
		Denominator: big.NewInt(2),
	}
	pairs, err := arith.CoprimeCount(triangle)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pairs.Sum(context.Background(), 10, triangle))
	// Output: 122 <nil>
}

func ExampleFactor() {
	fmt.Println(arith.Factor(600851475143))
	// Output: [71 839 1471 6857]
}

func ExamplePrimePi() {
	fmt.Println(arith.PrimePi(context.Background(), 1e12))
	// Output: 37607912018 <nil>
}

// The sum of the radicals, the products of the distinct primes of each number.
func ExampleMultSum() {
	radical := func(z *big.Int, p uint64, _ int) { z.SetUint64(p) }
	fmt.Println(arith.MultSum(context.Background(), 1e5, radical, nil))
	// Output: 3522204030 <nil>
}
