package game

// A Rule lists the moves from a position on one, two or three piles, by
// calling to with each position that the player may leave.
type Rule interface {
	func(a int, to func(a int)) | func(a, b int, to func(a, b int)) | func(a, b, c int, to func(a, b, c int))
}

// New returns the game with the given moves.
//
// The rule is asked once for each position that a search reaches, and must
// always give the same moves. They may make a pile larger, but not negative,
// and play must end: a search fails on a cycle, and names it. The rule may call
// to from several goroutines, but a call after the rule has returned panics.
func New[R Rule](rule R) *Game {
	switch rule := any(rule).(type) {
	case func(int, func(int)):
		return newPileGame(func(p [1]int, l *moveList[[1]int]) {
			rule(p[0], func(a int) { addMove(l, p, [1]int{a}, a) })
		})
	case func(int, int, func(int, int)):
		return newPileGame(func(p [2]int, l *moveList[[2]int]) {
			rule(p[0], p[1], func(a, b int) { addMove(l, p, [2]int{a, b}, a|b) })
		})
	}
	three := any(rule).(func(int, int, int, func(int, int, int)))
	return newPileGame(func(p [3]int, l *moveList[[3]int]) {
		three(p[0], p[1], p[2], func(a, b, c int) { addMove(l, p, [3]int{a, b, c}, a|b|c) })
	})
}

// addMove takes the bitwise or of the piles, which is negative if any of them is.
func addMove[P piles](l *moveList[P], from, to P, signs int) {
	if signs < 0 {
		l.refuse(toSlice(from), toSlice(to))
	}
	l.add(to)
}

func newPileGame[P piles](rule func(P, *moveList[P])) *Game {
	var p P
	return newGame(Game{name: "a game on " + plural(len(p), "pile"), piles: len(p)}, func(misere bool) engine {
		return &pileGame[P]{rule: rule, misere: misere}
	})
}

// A pileGame is the engine, and the graph, of a game given by its Rule.
type pileGame[P piles] struct {
	store[P]
	rule   func(P, *moveList[P])
	misere bool
}

func (g *pileGame[P]) grundy(r *run, pos []int) (int, error) {
	return search[P](r, g, fromSlice[P](pos))
}

func (g *pileGame[P]) moves(r *run, pos []int, yield func([]int) error) error {
	list, err := g.Needs(r, fromSlice[P](pos), nil)
	for i := 0; err == nil && i < len(list); i++ {
		err = yield(toSlice(list[i]))
	}
	return err
}

func (g *pileGame[P]) Needs(r *run, p P, list []P) ([]P, error) {
	l := &moveList[P]{run: r, items: list}
	return l.fill(func() string { return g.Describe(p) }, func() { g.rule(p, l) })
}

func (g *pileGame[P]) Settle(p P, needed, unknown []P) []P {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen.reset(len(needed))
	before := len(unknown)
	for _, q := range needed {
		if value, known := g.get(q); known {
			g.seen.add(value)
		} else {
			unknown = append(unknown, q)
		}
	}
	if len(unknown) == before {
		g.set(p, g.seen.mex(g.misere))
	}
	return unknown
}
