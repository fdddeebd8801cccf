package game

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A Big asks a game about piles of any size. Those beyond an int need a closed
// form, as [Euclid], [Bezout] and the outcomes of [Wythoff] have, or a proved
// period. Its methods mean what those of a [Game] do.
type Big struct{ game *Game }

// Big returns the game for piles of any size.
func (g *Game) Big() Big { return Big{g} }

// A closedForm is an engine for two piles of any size.
type closedForm interface {
	bigWin(r *run, pos []*big.Int) (bool, error)
	bigGrundy(r *run, pos []*big.Int) (*big.Int, error)
	// bigMoves returns every move, or a few that include every winning one.
	bigMoves(r *run, pos []*big.Int, every bool) ([][]*big.Int, error)
}

// reduce returns the closed form that answers for pos, or else int piles that play as pos does.
func (b Big) reduce(ctx context.Context, pos []*big.Int) (closedForm, []int, error) {
	piles, huge := make([]int, len(pos)), -1
	for i, n := range pos {
		if n.IsInt64() {
			piles[i] = int(n.Int64())
		} else if huge = i; n.Sign() < 0 {
			return nil, nil, fmt.Errorf("a pile must not be negative, got %s", brief(n))
		}
	}
	if err := b.game.check(piles); err != nil || huge < 0 {
		return nil, piles, err
	}
	if form, ok := b.game.engine.(closedForm); ok {
		return form, nil, nil
	}
	rules := b.game.periodic()
	if rules == nil {
		return nil, nil, fmt.Errorf("%s does not fit in int, and the game has no closed form or proved period", brief(pos[huge]))
	}
	r := search.NewRun(ctx, "Period")
	defer r.Finish()
	const far = 1 << 62 // only a proved period reaches it
	if _, err := rules.heapValue(r, far); err != nil {
		return nil, nil, fmt.Errorf("%s needs a proved period: %w", brief(pos[huge]), err)
	}
	length := rules.solved.Load().period.Length
	for i, n := range pos {
		if !n.IsInt64() {
			piles[i] = far - far%length + int(new(big.Int).Mod(n, big.NewInt(int64(length))).Int64())
		}
	}
	return nil, piles, nil
}

// Win reports whether the player to move wins.
func (b Big) Win(ctx context.Context, pos ...*big.Int) (bool, error) {
	form, piles, err := b.reduce(ctx, pos)
	if err != nil {
		return false, err
	} else if form != nil {
		return form.bigWin(search.NewRun(ctx, "Win"), pos)
	}
	return b.game.Win(ctx, piles...)
}

// Outcome is the one question that allows cycles.
func (b Big) Outcome(ctx context.Context, pos ...*big.Int) (Outcome, error) {
	form, piles, err := b.reduce(ctx, pos)
	if err != nil {
		return "", err
	} else if form != nil {
		win, err := form.bigWin(search.NewRun(ctx, "Outcome"), pos)
		return outcomeOf(win, false, err)
	}
	return b.game.Outcome(ctx, piles...)
}

// Grundy returns the Sprague–Grundy value.
func (b Big) Grundy(ctx context.Context, pos ...*big.Int) (*big.Int, error) {
	form, piles, err := b.reduce(ctx, pos)
	if err != nil {
		return nil, err
	} else if form != nil {
		return form.bigGrundy(search.NewRun(ctx, "Grundy"), pos)
	}
	value, err := b.game.Grundy(ctx, piles...)
	return big.NewInt(int64(value)), err
}

// Moves returns the positions one move away, sorted and each once.
func (b Big) Moves(ctx context.Context, pos ...*big.Int) ([][]*big.Int, error) {
	return b.list(ctx, pos, true, b.game.Moves)
}

// Best returns those of [Big.Moves] that leave the opponent a lost position.
func (b Big) Best(ctx context.Context, pos ...*big.Int) ([][]*big.Int, error) {
	return b.list(ctx, pos, false, b.game.Best)
}

func (b Big) list(ctx context.Context, pos []*big.Int, every bool, small func(context.Context, ...int) ([][]int, error)) ([][]*big.Int, error) {
	form, piles, err := b.reduce(ctx, pos)
	if err != nil {
		return nil, err
	}
	r := search.NewRun(ctx, "Moves")
	if form != nil {
		return closedMoves(r, form, pos, every)
	}
	reduced := slices.ContainsFunc(pos, func(n *big.Int) bool { return !n.IsInt64() })
	if reduced && b.game.periodic().splits != nil {
		return nil, r.TooLarge("the moves that split a heap of %d bits", widest(pos))
	}
	moves, err := small(ctx, piles...)
	if err != nil {
		return nil, err
	}
	if !r.Fits(float64(len(moves)) * float64(len(pos)+1) * float64(64+widest(pos)/8)) {
		return nil, r.TooLarge("the list of %d moves", len(moves))
	}
	var list [][]*big.Int
	for _, move := range moves {
		next := toBig(move)
		for i := 0; reduced && i < len(next); i++ {
			next[i].Add(pos[i], big.NewInt(int64(move[i]-piles[i])))
		}
		list = append(list, next)
	}
	return list, nil
}

func closedMoves(r *run, form closedForm, pos []*big.Int, every bool) ([][]*big.Int, error) {
	moves, err := form.bigMoves(r, pos, every)
	moves = slices.DeleteFunc(moves, func(move []*big.Int) (win bool) {
		if !every && err == nil {
			win, err = form.bigWin(r, move)
		}
		return win
	})
	if err != nil {
		return nil, err
	}
	compare := func(p, q []*big.Int) int { return slices.CompareFunc(p, q, (*big.Int).Cmp) }
	slices.SortFunc(moves, compare)
	return slices.CompactFunc(moves, func(p, q []*big.Int) bool { return compare(p, q) == 0 }), nil
}

func toBig(pos []int) []*big.Int {
	piles := make([]*big.Int, len(pos))
	for i, n := range pos {
		piles[i] = big.NewInt(int64(n))
	}
	return piles
}

// pair copies a and b.
func pair(a, b *big.Int) []*big.Int { return []*big.Int{new(big.Int).Set(a), new(big.Int).Set(b)} }

// brief writes n for a message, which a huge number would drown.
func brief(n *big.Int) string {
	if n.BitLen() <= 200 {
		return n.String()
	} else if n.Sign() < 0 {
		return fmt.Sprintf("a negative number of %d bits", n.BitLen())
	}
	return fmt.Sprintf("a number of %d bits", n.BitLen())
}
