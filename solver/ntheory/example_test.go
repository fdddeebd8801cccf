package ntheory_test

import (
	"context"
	"fmt"
	"math/big"

	"github.com/bezout-lab/bezout/solver/ntheory"
)

func ExampleFactor() {
	fermat := new(big.Int).Lsh(big.NewInt(1), 128)
	fmt.Println(ntheory.Factor(context.Background(), fermat.Add(fermat, big.NewInt(1))))
	// Output: [59649589127497217 5704689200685129054721] <nil>
}

func ExampleBinomialMod() {
	fmt.Println(ntheory.BinomialMod(context.Background(), big.NewInt(1e18), big.NewInt(1e9), big.NewInt(4999)))
	// Output: 2982 <nil>
}

func ExamplePell() {
	fmt.Println(ntheory.Pell(context.Background(), big.NewInt(61)))
	// Output: 1766319049 226153980 <nil>
}
