package game

import "slices"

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
	rules := &heapGame{rule: rule}
	return newGame(Game{name: "a heap game", piles: 1, heaps: true}, func(misere bool) engine {
		if misere {
			return &misereSum{rules: rules}
		}
		return heapSum{rules}
	})
}

// A heapGame is the graph of single heaps under a user's rule. What a heap
// needs is the parts of each move, with endOfMove after them.
type heapGame struct {
	store[[1]int]
	rule func(n int, to func(parts ...int))
}

var endOfMove = [1]int{-1}

func (g *heapGame) heapValue(r *run, n int) (int, error) { return search[[1]int](r, g, [1]int{n}) }

func (g *heapGame) options(r *run, n int, yield func([]int) error) error {
	list, err := g.Needs(r, [1]int{n}, nil)
	var parts []int
	for i := 0; err == nil && i < len(list); i++ {
		if list[i] == endOfMove {
			err, parts = yield(parts), parts[:0]
		} else {
			parts = append(parts, list[i][0])
		}
	}
	return err
}

func (g *heapGame) Needs(r *run, heap [1]int, list [][1]int) ([][1]int, error) {
	l := &moveList[[1]int]{run: r, items: list}
	return l.fill(func() string { return g.Describe(heap) }, func() {
		g.rule(heap[0], func(parts ...int) {
			move := make([][1]int, 0, 4)
			for _, n := range parts {
				if n < 0 {
					l.refuse(toSlice(heap), slices.Clone(parts))
				}
				move = append(move, [1]int{n})
			}
			l.add(append(move, endOfMove)...)
		})
	})
}

func (g *heapGame) Settle(heap [1]int, needed, unknown [][1]int) [][1]int {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen.reset(len(needed))
	before, sum := len(unknown), 0
	for _, part := range needed {
		if part == endOfMove {
			g.seen.add(sum)
			sum = 0
		} else if value, known := g.get(part); known {
			sum ^= value
		} else {
			unknown = append(unknown, part)
		}
	}
	if len(unknown) == before {
		g.set(heap, g.seen.mex(false))
	}
	return unknown
}
