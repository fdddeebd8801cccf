package game

import "github.com/bezout-lab/bezout/solver/internal/search"

// A Rule lists the moves from a position on one, two or three piles, by
// calling to with each position that the player may leave.
type Rule interface {
	func(a int, to func(a int)) | func(a, b int, to func(a, b int)) | func(a, b, c int, to func(a, b, c int))
}

// New returns the game with the given moves.
//
// The rule is asked once for each position that a search reaches, and once more
// if a won position's Grundy value is wanted later. It must always give the same
// moves. They may make a pile larger, but not negative. A search that meets a
// cycle fails, and names it, unless it is for [Game.Outcome]. The rule may call
// to from several goroutines, but a call after the rule has returned panics.
func New[R Rule](rule R) *Game { return fromRule(rule) }

func fromRule(rule any) *Game {
	switch rule := rule.(type) {
	case func(int, func(int)):
		return newPileGame(1, func(m *search.PileMoves) { rule(m.From[0], m.To1()) })
	case func(int, int, func(int, int)):
		return newPileGame(2, func(m *search.PileMoves) { rule(m.From[0], m.From[1], m.To2()) })
	}
	three := rule.(func(int, int, int, func(int, int, int)))
	return newPileGame(3, func(m *search.PileMoves) { three(m.From[0], m.From[1], m.From[2], m.To3()) })
}

func newPileGame(piles int, rule func(*search.PileMoves)) *Game {
	table := search.NewPileTable(piles, rule)
	return newGame(Game{name: "a game on " + plural(piles, "pile"), piles: piles}, func(misere bool) engine {
		return pileGame{table, &search.Impartial{Positions: table, Misere: misere}}
	})
}

// A pileGame is the engine of a game given by its Rule.
type pileGame struct {
	table  *search.PileTable
	solved *search.Impartial
}

func (g pileGame) grundy(r *run, pos []int) (int, error) {
	return g.solved.Grundy(r, g.table.Number(pos...))
}

func (g pileGame) win(r *run, pos []int) (bool, error) {
	return g.solved.Win(r, g.table.Number(pos...))
}

func (g pileGame) outcome(r *run, pos []int) (win, draw bool, err error) {
	return g.solved.Outcome(r, g.table.Number(pos...))
}

func (g pileGame) moves(r *run, pos []int, yield func([]int) error) error {
	list, err := g.table.Options(r, g.table.Number(pos...), nil, nil)
	for i := 0; err == nil && i < len(list); i++ {
		err = yield(g.table.Position(list[i]))
	}
	return err
}
