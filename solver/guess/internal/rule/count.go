package rule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

const (
	maxCountModulus = 720
	maxCountBits    = 1 << 12
)

// Count returns the number of pairs a, b ≥ 1 with a + b ≤ n that meet the rule, or
// for a rule on one pile the number of a from 1 to n.
func (r Rule) Count(ctx context.Context, n *big.Int) (*big.Int, error) {
	switch {
	case !r.Found:
		return nil, errors.New(r.Text(notation.Plain))
	case n == nil || n.Sign() < 0:
		return nil, errors.New("n must not be negative")
	case n.BitLen() > maxCountBits:
		return nil, fmt.Errorf("n must be below 2^%d", maxCountBits)
	case r.count == 3:
		return nil, errors.New("it counts rules on one or two piles, and this is on three")
	}
	total, err := r.countUsual(ctx, n)
	if err != nil {
		return nil, err
	}
	for _, x := range r.everyException() {
		if value, err := r.usually(ctx, x.position(r.count)); err != nil {
			return nil, err
		} else if integer(x[0]+x[1]).Cmp(n) <= 0 {
			total.Add(total, integer(1-2*side(value)))
		}
	}
	return total, nil
}

// countUsual is Count, but for the exceptions.
func (r Rule) countUsual(ctx context.Context, n *big.Int) (*big.Int, error) {
	if atoms := r.atoms(); len(atoms) == 1 {
		if a, ok := atoms[0].(curve); ok {
			on, err := a.count(ctx, n)
			if err != nil || r.decide(func(int, atom) bool { return true }) {
				return on, err
			}
			all := new(big.Int).Sub(n, integer(1))
			return all.Sub(all.Rsh(all.Mul(all, n), 1), on), nil
		}
	}
	c, err := newCounter(r)
	if err != nil {
		return nil, err
	}
	return c.total(ctx, n)
}

// A counter counts the positions that meet a rule's clauses.
type counter struct {
	Rule
	modulus    int  // of all the congruences
	gcdBound   int  // the largest number with which the gcd is compared, or −1
	offset     int  // the largest by which a line misses the origin
	reduced    bool // whether it speaks of the piles over their gcd
	irrational bool
}

// newCounter returns an error that names an atom if the rule is beyond floor sums and Möbius inversion.
func newCounter(r Rule) (*counter, error) {
	c := &counter{Rule: r, modulus: 1, gcdBound: -1}
	var scaled, stubborn atom // atoms that scaling the piles changes, and one in a way that never settles
	cannot := func(a atom, why string) error {
		return fmt.Errorf("no fast way is known to count “%s”%s; counts tries every pair", a.write(notation.Plain, false), why)
	}
	for _, a := range r.atoms() {
		switch a := a.(type) {
		case comparison:
			switch {
			case a.y.form == common && a.x == nil:
				c.gcdBound = max(c.gcdBound, a.c)
			case a.y.form != linear || a.x != nil && a.x.form != linear:
				return nil, cannot(a, "")
			case a.slope.Q != 0 && (a.exactly || a.c != 0):
				scaled, stubborn = a, a
			case a.c != 0 && (a.c != -1 || a.exactly):
				scaled = a
			}
			c.offset, c.irrational = max(c.offset, a.c+1, 1-a.c), c.irrational || a.slope.Q != 0
		case congruence:
			form := a.of[0].form
			// Of the gcd's residues, those of the piles tell only whether it is 0.
			if form == opaque || form == common && len(slices.Compact(slices.Clone(a.classes[1:]))) > 1 {
				return nil, cannot(a, "")
			} else if form == reduced {
				c.reduced = true
			} else {
				scaled = a
			}
			c.modulus *= a.modulus / gcd(a.modulus, c.modulus)
		default:
			return nil, cannot(a, "")
		}
	}
	switch {
	case c.reduced && scaled != nil:
		return nil, cannot(scaled, " together with a condition on the piles over their gcd")
	case c.gcdBound >= 0 && stubborn != nil:
		return nil, cannot(stubborn, " together with a condition on the gcd")
	case c.modulus > maxCountModulus && r.count > 1:
		return nil, fmt.Errorf("the rule's period is %d, above the limit of %d", c.modulus, maxCountModulus)
	}
	return c, nil
}

// total counts as if the gcd were large everywhere, and then corrects that for each small gcd.
func (c *counter) total(ctx context.Context, n *big.Int) (total *big.Int, err error) {
	large := c.gcdBound + 1
	switch {
	case c.count == 1:
		return c.onePile(ctx, n)
	case c.reduced:
		total, err = c.everyScale(ctx, view{scale: 1, gcd: large}, n)
	default:
		total, err = c.pairs(ctx, view{scale: 1, gcd: large}, n)
	}
	for g := 1; g <= c.gcdBound && err == nil; g++ {
		for _, gcd := range []int{g, large} {
			var count *big.Int
			if c.alike(g, large) || c.isNever(gcd) {
				continue
			} else if count, err = c.coprime(ctx, view{scale: g, gcd: gcd}, new(big.Int).Quo(n, integer(g))); err != nil {
				break
			}
			total.Add(total, count.Mul(count, integer(2*side(gcd == g)-1)))
		}
	}
	return total, err
}

// gcdSays is what an atom says if it compares the gcd, and that is g.
func gcdSays(a atom, g int) (holds, ok bool) {
	line, ok := a.(comparison)
	return g == line.c || g < line.c && !line.exactly, ok && line.y.form == common
}

// alike reports whether the rule treats two gcds the same.
func (c *counter) alike(g, h int) bool {
	return !slices.ContainsFunc(c.atoms(), func(a atom) bool {
		atG, ok := gcdSays(a, g)
		atH, _ := gcdSays(a, h)
		return ok && atG != atH
	})
}

