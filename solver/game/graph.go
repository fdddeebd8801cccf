package game

import (
	"context"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A Graph is an impartial game whose positions are of type P, with what is known
// of them. Its methods mean what those of a [Game] do.
type Graph[P any] struct{ game search.Game }

// NewGraph returns the game whose rule calls to with each position that a move
// from p may leave. The rule is bound as that of [New] is.
//
// P is any comparable type, or one that has slices at any depth, which are
// compared by their elements. Positions are copied as they pass in and out, so
// the rule may change p, and pass it to to again and again. Pointers are
// compared by address, and what they point to is not copied. A map or a func in
// a position is an error.
func NewGraph[P any](rule func(p P, to func(P))) *Graph[P] {
	return &Graph[P]{search.NewGame(search.NewTable((*P)(nil), func(m *search.Moves) {
		var p P
		m.From(&p)
		rule(p, func(next P) { m.Add(&next) })
	}))}
}

// Misere returns the game with the same moves in which whoever cannot move wins.
func (g *Graph[P]) Misere() *Graph[P] { return &Graph[P]{g.game.Misere()} }

// String names the game.
func (g *Graph[P]) String() string { return g.game.String() }

// Win reports whether the player to move wins.
func (g *Graph[P]) Win(ctx context.Context, p P) (bool, error) { return g.game.Win(ctx, &p) }

// Grundy returns the Sprague–Grundy value.
func (g *Graph[P]) Grundy(ctx context.Context, p P) (int, error) { return g.game.Grundy(ctx, &p) }

// Outcome is the one question that allows cycles.
func (g *Graph[P]) Outcome(ctx context.Context, p P) (Outcome, error) {
	return outcomeOf(g.game.Outcome(ctx, &p))
}

// Moves returns the positions one move away, each once, in the rule's order.
func (g *Graph[P]) Moves(ctx context.Context, p P) (moves []P, err error) {
	err = g.game.Moves(ctx, &p, &moves)
	return moves, err
}

// Best returns those of [Graph.Moves] that leave the opponent a lost position.
func (g *Graph[P]) Best(ctx context.Context, p P) (moves []P, err error) {
	err = g.game.Best(ctx, &p, &moves)
	return moves, err
}
