package prelude

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/arith"
)

// Count is a counting function F, known through Q(n) = Σ F(⌊n/g⌋).
//
// coprimeCount makes one from Q, and guessCount from the first values of F.
//
//help:group counting
type Count struct {
	// Found is false if guessCount found no formula.
	Found bool

	// F is the sum of these two, of which guessCount may leave either nil.
	count *arith.Count
	plain arith.Sequence

	skip []uint64
	note string // what Q is and how that is known, or why there is none
}

// newCount returns the Count for q. The note may be empty.
func newCount(q arith.Sequence, skip []uint64, note string) *Count {
	count, err := arith.CoprimeCount(q, skip...)
	checkNamed("coprimeCount", err)
	return &Count{Found: true, count: count, skip: slices.Compact(slices.Sorted(slices.Values(skip))), note: note}
}

// noCount returns a Count that was not found, for the reason in the note.
func noCount(note string) *Count { return &Count{note: note} }

// CoprimeCount turns a count of all tuples into the count of the coprime ones.
//
// It returns the F with Q(n) = Σ F(⌊n/g⌋), summed over the g that no prime in
// skip divides. If Q(n) counts the tuples of size up to n, and scaling a tuple by
// g scales its size, then F counts those with gcd 1. Skip a prime that cannot
// divide the gcd, or that is allowed to.
//
// Q is a func(Int) Int or a Formula, so it cannot overflow. It is never asked
// for Q(0). Nothing is computed until At or Sum is called.
//
//	> pairs := coprimeCount(func(n Int) Int { return n * n })
//	> pairs.At(1e6)
//	607927104783
//	> 1 + 2*coprimeCount(func(n Int) Int { return n * n / 8 }, 2).At(100)
//	2043
//
//help:group counting
func CoprimeCount(Q any, skip ...int) *Count {
	primes := make([]uint64, len(skip))
	for i, p := range skip {
		if p < 0 {
			task.Failf("coprimeCount: only primes can be skipped, got %d", p)
		}
		primes[i] = uint64(p)
	}
	note := ""
	if formula, ok := Q.(Formula); ok {
		note = "Q(n) = " + formula.String()
	}
	return newCount(toSequence("coprimeCount", "Q", Q), primes, note)
}

// At is F(n).
//
// It calls Q fewer than 2√n times, and the rest of its time grows as n^(2/3). Its
// memory grows as n^(1/3), but is 12·√n bytes if a prime above 13 is skipped. n
// may be from 0 to 1e16. If Q is a Formula of degree 4 or less with small
// coefficients, and no prime above 13 is skipped, n may be up to 1e18, and it is
// as fast as totientSum, or from degree 3 on about a third as fast.
//
//	> coprimeCount(func(n Int) Int { return n * (n + 1) / 2 }).At(1e9)
//	303963551173008414
func (c *Count) At(n Int) Int {
	count := c.found("At")
	if count == nil {
		return c.plainAt(sizeArgument("At", n, arith.MaxN))
	}
	size := sizeArgument("At", n, count.MaxN())
	if holdsTable := len(c.skip) > 0 && slices.Max(c.skip) > 13; holdsTable {
		task.Reserve(int64(math.Sqrt(float64(size))), 12)
	}
	value, err := count.At(task.Context(), size)
	checkNamed("At", err)
	return exact.Add(exact.FromBig(value), c.plainAt(size))
}

// AtPower is F(n) where scaling a tuple by g scales its size by g^power.
//
// That is Σ μ(g)·Q(⌊n/g^power⌋). For power 2, n may be from 0 to 1e19; it calls Q
// about 2·n^(1/3) times, and the rest of its time grows as √n. A size such as
// a² + b² scales so (Project Euler 540). The example counts squarefree numbers.
//
//	> coprimeCount(func(n Int) Int { return n }).AtPower(1e12, 2)
//	607927102274
func (c *Count) AtPower(n Int, power int) Int {
	count := c.found("AtPower")
	if power == 1 {
		return c.At(n)
	} else if c.plain != nil {
		task.Failf("AtPower: this Count was guessed for sizes that scale by g; make one with coprimeCount")
	}
	return result("AtPower")(count.AtPower(task.Context(), sizeArgument("AtPower", n, arith.MaxMobiusN), power))
}