// isNever reports whether the rule is false at a gcd, whatever its other atoms say.
func (c *counter) isNever(g int) bool {
	for others := range 1 << len(c.atoms()) {
		if c.decide(func(i int, a atom) bool {
			holds, ok := gcdSays(a, g)
			return ok && holds || !ok && others>>i&1 == 1
		}) {
			return false
		}
	}
	return true
}

// onePile counts one by one up to the last bound and for one period after it.
func (c *counter) onePile(ctx context.Context, n *big.Int) (*big.Int, error) {
	total := new(big.Int)
	for a := 1; a <= c.offset+c.modulus && integer(a).Cmp(n) <= 0; a++ {
		holds, err := c.usually(ctx, position{integer(a)})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		} else if total.Add(total, integer(side(holds))); holds && a > c.offset {
			repeats := new(big.Int).Sub(n, integer(a))
			total.Add(total, repeats.Quo(repeats, integer(c.modulus)))
		}
	}
	return total, nil
}

// A view says how a pair x, y stands for a position: its piles are scale·unit times
// x and y, its piles over their gcd are unit times those, and its gcd is as given.
type view struct {
	scale, unit, gcd int
	// primitive leaves out the pairs of which both share a prime with the modulus.
	primitive bool
}

// pairs counts the x, y ≥ 1 with x + y ≤ n whose positions meet the rule.
func (c *counter) pairs(ctx context.Context, v view, n *big.Int) (*big.Int, error) {
	total := new(big.Int)
	for _, rising := range []bool{true, false} {
		count, err := c.region(v, n, rising).count(ctx)
		if err != nil {
			return nil, err
		}
		total.Add(total, count)
	}
	return total, nil
}

// region is the part of those pairs with x ≤ y, or with x > y. On each, every quantity is linear.
func (c *counter) region(v view, n *big.Int, rising bool) region {
	unit := max(v.unit, 1)
	diagonal := newHalfPlane(1, -1, integer(0))
	if !rising {
		diagonal = diagonal.complement()
	}
	r := region{modulus: c.modulus, bounds: []halfPlane{newHalfPlane(-1, 0, integer(-1)), newHalfPlane(0, -1, integer(-1)), newHalfPlane(1, 1, n), diagonal}}
	var tests []func(inside []bool, x, y int) bool
	for _, a := range c.atoms() {
		if holds, ok := gcdSays(a, v.gcd); ok {
			tests = append(tests, func([]bool, int, int) bool { return holds })
		} else if line, ok := a.(comparison); ok {
			at := len(r.cuts)
			r.cuts = append(r.cuts, line.halfPlanes(rising, v.scale*unit, n.BitLen()+2)...)
			tests = append(tests, func(inside []bool, _, _ int) bool { return inside[at] && (!line.exactly || !inside[at+1]) })
		} else {
			holds := a.(congruence).onPairs(rising, v.scale)
			tests = append(tests, func(_ []bool, x, y int) bool { return holds(unit*x, unit*y) })
		}
	}
	r.has = func(inside []bool, x, y int) bool {
		return (!v.primitive || gcd(gcd(x, y), c.modulus) == 1) && c.decide(func(i int, _ atom) bool { return tests[i](inside, x, y) })
	}
	return r
}

// coefficients returns those of a linear or reduced quantity on one side of the
// diagonal, from its values at two coprime pairs there.
func (q *quantity) coefficients(rising bool) (ofX, ofY int) {
	at := func(x, y int) int { return int(q.value(position{integer(x), integer(y)}).Int64()) }
	if rising {
		return 3*at(1, 2) - 2*at(1, 3), at(1, 3) - at(1, 2)
	}
	return at(3, 1) - at(2, 1), 3*at(2, 1) - 2*at(3, 1)
}

// halfPlanes returns the pairs, of up to the given bits, whose multiples by scale
// have an excess of at most c, and for an equation also those where it is below c.
func (a comparison) halfPlanes(rising bool, scale, bits int) (planes []halfPlane) {
	p, r := new(big.Int), integer(1)
	var xA, xB int
	if a.x != nil {
		p, r = a.slope.Approximate(bits)
		xA, xB = a.x.coefficients(rising)
	}
	yA, yB := a.y.coefficients(rising)
	for c := a.c; c >= a.c-side(a.exactly); c-- {
		bound := integer(c)
		if a.slope.Q != 0 {
			bound.Mul(bound, r)
		}
		planes = append(planes, halfPlane{determinant(r, p, integer(xA), integer(yA)), determinant(r, p, integer(xB), integer(yB)), bound.Div(bound, integer(scale))})
	}
	return planes
}

// onPairs returns a as a test of a pair, which is the piles over their gcd, and scale times which are the piles.
func (a congruence) onPairs(rising bool, scale int) func(x, y int) bool {
	m := a.modulus
	switch a.of[0].form {
	case common:
		return func(x, y int) bool { return a.classes[side(scale*x%m != 0 || scale*y%m != 0)] }
	case reduced:
		scale = 1
	}
	var forms [][2]int
	for _, q := range a.of {
		ofX, ofY := q.coefficients(rising)
		forms = append(forms, [2]int{scale * ofX, scale * ofY})
	}
	return func(x, y int) bool {
		class := 0
		for _, f := range forms {
			class = class*m + ((f[0]*x+f[1]*y)%m+m)%m
		}
		return a.classes[class]
	}
}

func gcd(a, b int) int { return int(wide.GCD(uint64(a), uint64(b))) }
