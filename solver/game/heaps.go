package game

import (
	"errors"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// heapRules is a heap game as one heap sees it.
type heapRules interface {
	// heapValue is the Grundy value of a single heap.
	heapValue(r *run, n int) (int, error)
	// options yields the heaps that each move leaves, and may reuse the slice.
	options(r *run, n int, yield func(parts []int) error) error
}

// A heapSum is the engine of a heap game in normal play, where values add by xor.
type heapSum struct{ heapRules }

func (s heapSum) grundy(r *run, pos []int) (int, error) {
	sum := 0
	for _, n := range pos {
		value, err := s.heapValue(r, n)
		if err != nil {
			return 0, err
		}
		sum ^= value
	}
	return sum, nil
}

func (s heapSum) moves(r *run, pos []int, yield func([]int) error) error {
	return heapMoves(r, s.heapRules, pos, yield)
}

func heapMoves(r *run, rules heapRules, pos []int, yield func([]int) error) error {
	var move []int
	for i, n := range pos {
		err := rules.options(r, n, func(parts []int) error {
			move = append(append(append(move[:0], pos[:i]...), parts...), pos[i+1:]...)
			return yield(move)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// NewHeap returns the game in which a move replaces one heap of n by any
// number of heaps. The rule calls to with the parts that each move leaves, and
// is bound as that of [New] is.
func NewHeap(rule func(n int, to func(parts ...int))) *Game {
	table := search.NewHeapTable(func(m *search.PileMoves) { rule(m.From[0], m.AddHeaps) })
	rules := heapGame{table, &search.Impartial{Positions: table}}
	return newGame(Game{name: "a heap game", piles: 1, heaps: true}, func(misere bool) engine {
		if misere {
			return newWholeSum(rules, true, nil)
		}
		return ruledSum{heapSum{rules}, newWholeSum(rules, false, nil)}
	})
}

// A ruledSum is a heapSum under a user's rule, which may have cycles.
type ruledSum struct {
	heapSum
	whole *wholeSum
}

// outcome searches whole positions if it must, since values do not add where there are cycles.
func (s ruledSum) outcome(r *run, pos []int) (win, draw bool, err error) {
	value, err := s.grundy(r, pos)
	if errors.Is(err, search.ErrCycle) {
		return s.whole.outcome(r, pos)
	}
	return value != 0, false, err
}

// A heapGame is the single heaps under a user's rule.
type heapGame struct {
	table  *search.PileTable
	solved *search.Impartial
}

func (g heapGame) heapValue(r *run, n int) (int, error) { return g.solved.Grundy(r, g.table.Number(n)) }

func (g heapGame) options(r *run, n int, yield func([]int) error) error {
	list, err := g.table.Options(r, g.table.Number(n), nil, nil)
	var parts []int
	for i := 0; err == nil && i < len(list); i++ {
		if list[i] < 0 {
			err, parts = yield(parts), parts[:0]
		} else {
			parts = append(parts, g.table.Position(list[i])...)
		}
	}
	return err
}
