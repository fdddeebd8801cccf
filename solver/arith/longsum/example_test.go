package longsum_test

import (
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/longsum"
)

func ExampleSum() {
	fmt.Println(longsum.Sum(context.Background(), "mertens", big.NewInt(1e9)))
	// Output: -222 <nil>
}

func ExamplePlan() {
	plan, err := longsum.NewPlan("H", big.NewInt(1e9), 4, 0)
	if err != nil {
		log.Fatal(err)
	}
	parts := make([][]byte, plan.Shards())
	for shard := range parts { // each could run on another machine, after ParsePlan(plan.Text())
		if parts[shard], err = plan.Compute(context.Background(), shard, longsum.Checkpoints{}); err != nil {
			log.Fatal(err)
		}
	}
	value, err := plan.Merge(parts)
	fmt.Println(plan, value, err)
	// Output: H(1e9) 202642367520564145 <nil>
}
