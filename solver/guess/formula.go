package guess

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// A Formula is the result of a guess.
type Formula struct {
	// Found is whether a formula fits with enough terms to spare.
	Found bool
	// Spare is the number of terms that it predicted, beyond those that determine it.
	Spare int
	// More is, if none was found, how many more terms would help.
	More int

	terms   int
	fitting int        // how many terms the rule gives, if it fails where they may have overflowed
	initial []*big.Int // the exceptions before the rule holds
	rule    rule       // without Found, a candidate that lacks evidence, or nil
}

// A rule is a quasi-polynomial or a recurrence.
type rule interface {
	at(ctx context.Context, n *big.Int) (*big.Int, error)
	explains(ctx context.Context, terms []*big.Int, start int) (bool, error)
	// kind describes it without giving it away.
	kind() string
	write(n notation) string
}

// maxBits is the size of the largest value of a formula.
const maxBits = 1 << 24

var errTooLarge = errors.New("the value would pass the limit of 2^24 bits")

// At returns the term at index n, of up to 2^24 bits. A quasi-polynomial costs a
// multiplication for each degree, and a recurrence O(order² · log n) of them.
func (f Formula) At(ctx context.Context, n *big.Int) (*big.Int, error) {
	switch {
	case !f.Found:
		return nil, errors.New(f.String())
	case n == nil || n.Sign() < 0:
		return nil, errors.New("n must not be negative")
	case n.Cmp(big.NewInt(int64(len(f.initial)))) < 0:
		return new(big.Int).Set(f.initial[n.Int64()]), nil
	}
	return f.rule.at(ctx, n)
}

// String gives the formula and its evidence, or says what would help to find one.
func (f Formula) String() string {
	if !f.Found {
		return "no formula: " + f.advice()
	}
	return f.write(plain) + "  (" + f.evidence() + ")"
}

// LaTeX is String for typesetting, without the signs that open and close mathematics.
func (f Formula) LaTeX() string {
	if !f.Found {
		return latex.words(f.String())
	}
	return f.write(latex) + `\qquad` + latex.words("("+f.evidence()+")")
}

func (f Formula) evidence() string { return fmt.Sprintf("guessed, with %d terms to spare", f.Spare) }

func (f Formula) advice() string {
	if f.fitting > 0 {
		return fmt.Sprintf("%s fits the first %d terms, but the next may have overflowed or been rounded; try terms[:%[2]d]", f.rule.kind(), f.fitting)
	}
	if f.rule != nil {
		return fmt.Sprintf("%s fits, but with only %s to spare; try %d more", f.rule.kind(), termCount(f.Spare), f.More)
	}
	return fmt.Sprintf("no quasi-polynomial or linear recurrence fits %s; %d more might show a longer one", termCount(f.terms), f.More)
}

func termCount(n int) string {
	if n == 1 {
		return "1 term"
	}
	return fmt.Sprint(n, " terms")
}

func (f Formula) write(n notation) string {
	text := f.rule.write(n)
	if len(f.initial) == 0 {
		return text
	}
	gap := " "
	if strings.Contains(text, "\n") {
		gap = "\n"
	}
	return text + n.words(gap+"for ") + fmt.Sprintf("n %s %d", n.atLeast, len(f.initial)) + n.words(", after ") + n.list(f.initial)
}
