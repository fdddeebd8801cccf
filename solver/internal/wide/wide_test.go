package wide

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestSumMatchesBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	sum, want := Sum{}, new(big.Int)
	add := func(x *big.Int, y int64) { want.Add(want, x.Mul(x, big.NewInt(y))) }
	for range 5000 {
		u, x, y := random.Uint64(), int64(random.Uint64()), int64(random.Uint64())>>(14+random.IntN(50))
		sum = sum.Plus(x).PlusProduct(x, y).PlusProduct(y, x).PlusScaled(u, y).PlusUnsigned(u, uint64(y*y>>30&0xffff))
		add(big.NewInt(x), 1+2*y)
		add(new(big.Int).SetUint64(u), y+y*y>>30&0xffff)
		if sum.Big().Cmp(want) != 0 {
			t.Fatalf("got %v, want %v", sum.Big(), want)
		}
		if m := u>>random.IntN(64) | 1; sum.Mod(m) != Residue(want, m) {
			t.Fatalf("%v modulo %d: got %d", want, m, sum.Mod(m))
		}
	}
}

func TestSqrtAroundSquares(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for i := range 5000 {
		r := 1 + random.Uint64N(math.MaxUint32)>>(i%8)
		if i == 0 {
			r = math.MaxUint32
		}
		if Sqrt(r*r-1) != r-1 || Sqrt(r*r) != r || Sqrt(r*r+2*r) != r {
			t.Fatalf("Sqrt is wrong near %d²", r)
		}
	}
}
