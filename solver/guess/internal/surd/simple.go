package surd

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// maxHeight bounds the irrationals that are tried, but for a whole number added to them.
const maxHeight = 1024

// Bits is about the length of n in a code that favours small numbers: Elias's gamma code.
func Bits(n int) float64 { return 2 * math.Log2(size(n)) }

func size(n int) float64 { return float64(1 + abs(n)) }

// Bits is the length of x's description.
func (x Number) Bits() float64 { return 2 * math.Log2(x.height()) }

// height measures x by its parts, or else by the quadratic that it solves, which
// makes 1/x as simple as x.
func (x Number) height() float64 {
	if x.Q == 0 {
		return size(x.P) * size(x.R)
	}
	parts := 2 * size(x.P) * size(x.D) * float64(abs(x.Q)*x.R)
	if abs(x.P) > maxHeight {
		return parts
	}
	a, b, c := x.R*x.R, 2*x.P*x.R, x.P*x.P-x.Q*x.Q*x.D
	common := gcd(a, gcd(b, c))
	return min(parts, size(a/common)*size(b/common)*size(c/common))
}

type entry struct {
	Number
	value, height float64
}

// irrationals lists the positive ones up to maxHeight, by rising value. There are some 20,000.
var irrationals = sync.OnceValue(func() (all []entry) {
	// add takes (p ± √square)/r.
	add := func(p, square, r int) {
		q, d := 1, square
		for k := 2; k*k <= d; k++ {
			for d%(k*k) == 0 {
				q, d = q*k, d/(k*k)
			}
		}
		for common, sign := gcd(p, gcd(q, r)), -1; sign <= 1 && d > 1; sign += 2 {
			if x := (Number{p / common, sign * q / common, d, r / common}); x.Float() > 0 {
				all = append(all, entry{x, x.Float(), x.height()})
			}
		}
	}
	for a := 1; a < maxHeight; a++ {
		for b := -maxHeight / a; b <= maxHeight/a; b++ {
			most := int(maxHeight/size(a)/size(b)) - 1
			for c := -most; c <= most; c++ {
				add(-b, b*b-4*a*c, 2*a)
			}
			for d := 2; 2*size(b)*size(d)*float64(a) <= maxHeight; d++ {
				for q := 1; 2*size(b)*size(d)*float64(a*q) <= maxHeight; q++ {
					add(b, q*q*d, a)
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	return slices.Compact(all)
})

func between(low, high float64) []entry {
	all := irrationals()
	at := func(value float64) int {
		i, _ := slices.BinarySearchFunc(all, value, func(e entry, value float64) int { return cmp.Compare(e.value, value) })
		return i
	}
	return all[at(low):max(at(low), at(high))]
}

// Between returns the positive irrationals from low to high that take at most the given bits.
func Between(low, high, bits float64) (found []Number) {
	limit := math.Exp2(bits / 2)
	for _, e := range between(low, high) {
		if e.height <= limit {
			found = append(found, e.Number)
		}
	}
	return found
}

// Simplest returns the irrational of least Rank from low to high, which may be any numbers.
func Simplest(low, high float64) (best Number, ok bool) {
	for _, whole := range []int{0, int(math.Floor(low)) - 1} {
		if found := between(low-float64(whole), high-float64(whole)); len(found) > 0 {
			x := slices.MinFunc(found, func(a, b entry) int { return cmp.Compare(a.height, b.height) }).plus(whole)
			if !ok || x.Rank() < best.Rank() {
				best, ok = x, true
			}
		}
	}
	return best, ok
}

func (x Number) plus(whole int) Number {
	x.P += whole * x.R
	return x
}

// Rank is about the number of irrationals as simple as x in an interval of width 1
// around it. So Rank·w is the chance that an interval of width w holds one.
// Adding a whole number costs a bit at most, so 9 + φ is nearly as simple as φ.
func (x Number) Rank() float64 {
	around := func(x Number) float64 {
		count, height := 0.0, x.height()
		if height > maxHeight || x.Float() < 0 {
			return math.Inf(1)
		}
		for _, e := range between(x.Float()-0.5, x.Float()+0.5) {
			if e.height <= height {
				count++
			}
		}
		return max(count, 1)
	}
	return min(around(x), 2*around(x.plus(1-int(math.Floor(x.Float())))))
}
