package host

import (
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/internal/task"
)

// bigTable guards the operations whose results are far larger than their operands.
func bigTable() table {
	return table{
		"Int.Lsh": func(z, x *big.Int, n uint) *big.Int {
			if x.Sign() != 0 {
				reserveBits(float64(n))
			}
			return z.Lsh(x, n)
		},
		"Int.SetBit": func(z, x *big.Int, i int, b uint) *big.Int {
			if i > 0 && x.Bit(i) != b {
				reserveBits(float64(i))
			}
			return z.SetBit(x, i, b)
		},
		"Int.Exp": func(z, x, y, m *big.Int) *big.Int {
			if (m == nil || m.Sign() == 0) && x.BitLen() > 1 {
				exponent, _ := y.Float64()
				reserveBits(exponent * float64(x.BitLen()-1))
			}
			return z.Exp(x, y, m)
		},
		"Int.MulRange": func(z *big.Int, a, b int64) *big.Int {
			if a > 0 || b < 0 {
				reserveBits((float64(b) - float64(a)) * math.Log2(max(math.Abs(float64(a)), math.Abs(float64(b)))))
			}
			return z.MulRange(a, b)
		},
		"Int.Binomial": func(z *big.Int, n, k int64) *big.Int {
			if 0 < k && k < n {
				reserveBits(float64(min(k, n-k)))
			}
			return z.Binomial(n, k)
		},
	}
}

func reserveBits(bits float64) {
	if bits > 0 {
		task.Reserve(int64(min(bits/64, 1<<62)), 8)
	}
}
