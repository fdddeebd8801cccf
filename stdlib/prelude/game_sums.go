package prelude

import (
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/game"
)

// XorConvolve gives c with c[k] the sum of a[i]·b[j] over all i xor j = k.
//
// If a and b count the positions of two games by Grundy value, c counts those of
// their sum, and c[0] of them lose. The terms are any integers, or Mods. The
// length n of c is the least power of two that holds both. It takes O(n log n)
// additions, and about 130 bytes a term.
//
//	> xorConvolve([]int{1, 2, 3}, []int{4, 5})
//	[14 13 12 15]
//
//help:group impartial
//prelude:overloads XorConvolve XorConvolveMod
func XorConvolve(a, b []Int) []Int {
	task.Reserve(int64(len(a)+len(b)), 48)
	c, err := game.XorConvolve(gameContext(), toBigs(a), toBigs(b))
	checkNamed("xorConvolve", err)
	return fromBigs(c)
}

// XorConvolveMod is XorConvolve for residues.
func XorConvolveMod(a, b []Mod) []Mod {
	var modulus Int
	for _, x := range slices.Concat(a, b) {
		if m := x.Modulus(); modulus == (Int{}) {
			modulus = m
		} else if m != modulus && m != (Int{}) {
			task.Failf("xorConvolve: the terms have two moduli, %s and %s", exact.Brief(modulus), exact.Brief(m))
		}
	}
	reduce := func(n Int) Mod { return exact.NewMod(n, modulus) }
	if modulus == (Int{}) {
		reduce = exact.Conversion(reflect.TypeFor[Int](), reflect.TypeFor[Mod]()).(func(Int) Mod)
	}
	return converted(XorConvolve(converted(a, exact.Residue), converted(b, exact.Residue)), reduce)
}

// NimMul is the nim product, which with xor as the sum makes the integers from 0 a field.
//
// It gives the Grundy values of coin-turning games in two dimensions. a and b may
// have 16,384 bits.
//
//	> nimMul(8, 8)
//	13
//
//help:group impartial
func NimMul(a, b Int) Int { return result("nimMul")(game.NimMul(a.Big(), b.Big())) }
