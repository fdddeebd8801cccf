package rule

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// An atom is a condition with no connective.
type atom interface {
	holds(ctx context.Context, p position) (bool, error)
	write(n notation.Notation, negated bool) string
}

// A comparison says that an excess is at most c, or that it is exactly c. The
// excess is y alone if x is nil, r·y − p·x for the slope p/r, and y − ⌊αx⌋ for an
// irrational slope α.
type comparison struct {
	y, x    *quantity
	slope   surd.Number
	c       int
	exactly bool
}

func (a comparison) holds(_ context.Context, p position) (bool, error) {
	excess := new(big.Int).Set(a.y.value(p))
	switch {
	case a.x == nil:
	case a.slope.Q == 0:
		excess.Sub(excess.Mul(excess, integer(a.slope.R)), new(big.Int).Mul(a.x.value(p), integer(a.slope.P)))
	default:
		excess.Sub(excess, surd.Through(a.slope).Floor(a.x.value(p)))
	}
	order := excess.Cmp(integer(a.c))
	return order == 0 || order < 0 && !a.exactly, nil
}

func (a comparison) write(n notation.Notation, negated bool) string {
	if a.exactly && a.c == 0 && a.y.name == "max(a, b, c) − min(a, b, c)" {
		return "a, b" + n.Words(" and ") + "c" + n.Words(pick([2]string{" are", " are not"}, negated)+" all equal")
	}
	left, right, c, signs := a.y.write(n), "", a.c, [2]string{"≤", ">"}
	switch {
	case a.exactly:
		signs = [2]string{"=", "≠"}
	case a.slope.Q != 0 && c == 0:
		signs = [2]string{"<", ">"}
	case a.slope.Q == 0 && c < 0:
		c, signs = c+1, [2]string{"<", "≥"}
	}
	multiple := func(k int, q *quantity) string {
		if k == 1 {
			return q.write(n)
		} else if len(q.name) == 1 {
			return fmt.Sprint(k, q.name)
		}
		return n.Math("%d·%s", k, q.factor(n))
	}
	switch {
	case a.x == nil:
	case a.slope.Q == 0:
		left, right = multiple(a.slope.R, a.y), multiple(a.slope.P, a.x)
	case a.exactly:
		right = n.Math("⌊%s⌋", surd.Through(a.slope).Write(n, a.x.factor(n)))
	default:
		right = surd.Through(a.slope).Write(n, a.x.factor(n))
	}
	if right == "" {
		right = n.Int(c)
	} else {
		right = n.Sum(notation.Times(1, right), notation.Times(c, ""))
	}
	return left + " " + n.Signs(pick(signs, negated)) + " " + right
}

func pick(texts [2]string, negated bool) string {
	if negated {
		return texts[1]
	}
	return texts[0]
}

// A congruence says that the residues of some quantities are among a set of tuples.
type congruence struct {
	of      []*quantity
	modulus int
	// classes is indexed by the residues as digits, the first the highest.
	classes []bool
}

func (a congruence) holds(_ context.Context, p position) (bool, error) {
	class, m, residue := 0, integer(a.modulus), new(big.Int)
	for _, q := range a.of {
		class = class*a.modulus + int(residue.Mod(q.value(p), m).Int64())
	}
	return a.classes[class], nil
}

// tuples lists the residues of the classes that are in the set, or out of it.
func (a congruence) tuples(in bool) (all [][]int) {
	for class, is := range a.classes {
		if is == in {
			all = append(all, digits(class, a.modulus, len(a.of)))
		}
	}
	return all
}

func digits(class, base, count int) []int {
	tuple := make([]int, count)
	for i := range slices.Backward(tuple) {
		class, tuple[i] = class/base, class%base
	}
	return tuple
}

// write lists whichever of the set and its complement is the shorter.
func (a congruence) write(n notation.Notation, negated bool) string {
	tuples := a.tuples(!negated)
	others := a.tuples(negated)
	if negated = len(others) < len(tuples); negated {
		tuples = others
	}
	var names, listed []string
	var residues []int
	for _, q := range a.of {
		names = append(names, q.write(n))
	}
	for _, tuple := range tuples {
		listed, residues = append(listed, list(tuple)), append(residues, tuple...)
	}
	residues = slices.Compact(slices.Sorted(slices.Values(residues)))
	subject, values := names[0], strings.Join(listed, ", ")
	switch alike := len(tuples) == power(len(residues), len(a.of)); {
	case len(names) == 1 && a.modulus == 2:
		return subject + n.Words(" is "+parity(residues[0]))
	case len(names) == 1 && strings.HasSuffix(strings.Trim(a.of[0].name, "|"), "a − b") && values == "0":
		subject, values = "a", "b"
	case len(names) > 1 && alike:
		subject = strings.Join(names[:len(names)-1], ", ") + n.Words(" and ") + names[len(names)-1]
		subject += n.Words(" are " + pick([2]string{"", "not "}, negated) + pick([2]string{"both ", "all "}, len(names) > 2))
		if a.modulus == 2 {
			return subject + n.Words(parity(residues[0]))
		}
		return subject + n.Math("≡ %s", strings.Trim(list(residues), "()")) + n.Modulo(a.modulus)
	case len(names) > 1:
		subject = "(" + strings.Join(names, ", ") + ")"
	}
	return subject + n.Signs(pick([2]string{" ≡ ", " ≢ "}, negated)) + values + n.Modulo(a.modulus)
}

func parity(residue int) string { return pick([2]string{"even", "odd"}, residue == 1) }

// list writes one number bare, and several in brackets.
func list(numbers []int) string {
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ", ")
	if len(numbers) == 1 {
		return text
	}
	return "(" + text + ")"
}

func power(base, exponent int) int {
	if exponent == 0 {
		return 1
	}
	return base * power(base, exponent-1)
}
