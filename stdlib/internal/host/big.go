package host

import (
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// bigTable guards the operations whose results are far larger than their
// operands, and lets Ctrl-C end those that multiply.
func bigTable() table {
	return table{
		"Int.Mul": exact.MulBig, "Int.Exp": exp, "Int.MulRange": mulRange,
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
		"Int.Binomial": func(z *big.Int, n, k int64) *big.Int {
			if 0 < k && k < n {
				reserveBits(float64(min(k, n-k)))
			}
			return z.Binomial(n, k)
		},
	}
}

// quickBits is the size of result that math/big reaches in a few milliseconds.
const quickBits = 1 << 18

func exp(z, x, y, m *big.Int) *big.Int {
	if m != nil && m.Sign() != 0 || x.BitLen() <= 1 {
		return z.Exp(x, y, m)
	}
	exponent, _ := y.Float64()
	bits := exponent * float64(x.BitLen()-1)
	if bits < quickBits {
		return z.Exp(x, y, m)
	}
	reserveBits(bits)
	zeros := x.TrailingZeroBits()
	odd := new(big.Int).Rsh(x, zeros)
	power := big.NewInt(1)
	for i := y.BitLen() - 1; i >= 0; i-- {
		if exact.MulBig(power, power, power); y.Bit(i) == 1 {
			exact.MulBig(power, power, odd)
		}
	}
	return z.Lsh(power, zeros*uint(y.Uint64()))
}

func mulRange(z *big.Int, a, b int64) *big.Int {
	bits := (float64(b) - float64(a)) * math.Log2(max(math.Abs(float64(a)), math.Abs(float64(b)), 1))
	if bits < quickBits || a <= 0 && b >= 0 {
		return z.MulRange(a, b)
	}
	reserveBits(bits)
	task.ExitIfStopped()
	middle := a + (b-a)/2
	return exact.MulBig(z, mulRange(new(big.Int), a, middle), mulRange(new(big.Int), middle+1, b))
}

func reserveBits(bits float64) {
	if bits > 0 {
		task.Reserve(int64(min(bits/64, 1<<62)), 8)
	}
}
