package crt

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// The sizes are those at which a basis has the least room to spare.
func TestListsGiveBackTheirIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for primes := 1; primes <= 12; primes++ {
		size := 30*float64(primes) - 1.02
		largest, _ := new(big.Float).SetMantExp(big.NewFloat(0.986), 30*primes-1).Int(nil)
		integers := []*big.Int{new(big.Int), big.NewInt(-1), largest, new(big.Int).Neg(largest), new(big.Int).Quo(largest, big.NewInt(1+random.Int64N(1e6)))}
		list := NewWithRoots(30, size, 2*uint64(primes)).NewList(len(integers))
		if len(list.Moduli) != primes {
			t.Fatalf("%v bits take %v", size, list.Moduli)
		}
		for i, m := range list.Moduli {
			for j, x := range integers {
				list.Rows[i][j] = uint32(wide.Residue(x, m))
			}
		}
		for _, m := range []uint64{1, 2, 1e9, list.Moduli[0], 1<<63 - 1} {
			residues := make([]uint64, len(integers))
			list.Reduce(residues, 0, wide.NewModulus(m))
			for j, x := range integers {
				if list.At(j).Cmp(x) != 0 || residues[j] != wide.Residue(x, m) {
					t.Errorf("%v came back as %v, and modulo %d as %d", x, list.At(j), m, residues[j])
				}
			}
		}
	}
}