// Sum is Σ (W(g) − W(g−1))·F(⌊n/g⌋) over g from 1 to n.
//
// That is the sum of a weight w(gcd) over all tuples, where W is the running sum
// of w. W is a func(Int) Int or a Formula, and W(0) is taken to be 0.
//
// It calls Q and W about 2√n times each and needs about 60·√n bytes, more if
// their values pass 2^57. The rest of its time grows as n^(2/3). n may be from 0
// to 1e14. The example is the sum of gcd(i, j) over i ≤ j ≤ 10.
//
//	> triangle := func(n Int) Int { return n * (n + 1) / 2 }
//	> coprimeCount(triangle).Sum(10, triangle)
//	122
func (c *Count) Sum(n Int, W any) Int {
	size := sizeArgument("Sum", n, arith.MaxSumN)
	count, w := c.found("Sum"), toSequence("Sum", "W", W)
	if count == nil {
		return c.plainSum(size, w)
	}
	task.Reserve(int64(math.Sqrt(float64(size))), 60)
	value, err := count.Sum(task.Context(), size, w)
	checkNamed("Sum", err)
	return exact.Add(exact.FromBig(value), c.plainSum(size, w))
}

func (c *Count) found(method string) *arith.Count {
	switch {
	case c == nil || c.count == nil && c.note == "":
		task.Failf("%s: this Count is empty; make one with coprimeCount or guessCount", method)
	case c.count == nil && c.plain == nil:
		task.Failf("%s: %s", method, c.note)
	}
	return c.count
}

// String says what is counted, and how that is known.
//
//	> coprimeCount(func(n Int) Int { return n * n / 8 }, 2)
//	F with Q(n) = Σ F(⌊n/g⌋) over odd g
func (c *Count) String() string {
	switch {
	case c == nil || c.count == nil && c.note == "":
		return "an empty Count"
	case c.count == nil:
		return c.note
	}
	return strings.TrimSuffix("F with Q(n) = Σ F(⌊n/g⌋) over "+describeSkip(c.skip)+"\n"+c.note, "\n")
}

func describeSkip(skip []uint64) string {
	switch {
	case len(skip) == 0:
		return "all g"
	case len(skip) == 1 && skip[0] == 2:
		return "odd g"
	}
	primes := make([]string, len(skip))
	for i, p := range skip {
		primes[i] = strconv.FormatUint(p, 10)
	}
	return "g coprime to " + strings.Join(primes, "·")
}

// toSequence converts the given parameter of the named built-in.
func toSequence(name, parameter string, value any) arith.Sequence {
	if v, plain := reflect.ValueOf(value), reflect.TypeFor[func(Int) Int](); v.Kind() == reflect.Func && v.CanConvert(plain) {
		value = v.Convert(plain).Interface() // it may have a named type
	}
	switch f := value.(type) {
	case Formula:
		return f.sequence(name)
	case func(Int) Int:
		if f == nil {
			task.Failf("%s: %s is a nil function", name, parameter)
		}
		return arith.Func(func(z *big.Int, n uint64) { setBig(z, f(exact.FromUint64(n))) })
	case func(int) int, func(int64) int64, func(uint64) uint64:
		task.Failf("%s: %s must be a func(Int) Int or a Formula; a %T could overflow unnoticed", name, parameter, value)
	}
	task.Failf("%s: %s must be a func(Int) Int or a Formula, got %s", name, parameter, typeName(value))
	return nil
}

// typeName is the type of value as a cell would write it.
func typeName(value any) string {
	return strings.NewReplacer("exact.Int", "Int", "prelude.", "", "<nil>", "nil").Replace(fmt.Sprintf("%T", value))
}
