package rule

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// A vocabulary lists the quantities that each kind of atom may speak of. For a
// symmetric table, all that it can say is symmetric.
type vocabulary struct {
	sizes    []*quantity   // compared with small numbers
	residues [][]*quantity // taken modulo small numbers, alone or together
	members  []*quantity   // looked up in sequences
	zeros    []*quantity   // compared with 0 and 1
	equals   [][2]*quantity
	lines    []linePair
	curves   [][2]*quantity // of which the first may determine the second
}

// A linePair is two quantities, of which y is compared with multiples of x.
type linePair struct {
	y, x *quantity
	bits float64
	// The slopes lie between these, and take up to slopeBits.
	low, high, slopeBits float64
	// onlyFloors leaves out what other pairs can say: all but y = ⌊αx⌋ + c for an irrational α.
	onlyFloors bool
}

const maxSlopeBits = 15

func newVocabulary(count int, symmetric bool) vocabulary {
	piles, sorted := make([]*quantity, count), make([]*quantity, count)
	for i := range count {
		piles[i], sorted[i] = pile(i), ranked(i, count)
	}
	if count == 1 {
		a := piles[0]
		v := vocabulary{sizes: []*quantity{a, a.popcount()}, members: piles}
		v.addResidues(a, a.twos(), a.plusOne().twos(), a.popcount(), a.binaryLog(), a.oddPart())
		return v
	}
	least, most, gcd := sorted[0], sorted[count-1], gcdOf(piles)
	spread := joined(" − ", 2.5, linear, (*big.Int).Sub, most, least)
	if count == 2 {
		spread.name = "|a − b|"
	}
	single := sorted
	if !symmetric {
		single = slices.Concat(piles, sorted)
	}
	sum := joined(" + ", 2, linear, (*big.Int).Add, piles...)
	basic := slices.Concat(single, []*quantity{sum, spread})
	overGcd := func(q *quantity) *quantity { return q.over(gcd) }

	var v vocabulary
	v.sizes = slices.Concat(basic, []*quantity{gcd}, each(single, overGcd))
	v.members = slices.Concat(basic, []*quantity{gcd, overGcd(sum), overGcd(most)})
	v.residues = [][]*quantity{piles, each(piles, overGcd)}
	v.addResidues(slices.Concat(basic, each(basic, overGcd), each(single, (*quantity).twos), []*quantity{gcd, gcd.twos(), sum.twos()})...)
	v.addResidues(joined(" + ", 7, opaque, (*big.Int).Add, each(piles, (*quantity).twos)...))
	v.addXors(piles, symmetric)
	if count == 2 {
		v.addTwoPiles(piles, least, most, spread, symmetric)
	} else {
		v.addThreePiles(sorted)
		if !symmetric {
			v.addThreePiles(piles)
		}
	}
	return v
}

func (v *vocabulary) addResidues(quantities ...*quantity) {
	for _, q := range quantities {
		v.residues = append(v.residues, []*quantity{q})
	}
}

// addXors adds the nim-sums of the piles, and of the simplest values that they may have as games.
func (v *vocabulary) addXors(piles []*quantity, symmetric bool) {
	xor := func(bits float64, parts ...*quantity) *quantity {
		return joined(" ⊕ ", bits, opaque, (*big.Int).Xor, parts...)
	}
	with := func(sign string, op operation, c int) *quantity {
		return xor(5+surd.Bits(c), each(piles, func(q *quantity) *quantity { return joined(sign, 0, opaque, op, q, constant(c)) })...)
	}
	all := xor(3, piles...)
	v.sizes, v.members = append(v.sizes, all), append(v.members, all)
	v.addResidues(all, all.popcount())
	v.zeros = []*quantity{with(" + ", (*big.Int).Add, 1), with(" − ", (*big.Int).Sub, 1), joined(" & ", 4, opaque, (*big.Int).And, piles...)}
	if len(piles) == 2 {
		return
	}
	for m := 3; m <= 12; m++ {
		v.zeros = append(v.zeros, with(" mod ", (*big.Int).Mod, m))
	}
	for _, measure := range []func(*quantity) *quantity{(*quantity).twos, (*quantity).binaryLog} {
		v.zeros = append(v.zeros, xor(8, each(piles, measure)...))
	}
	for i := 0; i < len(piles) && !symmetric; i++ {
		v.zeros = append(v.zeros, xor(6, slices.Delete(slices.Clone(piles), i, i+1)...))
	}
}

func (v *vocabulary) addTwoPiles(piles []*quantity, least, most, spread *quantity, symmetric bool) {
	const steepest = 12
	quotient := fold(fmt.Sprintf("⌊%s/%s⌋", most.name, least.name), 5, opaque, (*big.Int).Quo, most, least)
	rest := joined(" mod ", 6, opaque, (*big.Int).Mod, most, least)
	v.addResidues(quotient)
	v.sizes = append(v.sizes, rest)
	v.lines = []linePair{
		{y: most, x: least, bits: 1, low: 1.01, high: steepest, slopeBits: maxSlopeBits},
		{y: least, x: spread, bits: 3, low: 0.1, high: 5, slopeBits: maxSlopeBits, onlyFloors: true},
	}
	// The piles have equal powers of 2 when both are odd over their gcd, and that form can be counted.
	next := each(piles, (*quantity).plusOne)
	v.equals = [][2]*quantity{[2]*quantity(piles), [2]*quantity(each(next, (*quantity).twos))}
	for _, measure := range []func(*quantity) *quantity{(*quantity).oddPart, (*quantity).binaryLog, (*quantity).popcount} {
		v.equals = append(v.equals, [2]*quantity(each(piles, measure)), [2]*quantity(each(next, measure)))
	}
	v.curves = [][2]*quantity{{least, most}}
	if symmetric {
		return
	}
	for i, y := range piles {
		x := piles[1-i]
		v.curves = append(v.curves, [2]*quantity{x, y})
		v.lines = append(v.lines, linePair{y: y, x: x, low: 1 + float64(i)/100, high: steepest, slopeBits: maxSlopeBits},
			linePair{y: y.lowBit(), x: x, bits: 4, low: 1, high: 1})
		v.zeros = append(v.zeros, joined(" mod ", 4, opaque, (*big.Int).Mod, y, x))
		for k := 2; k <= 3; k++ {
			multiple := fold(fmt.Sprint(k, x.name), 0, linear, (*big.Int).Mul, x, constant(k))
			v.addResidues(joined(" + ", 2+surd.Bits(k), linear, (*big.Int).Add, y, multiple), joined(" − ", 2+surd.Bits(k), linear, (*big.Int).Sub, y, multiple))
		}
	}
	v.addResidues(joined(" − ", 2.4, linear, (*big.Int).Sub, piles...))
}

// addThreePiles relates each of three quantities to the next, and to the sum of the other two.
func (v *vocabulary) addThreePiles(three []*quantity) {
	for i, y := range three {
		others := slices.Delete(slices.Clone(three), i, i+1)
		sum := joined(" + ", 3+y.bits, linear, (*big.Int).Add, others...)
		v.addResidues(sum, joined(" − ", 3+y.bits, linear, (*big.Int).Sub, others[1], others[0]))
		v.lines = append(v.lines, linePair{y: sum, x: y, bits: 2 + y.bits, low: 1, high: 2, slopeBits: 6})
		for _, x := range others {
			v.lines = append(v.lines, linePair{y: y, x: x, bits: 1 + y.bits, low: 1, high: 3, slopeBits: 8})
		}
	}
}
