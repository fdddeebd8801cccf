package partizan

import (
	"context"
	"math/rand/v2"
	"slices"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var background = context.Background()

func parse(text string) Value { return must(Parse(background, text)) }

func sum(values ...Value) (total Value) {
	for _, v := range values {
		total = must(total.Add(background, v))
	}
	return total
}

func lessEq(v, w Value) bool { return must(v.LessEq(background, w)) }

// A tree is a game as it is played, with nothing simplified.
type tree struct{ moves [2][]*tree }

var trees = New(func(t *tree, l, r func(...*tree)) {
	for s, to := range []func(...*tree){l, r} {
		for _, next := range t.moves[s] {
			to(next)
		}
	}
})

func (t *tree) value() Value { return must(trees.Value(background, t)) }

// randomTrees builds each tree from earlier ones. If allSmall, both players can move or neither.
func randomTrees(random *rand.Rand, count int, allSmall bool) []*tree {
	all := []*tree{{}}
	for len(all) < count {
		t := new(tree)
		for s := range t.moves {
			moves := random.IntN(4)
			if allSmall {
				moves = max(moves, 1)
			}
			for range moves {
				t.moves[s] = append(t.moves[s], all[random.IntN(len(all))])
			}
		}
		all = append(all, t)
	}
	return all
}

// A referee plays the difference of two trees, by the rules alone.
type referee map[difference]bool

type difference struct {
	plus, minus *tree
	mover       side
}

func (known referee) moverWins(d difference) bool {
	wins, ok := known[d]
	if !ok {
		next := d.mover.other()
		wins = slices.ContainsFunc(d.plus.moves[d.mover], func(t *tree) bool { return !known.moverWins(difference{t, d.minus, next}) }) ||
			slices.ContainsFunc(d.minus.moves[next], func(t *tree) bool { return !known.moverWins(difference{d.plus, t, next}) })
		known[d] = wins
	}
	return wins
}

func (known referee) outcome(plus, minus *tree) Outcome {
	return map[[2]bool]Outcome{{true, false}: LeftWins, {false, true}: RightWins, {true, true}: FirstWins, {}: SecondWins}[[2]bool{
		known.moverWins(difference{plus, minus, left}), known.moverWins(difference{plus, minus, right}),
	}]
}

// treeOf writes out a canonical form.
func treeOf(v Value, known map[Value]*tree) *tree {
	if known[v] == nil {
		t := new(tree)
		lefts, rights, _ := v.Options(background)
		for s, options := range [][]Value{lefts, rights} {
			for _, option := range options {
				t.moves[s] = append(t.moves[s], treeOf(option, known))
			}
		}
		known[v] = t
	}
	return known[v]
}

// treeSum is the game of a move in either tree.
func treeSum(a, b *tree, known map[[2]*tree]*tree) *tree {
	key := [2]*tree{a, b}
	if known[key] == nil {
		t := new(tree)
		for s := range t.moves {
			for _, next := range a.moves[s] {
				t.moves[s] = append(t.moves[s], treeSum(next, b, known))
			}
			for _, next := range b.moves[s] {
				t.moves[s] = append(t.moves[s], treeSum(a, next, known))
			}
		}
		known[key] = t
	}
	return known[key]
}
