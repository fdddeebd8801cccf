package multsum

import (
	"context"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith/internal/crt"
	"github.com/bezout-lab/bezout/solver/arith/internal/lanes"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// sigmaSumBits bounds Σ d(i)·i^k up to n, and so Σ σₖ(i) too.
func sigmaSumBits(n uint64, k int) float64 {
	x := float64(n) + 1
	return float64(k+1)*math.Log2(x) + math.Log2(1+math.Log(x))
}

// SigmaSum returns the sum of the k-th powers of the divisors of the numbers up to
// n ≤ 10^18, by the hyperbola method, in O(k·√n) time for each 240 bits of the result.
func SigmaSum(ctx context.Context, n uint64, k int) (*big.Int, error) {
	if k == 1 {
		return plainSigmaSum(ctx, n)
	}
	basis := crt.New(lanes.Bits, sigmaSumBits(n, k))
	meter := work.NewMeter(ctx, "sigmaSum", hyperbolaCost*float64(passes(len(basis.Moduli)))*math.Sqrt(float64(n)))
	defer meter.Close()
	sums, err := convolution{meter: meter, factors: []easyFactor{newEasyFactor(k, 1), newEasyFactor(0, 1)}}.sums(basis, []uint64{n})
	if err != nil {
		return nil, err
	}
	return sums.At(0), nil
}

// plainSigmaSum is SigmaSum for k = 1, which two words can hold.
func plainSigmaSum(ctx context.Context, n uint64) (*big.Int, error) {
	root := wide.Sqrt(n)
	meter := work.NewMeter(ctx, "sigmaSum", commonCost*float64(root))
	defer meter.Close()
	const span = 1 << 17
	parts := make([]wide.Sum, root/span+1)
	err := meter.Each(meter.Threads(), len(parts), func(_, job int) {
		var sum wide.Sum
		for i, last := uint64(job)*span+1, min(root, uint64(job+1)*span); i <= last; i++ {
			q := quotient(n, i)
			sum = sum.PlusUnsigned(q, q+1+2*i)
		}
		parts[job] = sum
		meter.Add(commonCost * span)
	})
	if err != nil {
		return nil, err
	}
	var twice wide.Sum
	for _, part := range parts {
		twice = twice.Add(part)
	}
	return twice.PlusScaled(root*(root+1), -int64(root)).Half().Big(), nil
}
