package sequence

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A regular rule is a k-regular sequence (Allouche and Shallit, "The ring of
// k-regular sequences", 1992): its subsequences a(kᵉn + r) span a space of finite
// dimension. They form a tree, whose inner nodes are a basis, and whose leaves are
// combinations of 1, n and earlier inner nodes.
type regular struct {
	base   int
	from   int // the relations hold for n ≥ from ≥ 1
	nodes  []subsequence
	sample sample
}

// A subsequence is n ↦ a(step·n + offset).
type subsequence struct {
	step, offset int
	children     []int // of an inner node, one for each digit
	// A leaf is (weights[0] + weights[1]·n + Σ weights[2+i]·(inner node i))/denominator.
	weights     []*big.Int
	denominator *big.Int
}

const (
	maxBase      = 10
	maxRank      = 12
	maxEquations = 128
	// maxIndexBits bounds the depth of the recursion.
	maxIndexBits = 1 << 14
)

func (s sample) regular(ctx context.Context) (found []Formula) {
	if s.first < 0 {
		return nil
	}
	for base := 2; base <= maxBase && len(found) == 0; base++ {
		for from := max(s.first, 1); from <= max(s.first, 1)+1; from++ {
			r := &regular{base: base, from: from, sample: s, nodes: []subsequence{{step: 1}}}
			if spare, ok := r.grow(ctx); ok {
				if needed := (enoughBits + r.bits()) / 2; s.evidence(spare) > needed/2 {
					found = append(found, s.candidate(r, 0, spare, s.lacks(spare, needed)))
				}
				break
			}
		}
	}
	return found
}

// length is the number of node's known terms from n = from on.
func (r *regular) length(node subsequence) int {
	return (r.sample.first+len(r.sample.terms)-1-node.offset)/node.step + 1 - r.from
}

func (r *regular) term(node subsequence, n int) *big.Int {
	return r.sample.terms[node.step*n+node.offset-r.sample.first]
}

// grow builds the tree breadth first, and returns the number of terms that it
// predicts. It fails when a node has too few terms to test a relation.
func (r *regular) grow(ctx context.Context) (spare int, ok bool) {
	var inner []subsequence
	for i := 0; i < len(r.nodes); i++ {
		node := &r.nodes[i]
		if len(inner) > maxRank/(r.base/2) || r.length(*node) < len(inner)+2+minSpare || ctx.Err() != nil {
			return 0, false
		}
		var rank int
		node.weights, node.denominator = field.Lift(func(f field.Field) (weights []uint64) {
			weights, rank = r.express(f, *node, inner)
			return weights
		})
		if node.weights == nil {
			inner = append(inner, *node)
		} else if spare += r.length(*node) - rank; rank < len(inner)+2 || !r.holds(*node, inner) {
			// If the basis is dependent on these few terms, they cannot tell which relation holds.
			return 0, false
		}
		if i == len(r.nodes)-1 {
			r.addLevel(node.step)
		}
	}
	// Relations that use no earlier terms make a quasi-polynomial, which must meet its own standard.
	return spare, slices.ContainsFunc(r.nodes, func(node subsequence) bool {
		return len(node.weights) > 2 && !isZero(polynomial(node.weights[2:]).top())
	})
}

// addLevel adds the children of the inner nodes with the given step, by rising offset.
func (r *regular) addLevel(step int) {
	for digit := range r.base {
		for i, parent := range r.nodes {
			if parent.step == step && parent.weights == nil {
				r.nodes[i].children = append(r.nodes[i].children, len(r.nodes))
				r.nodes = append(r.nodes, subsequence{step: step * r.base, offset: parent.offset + digit*step})
			}
		}
	}
}

// express returns node's weights on its first terms, or nil, and the rank of the basis there.
func (r *regular) express(f field.Field, node subsequence, inner []subsequence) (weights []uint64, rank int) {
	rows := min(r.length(node), maxEquations)
	span := field.Span{Field: f}
	add := func(at func(n int) *big.Int) []uint64 {
		column := make([]*big.Int, rows)
		for i := range column {
			column[i] = at(r.from + i)
		}
		return span.Add(f.Reduce(column))
	}
	add(func(int) *big.Int { return integer(1) })
	add(integer)
	for _, b := range inner {
		add(func(n int) *big.Int { return r.term(b, n) })
	}
	rank = span.Rank()
	if weights = add(func(n int) *big.Int { return new(big.Int).Neg(r.term(node, n)) }); weights != nil {
		weights = weights[:len(weights)-1]
	}
	return weights, rank
}

// holds checks a leaf's relation exactly, on all its terms.
func (r *regular) holds(leaf subsequence, inner []subsequence) bool {
	product := new(big.Int)
	for n := r.from; n < r.from+r.length(leaf); n++ {
		sum := polynomial(leaf.weights[:2]).at(integer(n))
		for i, weight := range leaf.weights[2:] {
			sum.Add(sum, product.Mul(weight, r.term(inner[i], n)))
		}
		if sum.Cmp(product.Mul(leaf.denominator, r.term(leaf, n))) != 0 {
			return false
		}
	}
	return true
}

// inner returns the indexes of the basis.
func (r *regular) inner() (indexes []int) {
	for i, node := range r.nodes {
		if node.weights == nil {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (r *regular) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	before, err := r.sum(ctx, new(big.Int).Sub(n, integer(1)))
	if err != nil {
		return nil, err
	}
	after, err := r.sum(ctx, n)
	if err != nil {
		return nil, err
	}
	return after.Sub(after, before), nil
}

// sum adds up subsequences by the same relations that their terms obey. Each digit
// of n brings two new bounds, so there are O(nodes·log n) sums in all.
func (r *regular) sum(ctx context.Context, n *big.Int) (*big.Int, error) {
	if n.BitLen() > maxIndexBits {
		return nil, fmt.Errorf("n must be below 2^%d for %s", maxIndexBits, r.kind())
	}
	end, s := new(big.Int).Add(n, integer(1)), regularSums{regular: r, basis: r.inner(), known: map[string]*big.Int{}}
	sum := new(big.Int).Set(s.below(ctx, 0, end))
	for k := r.sample.first; k < r.from && integer(k).Cmp(end) < 0; k++ {
		sum.Add(sum, r.term(r.nodes[0], k))
	}
	if s.fraction && ctx.Err() == nil {
		return nil, errors.New("the relations give a fraction there, so the guess was wrong")
	}
	return sum, ctx.Err()
}

type regularSums struct {
	*regular
	basis    []int
	known    map[string]*big.Int
	fraction bool
}

// below is the sum of node i over from ≤ n < end.
func (s *regularSums) below(ctx context.Context, i int, end *big.Int) *big.Int {
	key, node := string(append(end.Bytes(), byte(i))), s.nodes[i]
	count := new(big.Int).Sub(end, integer(s.from))
	if count.Sign() <= 0 || ctx.Err() != nil {
		return new(big.Int)
	} else if sum, ok := s.known[key]; ok {
		return sum
	}
	sum := new(big.Int)
	if node.weights == nil {
		for n := s.from; n < s.base*s.from && integer(n).Cmp(end) < 0; n++ {
			sum.Add(sum, s.term(node, n))
		}
		for digit := range s.base {
			bound := new(big.Int).Add(end, integer(s.base-1-digit))
			sum.Add(sum, s.below(ctx, node.children[digit], bound.Quo(bound, integer(s.base))))
		}
	} else {
		indexes := new(big.Int).Add(end, integer(s.from-1))
		indexes.Rsh(indexes.Mul(indexes, count), 1)
		sum.Add(count.Mul(count, node.weights[0]), indexes.Mul(indexes, node.weights[1]))
		for k, weight := range node.weights[2:] {
			sum.Add(sum, new(big.Int).Mul(weight, s.below(ctx, s.basis[k], end)))
		}
		_, rest := sum.QuoRem(sum, node.denominator, new(big.Int))
		s.fraction = s.fraction || !isZero(rest)
	}
	s.known[key] = sum
	return sum
}

func (r *regular) bits() (bits float64) {
	var last polynomial
	for _, node := range r.nodes {
		// A relation such as a(10n+7) = a(n) + 7 is told by how it differs from the last.
		if len(last) == len(node.weights) && last != nil && last[1:].equal(node.weights[1:]) {
			bits += bitsOf(new(big.Int).Sub(node.weights[0], last[0]))
		} else if node.weights != nil {
			bits += bitsOf(node.weights...) + bitsOf(node.denominator) - 2 + float64(len(node.weights))
		}
		bits, last = bits+1, node.weights
	}
	return bits
}

func (r *regular) kind() string { return fmt.Sprintf("a %d-regular sequence", r.base) }

func (r *regular) write(n notation.Notation, name string) string {
	call := func(node subsequence) string {
		return name + "(" + strings.ReplaceAll(n.Sum(notation.Times(node.step, "n"), notation.Times(node.offset, "")), " ", "") + ")"
	}
	var relations []string
	basis := r.inner()
	for _, node := range r.nodes {
		if node.weights != nil {
			var terms []notation.Term
			for i, weight := range node.weights[2:] {
				terms = append(terms, notation.Term{Coefficient: weight, Factor: call(r.nodes[basis[i]])})
			}
			terms = append(terms, polynomial(node.weights[:2]).terms(n, "n")...)
			relations = append(relations, call(node)+" = "+n.Over(terms, node.denominator))
		}
	}
	// The relations give every term from the deepest leaves' first on.
	count := slices.MaxFunc(r.nodes, func(a, b subsequence) int { return a.step - b.step }).step*r.from - r.sample.first
	return strings.Join(relations, n.Either(", ", `,\ `)) + n.Words(" for ") + n.Math("n ≥ %d", r.from) +
		writeFirst(n, name, r.sample.first, r.sample.terms[:count])
}
