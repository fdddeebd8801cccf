package prelude

import (
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/guess"
)

// GuessRule looks for the simplest condition that agrees with p on all piles from 1 to n.
//
// p takes one, two or three ints, which the rule calls a, b and c. A condition may
// speak of residues, of lines with a rational or quadratic slope, of Beatty pairs, of
// the gcd, xor and powers of 2, and of the sequences that guess knows. It may join a
// few of those by "and" and "or", and list a few small exceptions.
//
// A rule is no proof. It is fitted to the smaller piles and tested on the rest, and
// must be far shorter than the table. Otherwise it is not Found, and says how close
// the best condition came. p is called once for each position, of which there may be
// 2^24. An n of about 200, 40 or 16 suits one, two or three piles.
//
//	> guessRule(40, func(a, b int) bool { return euclidGame.Win(a, b) })
//	a = b or max(a, b) > φ·min(a, b)  (guessed from piles up to 26, and right on the other 924 positions up to 40)
//	> guessRule(40, func(a, b int) bool { return !wythoff.Win(a, b) })
//	min(a, b) = ⌊φ·|a − b|⌋  (guessed from piles up to 26, and right on the other 924 positions up to 40)
//	> guessRule(16, func(a, b, c int) bool { return a^b^c == 0 || a*b*c == 1 })
//	a ⊕ b ⊕ c = 0, except at (1, 1, 1)  (guessed from piles up to 10, and right on the other 3096 positions up to 16)
//	> guessRule(60, func(a int) bool { return !subtraction(1, 3, 4).Win(a) })
//	a ≡ 0, 2 (mod 7)  (guessed from piles up to 40, and right on the other 20 positions up to 60)
//	> guessRule(30, func(a, b int) bool { return a%2 == 1 || a == 28 && b == 5 })
//	no rule: the closest, “a is odd”, fails at 1 of 900 positions, first at (28, 5)
//
//help:group formulas
//prelude:overloads GuessRule GuessRuleOne GuessRuleThree
func GuessRule(n int, p func(a, b int) bool) Rule {
	return findRule(2, n, p == nil, func(x ...int) bool { return p(x[0], x[1]) })
}

// GuessRuleOne is GuessRule for one pile.
func GuessRuleOne(n int, p func(a int) bool) Rule {
	return findRule(1, n, p == nil, func(x ...int) bool { return p(x[0]) })
}

// GuessRuleThree is GuessRule for three piles.
func GuessRuleThree(n int, p func(a, b, c int) bool) Rule {
	return findRule(3, n, p == nil, func(x ...int) bool { return p(x[0], x[1], x[2]) })
}

func findRule(piles, n int, isNil bool, p func(...int) bool) Rule {
	if isNil {
		p = nil
	}
	r, err := guess.FindRule(task.Context(), piles, n, p)
	checkNamed("guessRule", err)
	return Rule{r.Found, r}
}

// A Rule is the result of guessRule.
//
//help:group formulas
type Rule struct {
	Found bool // whether a condition agrees with the whole table, and is too short to do so by chance

	rule guess.Rule
}

// At is the rule at piles of any size from 1 up, in exact arithmetic.
//
// It fails if no rule was found.
//
//	> wins := guessRule(40, func(a, b int) bool { return euclidGame.Win(a, b) })
//	> wins.At(102334155, 165580141)
//	true
func (r Rule) At(piles ...Int) bool {
	holds, err := r.rule.At(task.Context(), bigTerms(piles)...)
	checkNamed("At", err)
	return holds
}

// Count is the number of pairs a, b ≥ 1 with a + b ≤ n that meet the rule, as counts has them.
//
// For a rule on one pile it is the number of a from 1 to n. Residues, lines and
// Beatty pairs take O(log n) steps, for n up to 2^4096. A condition on the gcd takes
// O(n^(2/3)) time, with the limits of coprimeCount; with a residue such as
// a ≡ 1 (mod 3) as well, n may be 1e11. For any other rule it fails, and names the
// part that it cannot count.
//
//	> guessRule(40, func(a, b int) bool { return bezoutGame.Win(a, b) }).Count(1e9)
//	202642367520564145
//	> guessRule(40, func(a, b int) bool { return a&b == 0 }).Count(1e9)
//	error: Count: no fast way is known to count “a & b = 0”; counts tries every pair
func (r Rule) Count(n Int) Int {
	count, err := r.rule.Count(task.Context(), n.Big())
	checkNamed("Count", err)
	return exact.FromBig(count)
}

// String gives the rule and how it was tested, or how close the best condition came and where it fails.
func (r Rule) String() string { return r.rule.String() }

// Render gives the rule as text and as LaTeX.
func (r Rule) Render() display.Data { return typeset(r.rule, r.Found) }
