// Package surd has the slopes of guessed lines: rationals and quadratic
// irrationals with small parts, ranked by simplicity, and exact floors of their multiples.
package surd

import (
	"context"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A Number is (P + Q√D)/R in lowest terms, with R > 0. D is squarefree, and
// above 1 unless Q is 0.
type Number struct{ P, Q, D, R int }

// Fraction returns p/r, which must be in lowest terms.
func Fraction(p, r int) Number { return Number{P: p, R: r} }

// Float returns x, rounded.
func (x Number) Float() float64 {
	return (float64(x.P) + float64(x.Q)*math.Sqrt(float64(x.D))) / float64(x.R)
}

// Partner returns x/(x − 1) for an irrational x above 1. By Rayleigh's theorem, each
// positive integer is the floor of a multiple of just one of the two.
func (x Number) Partner() Number {
	p := x.P - x.R
	y := Number{x.P*p - x.Q*x.Q*x.D, -x.Q * x.R, x.D, p*p - x.Q*x.Q*x.D}
	common := gcd(y.P, gcd(y.Q, y.R))
	if y.R < 0 {
		common = -common
	}
	return Number{y.P / common, y.Q / common, y.D, y.R / common}
}

// A Line is n ↦ (Slope·(Scale·n + Shift) + Add)/Scale, with Scale > 0.
type Line struct {
	Slope             Number
	Scale, Shift, Add int
}

// Through returns the line of slope x through the origin.
func Through(x Number) Line { return Line{Slope: x, Scale: 1} }

func integer(n int) *big.Int { return big.NewInt(int64(n)) }

// Floor returns the floor of the line at n.
func (l Line) Floor(n *big.Int) *big.Int {
	x, m := l.Slope, l.multiple(n)
	root := new(big.Int).Mul(m, integer(x.Q))
	negative := root.Sign() < 0
	if root.Sqrt(root.Mul(root.Mul(root, root), integer(x.D))); negative {
		root.Not(root) // −root − 1, as the root is irrational
	}
	root.Add(root.Add(root, m.Mul(m, integer(x.P))), integer(l.Add*x.R))
	return root.Div(root, integer(x.R*l.Scale))
}

func (l Line) multiple(n *big.Int) *big.Int {
	m := new(big.Int).Mul(n, integer(l.Scale))
	return m.Add(m, integer(l.Shift))
}

// Sum returns Σ Floor(k) over from ≤ k ≤ to, in O(log n) multiplications.
func (l Line) Sum(ctx context.Context, from, to *big.Int) (*big.Int, error) {
	first, count := l.multiple(from), new(big.Int).Sub(to, from)
	p, r := l.Slope.Approximate(max(first.BitLen(), l.multiple(to).BitLen()))
	first.Add(first.Mul(first, p), new(big.Int).Mul(r, integer(l.Add)))
	return arith.FloorSum(ctx, count.Add(count, integer(1)), r.Mul(r, integer(l.Scale)), p.Mul(p, integer(l.Scale)), first)
}

// Approximate returns a fraction p/r that compares as x does with every fraction
// whose denominator m has up to the given bits. That is because m·Q·√D is at least
// 1/(2|mQ|√D + 1) from any integer, by Liouville's theorem.
func (x Number) Approximate(bits int) (p, r *big.Int) {
	if x.Q == 0 {
		return integer(x.P), integer(x.R)
	}
	precision := uint(2*(bits+integer(x.Q*x.D).BitLen()) + 2)
	p = new(big.Int).Lsh(integer(x.D), 2*precision)
	p.Mul(p.Sqrt(p), integer(x.Q))
	return p.Add(p, new(big.Int).Lsh(integer(x.P), precision)), new(big.Int).Lsh(integer(x.R), precision)
}

// Terms writes x times a factor, as terms over a denominator. The golden ratio is φ.
func (x Number) Terms(n notation.Notation, factor string) (terms []notation.Term, denominator int) {
	whole, times, root, r := x.P, x.Q, n.Root(x.D), x.R
	if x.D == 5 && r == 2 && (x.P == x.Q || x.P == 3*x.Q || x.P == -x.Q) {
		switch golden := n.Math("φ"); {
		case factor != "" && x.P == -x.Q && x.Q == 1:
			return []notation.Term{notation.Times(1, factor+"/"+golden)}, 1
		case x.P == 3*x.Q:
			whole, root, r = 0, n.Power(golden, 2), 1
		default:
			whole, root, r = (x.P-x.Q)/2, golden, 1
		}
	}
	switch {
	case times == 0:
		return []notation.Term{notation.Times(whole, factor)}, r
	case whole == 0 && len(factor) > 1:
		return []notation.Term{notation.Times(times, root+n.Math("·")+factor)}, r
	case whole == 0:
		return []notation.Term{notation.Times(times, factor+root)}, r
	}
	terms = []notation.Term{notation.Times(whole, ""), notation.Times(times, root)}
	if whole < 0 && times > 0 {
		terms[0], terms[1] = terms[1], terms[0]
	}
	if len(factor) > 1 {
		return []notation.Term{notation.Times(1, n.Factor(terms...)+n.Math("·")+factor)}, r
	}
	return []notation.Term{notation.Times(1, factor+n.Factor(terms...))}, r
}

// Write gives the line as a function of the named variable.
func (l Line) Write(n notation.Notation, variable string) string {
	if l.Shift != 0 {
		shift := n.Over([]notation.Term{notation.Times(abs(l.Shift)/gcd(l.Shift, l.Scale), "")}, integer(l.Scale/gcd(l.Shift, l.Scale)))
		variable = "(" + variable + sign(n, l.Shift) + shift + ")"
	}
	terms, denominator := l.Slope.Terms(n, variable)
	text := n.Over(terms, integer(denominator))
	if l.Add == 0 {
		return text
	}
	common := gcd(l.Add, l.Scale)
	return text + sign(n, l.Add) + n.Over([]notation.Term{notation.Times(abs(l.Add)/common, "")}, integer(l.Scale/common))
}

func sign(n notation.Notation, x int) string {
	if x < 0 {
		return n.Math(" − ")
	}
	return " + "
}

func abs(x int) int { return max(x, -x) }

func gcd(a, b int) int { return int(wide.GCD(uint64(abs(a)), uint64(abs(b)))) }
