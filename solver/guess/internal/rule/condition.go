package rule

import (
	"context"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A literal is an atom or its negation.
type literal struct {
	atom
	negated bool
}

// A clause decides the positions where all its literals hold.
type clause struct {
	literals []literal
	outcome  bool
}

// A condition is a decision list: the first clause that applies decides, and the
// outcome is otherwise if none does. At the exceptions it is the opposite.
type condition struct {
	clauses    []clause
	otherwise  bool
	exceptions []piles // sorted, if the table is symmetric
	bits       float64
}

// decide evaluates the clauses, given the truth of each atom and its place among atoms().
func (c condition) decide(truth func(i int, a atom) bool) bool {
	i := 0
	for _, clause := range c.clauses {
		applies := true
		for _, l := range clause.literals {
			applies = applies && truth(i, l.atom) != l.negated
			i++
		}
		if applies {
			return clause.outcome
		}
	}
	return c.otherwise
}

func (c condition) atoms() (all []atom) {
	for _, clause := range c.clauses {
		for _, l := range clause.literals {
			all = append(all, l.atom)
		}
	}
	return all
}

// usually is the condition at p, but for its exceptions.
func (c condition) usually(ctx context.Context, p position) (value bool, err error) {
	value = c.decide(func(_ int, a atom) (holds bool) {
		if err == nil {
			holds, err = a.holds(ctx, p)
		}
		return holds
	})
	return value && err == nil, err
}

// write gives the clauses with "and" and "or". A clause that decides for true is
// an alternative to the rest, and the negation of one that decides for false is a requirement.
func (c condition) write(n notation.Notation) string {
	text, outer := "", "" // outer is the connective between the parts of text
	for _, clause := range slices.Backward(c.clauses) {
		if text == "" && clause.outcome == c.otherwise {
			continue
		}
		words := [2]string{" or ", " and "}
		connective, inner := pick(words, !clause.outcome), pick(words, clause.outcome)
		var parts []string
		for _, l := range clause.literals {
			parts = append(parts, l.write(n, l.negated == clause.outcome))
		}
		own := strings.Join(parts, n.Words(inner))
		if text == "" {
			if text = own; len(parts) > 1 {
				outer = inner
			}
			continue
		}
		if len(parts) > 1 {
			own = "(" + own + ")"
		}
		if outer != "" && outer != connective {
			text = "(" + text + ")"
		}
		text, outer = own+n.Words(connective)+text, connective
	}
	if text == "" {
		return n.Words(pick([2]string{"never", "always"}, c.otherwise))
	}
	return text
}
