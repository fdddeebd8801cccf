package wide

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestModularAgreesWithBig(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() uint64 {
		return []uint64{random.Uint64(), math.MaxUint64 - random.Uint64N(3), 1<<63 + random.Uint64N(2)}[random.IntN(3)] >> (random.IntN(2) * random.IntN(64))
	}
	large := func(x uint64) *big.Int { return new(big.Int).SetUint64(x) }
	for range 20000 {
		n := max(word(), 1)
		m, x, y := NewModulus(n), word()%n, word()%n
		check := func(name string, got uint64, want *big.Int) {
			if want.Mod(want, large(n)).Uint64() != got {
				t.Fatalf("%s of %d and %d modulo %d is %d, want %v", name, x, y, n, got, want)
			}
		}
		check("Add", m.Add(x, y), new(big.Int).Add(large(x), large(y)))
		check("Sub", m.Sub(x, y), new(big.Int).Sub(large(x), large(y)))
		product := new(big.Int).Mul(large(x), large(^y))
		check("Residue", Residue(new(big.Int).Neg(product), n), new(big.Int).Neg(product))
		check("Mul", m.Mul(x, ^y), product)
		check("Pow", m.Pow(x, y%99), new(big.Int).Exp(large(x), large(y%99), large(n)))
		g := new(big.Int).GCD(nil, nil, large(x), large(n)).Uint64()
		if inverse, ok := InvMod(x, n); GCD(x, n) != g || ok != (g == 1) || ok && (inverse >= n || m.Mul(x, inverse) != 1%n) {
			t.Fatalf("InvMod(%d, %d) = %d, %v", x, n, inverse, ok)
		}
		if r := Cbrt(n); r*r > n/r || (r+1)*(r+1) <= n/(r+1) {
			t.Fatalf("Cbrt(%d) = %d", n, r)
		}
	}
}
