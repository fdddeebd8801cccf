package game

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

const maxNimBits = 1 << 14

// NimMul returns the nim product of a and b, which with xor makes the numbers
// below each 2^2^k a field. They may have 16,384 bits.
//
// For F = 2^2^k and x < F, F⊗x = F·x and F⊗F = F xor F/2 (Conway, On Numbers
// and Games, chapter 6). Splitting at F gives O(n^1.6 log n) steps for n bits.
func NimMul(a, b *big.Int) (*big.Int, error) {
	for _, n := range []*big.Int{a, b} {
		if n.Sign() < 0 {
			return nil, fmt.Errorf("a nimber must not be negative, got %s", brief(n))
		} else if n.BitLen() > maxNimBits {
			return nil, fmt.Errorf("a nimber may have %d bits, got %d", maxNimBits, n.BitLen())
		}
	}
	return nimMulBig(a, b), nil
}

func nimMulBig(a, b *big.Int) *big.Int {
	if a.Sign() == 0 || b.Sign() == 0 {
		return new(big.Int)
	} else if a.IsUint64() && b.IsUint64() {
		return new(big.Int).SetUint64(nimMul(a.Uint64(), b.Uint64(), 64, byteProducts()))
	}
	half := uint(1) << (bits.Len(uint(max(a.BitLen(), b.BitLen())-1)) - 1)
	split := func(n *big.Int) (high, low *big.Int) {
		high, low = new(big.Int).Rsh(n, half), new(big.Int)
		return high, low.Xor(n, low.Lsh(high, half))
	}
	a1, a0 := split(a)
	b1, b0 := split(b)
	low, high := nimMulBig(a0, b0), nimMulBig(a1, b1)
	product := nimMulBig(a0.Xor(a0, a1), b0.Xor(b0, b1))
	product.Xor(product, low).Lsh(product, half).Xor(product, low)
	return product.Xor(product, nimMulBig(high, new(big.Int).SetBit(new(big.Int), int(half-1), 1)))
}

// nimMul multiplies numbers of the given width, a power of two. table may be nil.
func nimMul(a, b uint64, width uint, table *[256][256]uint8) uint64 {
	if a < 2 || b < 2 {
		return a * b
	} else if table != nil && a|b < 256 {
		return uint64(table[a][b])
	}
	half := width / 2
	a1, a0, b1, b0 := a>>half, a&(1<<half-1), b>>half, b&(1<<half-1)
	low := nimMul(a0, b0, half, table)
	return (nimMul(a0^a1, b0^b1, half, table)^low)<<half ^ low ^ nimMul(nimMul(a1, b1, half, table), 1<<(half-1), half, table)
}

var byteProducts = sync.OnceValue(func() *[256][256]uint8 {
	var table [256][256]uint8
	for a := range uint64(256) {
		for b := uint64(1); b < 256; b++ {
			if bit := b & -b; bit == b {
				table[a][b] = uint8(nimMul(a, b, 8, nil))
			} else {
				table[a][b] = table[a][bit] ^ table[a][b-bit]
			}
		}
	}
	return &table
})

// XorConvolve returns c with c[k] = Σ a[i]·b[j] over i xor j = k. If a and b
// count the positions of two games by Grundy value, c counts those of their sum.
//
// Its length n is the least power of two that holds both, and 0 if either is
// empty. It takes O(n log n) additions, by the Walsh–Hadamard transform.
func XorConvolve(ctx context.Context, a, b []*big.Int) ([]*big.Int, error) {
	if len(a) == 0 || len(b) == 0 {
		return nil, nil
	}
	r := search.NewRun(ctx, "XorConvolve")
	defer r.Finish()
	log := bits.Len(uint(max(len(a), len(b)) - 1))
	words := (widest(a)+widest(b)+3*log)/64 + 2
	if !r.Fits(2 * float64(int(1)<<log) * float64(48+8*words)) {
		return nil, r.TooLarge("a convolution of %d numbers", 1<<log)
	}
	var spare big.Int
	done := 0
	butterfly := func(x, y *big.Int) error {
		spare.Sub(x, y)
		x.Add(x, y)
		y.Set(&spare)
		done++
		return r.Advance(30+words, float64(done)/float64(3*log<<log/2))
	}
	var transforms [2][]big.Int
	for i, terms := range [][]*big.Int{a, b} {
		transforms[i] = make([]big.Int, 1<<log)
		for j, term := range terms {
			transforms[i][j].Set(term)
		}
		if err := walshHadamard(transforms[i], butterfly); err != nil {
			return nil, err
		}
	}
	product, c := transforms[0], make([]*big.Int, 1<<log)
	for i := range product {
		product[i].Set(spare.Mul(&product[i], &transforms[1][i]))
		if err := r.Spend(30 + words*words); err != nil {
			return nil, err
		}
	}
	if err := walshHadamard(product, butterfly); err != nil {
		return nil, err
	}
	for i := range product {
		c[i] = product[i].Rsh(&product[i], uint(log))
	}
	return c, nil
}

func widest(numbers []*big.Int) (bits int) {
	for _, n := range numbers {
		bits = max(bits, n.BitLen())
	}
	return bits
}

// walshHadamard transforms v, whose length is a power of two. butterfly sets x
// and y to x + y and x − y.
func walshHadamard[T any](v []T, butterfly func(x, y *T) error) error {
	for step := 1; step < len(v); step *= 2 {
		for i := 0; i < len(v); i = (i + 1 + step) &^ step {
			if err := butterfly(&v[i], &v[i+step]); err != nil {
				return err
			}
		}
	}
	return nil
}
