package solver

import (
	"errors"
	"fmt"
	"math/big"
)

// A Verdict is what perfect play makes of a position.
type Verdict struct {
	// Win reports whether the player to move wins.
	Win bool
	// Grundy is the position's Sprague–Grundy value, which is 0 unless Win.
	Grundy *big.Int
	// Move holds the two piles after a winning move, in the order that they
	// were given. It is empty unless Win.
	Move []*big.Int
	// Playable is false for a position that has no move at all.
	Playable bool
}

// String gives the verdict in the words of the contest problem, in which Stan
// moves first: "Stan wins", "Ollie wins" or "not playable".
func (v Verdict) String() string {
	switch {
	case !v.Playable:
		return "not playable"
	case v.Win:
		return "Stan wins"
	}
	return "Ollie wins"
}

func checkPiles(a, b *big.Int) error {
	if a == nil || b == nil {
		return errors.New("the game needs two positive numbers, got nil")
	}
	if a.Sign() <= 0 || b.Sign() <= 0 {
		return fmt.Errorf("the game needs two positive numbers, got %s and %s", abridged(a), abridged(b))
	}
	return nil
}

// abridged writes x for a message, which a huge number would drown.
func abridged(x *big.Int) string {
	switch {
	case x.BitLen() <= 200:
		return x.String()
	case x.Sign() < 0:
		return fmt.Sprintf("a negative number of %d bits", x.BitLen())
	}
	return fmt.Sprintf("a number of %d bits", x.BitLen())
}

func ordered(a, b *big.Int) (small, large *big.Int) {
	if a.Cmp(b) > 0 {
		return b, a
	}
	return a, b
}
