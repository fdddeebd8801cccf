package game

import (
	"context"
	"fmt"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A Game is the rules of an impartial game, with what is known of its positions.
//
// A position is one number for each pile. In a heap game it is any number of
// heaps, of which a move changes one.
type Game struct {
	name   string
	piles  int // 1 for a heap game
	heaps  bool
	misere bool
	engine engine
	twin   *Game // the same moves under the other convention
}

// An engine answers for positions that have been checked.
type engine interface {
	grundy(r *run, pos []int) (int, error)
	// moves may yield a move twice, and may reuse the slice.
	moves(r *run, pos []int, yield func([]int) error) error
}

// An engine may also know shortcuts.
type (
	// A winFinder tells the outcome more cheaply than the Grundy value.
	winFinder interface {
		win(r *run, pos []int) (bool, error)
	}
	// An outcomeFinder allows cycles.
	outcomeFinder interface {
		outcome(r *run, pos []int) (win, draw bool, err error)
	}
	// A losingFinder lists the losing positions up to n, in order.
	losingFinder interface {
		losing(r *run, n int, list *positionList) error
	}
	// A shortlister yields a few moves that include every winning one.
	shortlister interface {
		shortlist(r *run, pos []int, yield func([]int) error) error
	}
	// A preparer solves all positions up to n faster at once than one by one.
	preparer interface {
		prepare(r *run, n int) error
	}
)

// newGame makes both conventions of g, whose tables stay empty until used.
func newGame(g Game, engineFor func(misere bool) engine) *Game {
	normal, misere := g, g
	normal.engine, normal.twin = engineFor(false), &misere
	misere.engine, misere.twin, misere.misere = engineFor(true), &normal, true
	return &normal
}

// String names the game.
func (g *Game) String() string {
	if g.misere {
		return g.name + ", misère play"
	}
	return g.name
}

// Piles is the number of piles in a position, and 1 for a heap game.
func (g *Game) Piles() int { return g.piles }

// Misere returns the game with the same moves in which whoever cannot move
// wins. Its own Misere is g.
//
// Its Grundy value is 1 where there is no move and the usual mex elsewhere, so
// 0 still marks a loss. Such values do not add, so a sum of heaps is searched
// as one position, which is feasible only for a few dozen stones if heaps split.
func (g *Game) Misere() *Game { return g.twin }

// Win reports whether the player to move wins. A search for it looks no further
// at a position once a move wins, so it often costs far less than Grundy.
func (g *Game) Win(ctx context.Context, pos ...int) (bool, error) {
	if err := g.check(pos); err != nil {
		return false, err
	}
	r := search.NewRun(ctx, "Win")
	defer r.Finish()
	return g.win(r, pos)
}

func (g *Game) win(r *run, pos []int) (bool, error) {
	if e, ok := g.engine.(winFinder); ok {
		return e.win(r, pos)
	}
	value, err := g.engine.grundy(r, pos)
	return value != 0, err
}

// An Outcome is what best play brings the player to move.
type Outcome string

// In a Draw, neither player can force a win, so play goes on for ever.
const (
	Win  Outcome = "win"
	Loss Outcome = "loss"
	Draw Outcome = "draw"
)

// String gives "win", "loss" or "draw".
func (o Outcome) String() string { return string(o) }

func outcomeOf(win, draw bool, err error) (Outcome, error) {
	switch {
	case err != nil:
		return "", err
	case draw:
		return Draw, nil
	case win:
		return Win, nil
	}
	return Loss, nil
}

// Outcome is the one question that allows cycles. If it meets one, it solves all
// the positions that pos leads to by retrograde analysis, in time and memory
// that are linear in their number of moves.
func (g *Game) Outcome(ctx context.Context, pos ...int) (Outcome, error) {
	if err := g.check(pos); err != nil {
		return "", err
	}
	r := search.NewRun(ctx, "Outcome")
	defer r.Finish()
	if e, ok := g.engine.(outcomeFinder); ok {
		return outcomeOf(e.outcome(r, pos))
	}
	win, err := g.win(r, pos)
	return outcomeOf(win, false, err)
}

// Grundy returns the Sprague–Grundy value: the least number that is not the
// value of a position one move away.
func (g *Game) Grundy(ctx context.Context, pos ...int) (int, error) {
	if err := g.check(pos); err != nil {
		return 0, err
	}
	r := search.NewRun(ctx, "Grundy")
	defer r.Finish()
	return g.engine.grundy(r, pos)
}

// Moves returns the positions one move away, sorted and each once. In a heap
// game the parts that a move leaves stand in the place of their heap.
func (g *Game) Moves(ctx context.Context, pos ...int) ([][]int, error) {
	if err := g.check(pos); err != nil {
		return nil, err
	}
	list := positionList{run: search.NewRun(ctx, "Moves"), what: "moves"}
	if err := g.engine.moves(list.run, pos, list.add); err != nil {
		return nil, err
	}
	return sortedSet(list.positions), nil
}

// Best returns those of [Game.Moves] that leave the opponent a lost position.
func (g *Game) Best(ctx context.Context, pos ...int) ([][]int, error) {
	if err := g.check(pos); err != nil {
		return nil, err
	}
	r := search.NewRun(ctx, "Best")
	defer r.Finish()
	if win, err := g.win(r, pos); !win || err != nil {
		return nil, err
	}
	candidates := g.engine.moves
	if e, ok := g.engine.(shortlister); ok {
		candidates = e.shortlist
	}
	list := positionList{run: r, what: "winning moves"}
	if err := candidates(r, pos, g.ifLosing(r, list.add)); err != nil {
		return nil, err
	}
	return sortedSet(list.positions), nil
}

// Losing returns every losing position with no pile above n, sorted, and in
// each order of its piles. For a heap game these are single heaps.
func (g *Game) Losing(ctx context.Context, n int) ([][]int, error) {
	if n < 0 {
		return nil, fmt.Errorf("n must not be negative, got %d", n)
	}
	r := search.NewRun(ctx, "Losing")
	defer r.Finish()
	list := positionList{run: r, what: "losing positions"}
	var err error
	if e, ok := g.engine.(losingFinder); ok {
		err = e.losing(r, n, &list)
	} else {
		err = g.each(r, n, 2, g.ifLosing(r, list.add))
	}
	if err != nil {
		return nil, err
	}
	return list.positions, nil
}

func (g *Game) ifLosing(r *run, yield func([]int) error) func([]int) error {
	return func(pos []int) error {
		win, err := g.win(r, pos)
		if err != nil {
			return err
		} else if win {
			return r.Spend(50)
		}
		return yield(pos)
	}
}

func (g *Game) check(pos []int) error {
	if !g.heaps && len(pos) != g.piles {
		return fmt.Errorf("the game has %s, got %d", plural(g.piles, "pile"), len(pos))
	}
	if slices.ContainsFunc(pos, isNegative) {
		return fmt.Errorf("a pile must not be negative, got %s", describe(pos))
	}
	return nil
}

func isNegative(n int) bool { return n < 0 }

func sortedSet(positions [][]int) [][]int {
	slices.SortFunc(positions, slices.Compare)
	return slices.CompactFunc(positions, slices.Equal)
}

func describe(pos []int) string { return search.DescribePiles(pos) }

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
