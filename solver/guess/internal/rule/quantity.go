package rule

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A position holds one, two or three piles.
type position []*big.Int

// A quantity is an integer function of a position.
type quantity struct {
	name  string // in plain signs
	bits  float64
	value func(position) *big.Int
	form  form
}

// A form says what counting needs to know of a quantity of two piles.
type form int

const (
	opaque  form = iota
	linear       // on either side of the diagonal
	reduced      // a linear quantity over the gcd
	common       // the gcd
)

func (q *quantity) write(n notation.Notation) string { return n.Signs(q.name) }

// factor is write, in brackets if q is a sum or the like.
func (q *quantity) factor(n notation.Notation) string {
	depth := 0
	for _, c := range q.name {
		if c == '(' || c == '⌊' {
			depth++
		} else if c == ')' || c == '⌋' {
			depth--
		} else if c == ' ' && depth == 0 && q.name[0] != '|' {
			return "(" + q.write(n) + ")"
		}
	}
	return q.write(n)
}

func integer(n int) *big.Int { return big.NewInt(int64(n)) }

func pileNames(piles int) []string { return []string{"a", "b", "c"}[:piles] }

// ofPiles writes a function of all the piles, as in min(a, b).
func ofPiles(function string, piles int) string {
	return function + "(" + strings.Join(pileNames(piles), ", ") + ")"
}

func pile(i int) *quantity {
	return &quantity{pileNames(3)[i], 1, func(p position) *big.Int { return p[i] }, linear}
}

// ranked is the pile at place i in rising order.
func ranked(i, piles int) *quantity {
	name := "mid"
	switch i {
	case 0:
		name = "min"
	case piles - 1:
		name = "max"
	}
	return &quantity{ofPiles(name, piles), 2, func(p position) *big.Int {
		var room [3]*big.Int
		sorted := append(room[:0], p...)
		slices.SortFunc(sorted, (*big.Int).Cmp)
		return sorted[i]
	}, linear}
}

// An operation is a method of big.Int such as Add.
type operation func(z, x, y *big.Int) *big.Int

// fold combines quantities from left to right.
func fold(name string, bits float64, form form, op operation, parts ...*quantity) *quantity {
	return &quantity{name, bits, func(p position) *big.Int {
		z := new(big.Int).Set(parts[0].value(p))
		for _, part := range parts[1:] {
			op(z, z, part.value(p))
		}
		return z
	}, form}
}

// joined is fold, named by writing a sign between the parts.
func joined(sign string, bits float64, form form, op operation, parts ...*quantity) *quantity {
	var names []string
	for _, part := range parts {
		names = append(names, part.factor(notation.Plain))
	}
	return fold(strings.Join(names, sign), bits, form, op, parts...)
}

func constant(c int) *quantity {
	value := integer(c)
	return &quantity{fmt.Sprint(c), 0, func(position) *big.Int { return value }, opaque}
}

func gcdOf(piles []*quantity) *quantity {
	return fold(ofPiles("gcd", len(piles)), 2.6, common, func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }, piles...)
}

// over is q divided by the gcd.
func (q *quantity) over(gcd *quantity) *quantity {
	return joined("/", q.bits+2, reduced, (*big.Int).Quo, q, gcd)
}

// measure is a function of q's value, named by a format.
func (q *quantity) measure(format string, bits float64, f func(*big.Int) *big.Int) *quantity {
	return &quantity{fmt.Sprintf(format, q.name), q.bits + bits, func(p position) *big.Int { return f(q.value(p)) }, opaque}
}

// twos is the exponent of 2 in q, which is positive.
func (q *quantity) twos() *quantity {
	return q.measure("ν₂(%s)", 4, func(x *big.Int) *big.Int { return integer(int(x.TrailingZeroBits())) })
}

// lowBit is the largest power of 2 that divides q.
func (q *quantity) lowBit() *quantity {
	return q.measure("lowbit(%s)", 3, func(x *big.Int) *big.Int { return new(big.Int).Lsh(integer(1), x.TrailingZeroBits()) })
}

func (q *quantity) oddPart() *quantity {
	return q.measure("oddpart(%s)", 5, func(x *big.Int) *big.Int { return new(big.Int).Rsh(x, x.TrailingZeroBits()) })
}

func (q *quantity) plusOne() *quantity {
	return joined(" + ", q.bits+2, opaque, (*big.Int).Add, q, constant(1))
}

func (q *quantity) popcount() *quantity {
	return q.measure("popcount(%s)", 5, func(x *big.Int) *big.Int {
		count := 0
		for _, word := range x.Bits() {
			count += bits.OnesCount(uint(word))
		}
		return integer(count)
	})
}

func (q *quantity) binaryLog() *quantity {
	return q.measure("⌊log₂(%s)⌋", 6, func(x *big.Int) *big.Int { return integer(x.BitLen() - 1) })
}

func each(parts []*quantity, f func(*quantity) *quantity) (results []*quantity) {
	for _, part := range parts {
		results = append(results, f(part))
	}
	return results
}
