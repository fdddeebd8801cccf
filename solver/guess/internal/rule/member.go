package rule

import (
	"context"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/sequence"
)

// A membership says that a quantity, which is not negative, is in a set.
type membership struct {
	of  *quantity
	set set
}

// A set is of integers from 0 up.
type set struct {
	bits     float64
	contains func(ctx context.Context, x *big.Int) (bool, error)
	// describe gives what follows "x is".
	describe func(n notation.Notation) string
}

func (a membership) holds(ctx context.Context, p position) (bool, error) {
	return a.set.contains(ctx, a.of.value(p))
}

func (a membership) write(n notation.Notation, negated bool) string {
	return a.of.write(n) + n.Words(pick([2]string{" is ", " is not "}, negated)) + a.set.describe(n)
}

// namedSets are those that are tried whatever the table.
func namedSets() []set {
	named := func(name string, bits float64, contains func(x *big.Int) bool) set {
		return set{bits, func(_ context.Context, x *big.Int) (bool, error) { return contains(x), nil },
			func(n notation.Notation) string { return n.Words(name) }}
	}
	isPower := func(x *big.Int) bool { return x.Sign() > 0 && int(x.TrailingZeroBits()) == x.BitLen()-1 }
	affine := func(times int, x *big.Int, plus int) *big.Int {
		y := new(big.Int).Mul(x, integer(times))
		return y.Add(y, integer(plus))
	}
	return []set{
		named("a power of 2", 4, isPower),
		named("1 less than a power of 2", 6, func(x *big.Int) bool { return isPower(affine(1, x, 1)) }),
		named("a square", 5, isSquare),
		named("prime", 5, func(x *big.Int) bool { return x.ProbablyPrime(0) }),
		named("triangular", 6, func(x *big.Int) bool { return isSquare(affine(8, x, 1)) }),
		named("a Fibonacci number", 6, func(x *big.Int) bool {
			square := new(big.Int).Mul(x, x) // Gessel's test
			return isSquare(affine(5, square, 4)) || isSquare(affine(5, square, -4))
		}),
	}
}

func isSquare(x *big.Int) bool {
	if x.Sign() < 0 {
		return false
	}
	root := new(big.Int).Sqrt(x)
	return root.Mul(root, root).Cmp(x) == 0
}

// guessedSetBits is what a guessed set costs beyond its formula. It keeps a
// periodic set in the form of a congruence, which can be counted.
const guessedSetBits = 12

// guessSets looks for formulas for a set, of which in says whether it has each
// number from first on: for its members, for the others, and for its indicator.
func guessSets(ctx context.Context, in []bool, first int) (sets []set) {
	var members, others, indicator []*big.Int
	for i, is := range in {
		if indicator = append(indicator, new(big.Int)); is {
			members = append(members, integer(first+i))
			indicator[i].SetInt64(1)
		} else {
			others = append(others, integer(first+i))
		}
	}
	for _, terms := range [][]*big.Int{members, others} {
		if s := guessRising(ctx, terms); s != nil {
			sets = append(sets, termsOf(s))
		}
	}
	if f, err := sequence.Find(ctx, indicator, first); err == nil && f.Found && len(sets) == 0 {
		sets = append(sets, set{guessedSetBits + f.Bits(),
			func(ctx context.Context, x *big.Int) (bool, error) {
				if x.Cmp(integer(first)) < 0 {
					return false, nil
				}
				value, err := f.At(ctx, x)
				return err == nil && value.Sign() != 0, err
			},
			func(n notation.Notation) string {
				return n.Words("an ") + "n" + n.Words(" with ") + n.Math("s(n) ≠ 0") + n.Words(", where ") + sequence.Define(f.Write(n, "s"), "s")
			}})
	}
	return sets
}

// termsOf is the set of the terms of a rising sequence.
func termsOf(s *rising) set {
	return set{guessedSetBits + s.bits,
		func(ctx context.Context, x *big.Int) (bool, error) {
			_, found, err := s.find(ctx, x)
			return found, err
		},
		func(n notation.Notation) string {
			return "s(n)" + n.Words(" for some ") + n.Math("n ≥ 1") + n.Words(", where ") + s.define(n, "s")
		}}
}
