package solver

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
)

// Euclid solves Euclid's game from two positive piles, at the cost of a few
// multiplications and divisions of numbers of their size.
func Euclid(ctx context.Context, a, b *big.Int) (Verdict, error) {
	if err := checkPiles(a, b); err != nil {
		return Verdict{}, err
	}
	if err := ctx.Err(); err != nil {
		return Verdict{}, err
	}
	v := Verdict{Playable: true, Grundy: euclidGrundy(ordered(a, b))}
	if v.Win = v.Grundy.Sign() != 0; v.Win {
		v.Move = euclidMove(a, b)
	}
	return v, nil
}

// EuclidWins is the field Win of [Euclid]'s verdict alone. It allocates nothing
// for piles below 2^64, and so suits long lists of positions.
func EuclidWins(a, b *big.Int) (bool, error) {
	if err := checkPiles(a, b); err != nil {
		return false, err
	}
	small, large := ordered(a, b)
	return small.Cmp(large) == 0 || abovePhi(small, large), nil
}

// maxLineBytes bounds a line of play, whose size is quadratic in the piles' digits.
const maxLineBytes = 1 << 30

// EuclidLine plays Euclid's game perfectly from two positive piles. It returns
// each position in turn, from (a, b) to the one with an empty pile. The loser
// never has a choice of move, so the line is the only one.
//
// It fails if the line would take over 1 GiB, which piles of up to 20,000
// digits never do.
func EuclidLine(ctx context.Context, a, b *big.Int) ([][]*big.Int, error) {
	if err := checkPiles(a, b); err != nil {
		return nil, err
	}
	position := []*big.Int{new(big.Int).Set(a), new(big.Int).Set(b)}
	line := [][]*big.Int{position}
	for size := 0; position[0].Sign() > 0 && position[1].Sign() > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		position = euclidMove(position[0], position[1])
		line = append(line, position)
		if size += (position[0].BitLen() + position[1].BitLen()) / 8; size > maxLineBytes {
			return nil, fmt.Errorf("the line of play passes the limit of 1 GiB after %d moves", len(line)-1)
		}
	}
	return line, nil
}

// euclidMove returns the piles after the winning move, or after the only move.
// With r the remainder, one of r and r + small is a loss for the opponent.
func euclidMove(a, b *big.Int) []*big.Int {
	small, large := ordered(a, b)
	q, r := new(big.Int).QuoRem(large, small, new(big.Int))
	if hasChoice := q.BitLen() > 1; hasChoice && r.Sign() > 0 && abovePhi(r, small) {
		r.Add(r, small)
	}
	if a.Cmp(b) > 0 {
		return []*big.Int{r, new(big.Int).Set(b)}
	}
	return []*big.Int{new(big.Int).Set(a), r}
}

// abovePhi reports whether b/a exceeds the golden ratio, for 0 < a ≤ b.
func abovePhi(a, b *big.Int) bool {
	if b.IsUint64() {
		return abovePhi64(a.Uint64(), b.Uint64())
	}
	// The leading bits nearly always decide: b/a is within (y/(x+1), (y+1)/x).
	var top big.Int
	shift := uint(b.BitLen() - 63)
	x := top.Rsh(a, shift).Uint64()
	y := top.Rsh(b, shift).Uint64()
	switch {
	case x < y && abovePhi64(x+1, y):
		return true
	case !abovePhi64(x, y+1):
		return false
	}
	return norm(a, b, big.NewInt(1)).Sign() > 0
}

// abovePhi64 tests b(b − a) > a² in 128 bits, for a ≤ b.
func abovePhi64(a, b uint64) bool {
	leftHigh, leftLow := bits.Mul64(b, b-a)
	rightHigh, rightLow := bits.Mul64(a, a)
	return leftHigh > rightHigh || leftHigh == rightHigh && leftLow > rightLow
}

// norm is b² − qab − a², which is positive iff b/a exceeds [q; q, q, …].
func norm(a, b, q *big.Int) *big.Int {
	n := new(big.Int).Mul(q, a)
	n.Sub(b, n).Mul(n, b)
	return n.Sub(n, new(big.Int).Mul(a, a))
}

// euclidGrundy is the Grundy value for 0 < a ≤ b.
//
// Cairns, Ho and Lengyel write b/a = [q₀; q₁, …, qₙ] and take the largest I with
// q₀ = … = q_{I−1} ≤ q_I; the value is q₀ − (I mod 2). That parity says on which
// side of α = [q₀; q₀, …] the fraction lies, so no expansion is needed: I is odd
// below α. The exception is a fraction whose quotients are all q₀, which is the
// other way round.
func euclidGrundy(a, b *big.Int) *big.Int {
	q := new(big.Int).Quo(b, a)
	n := norm(a, b, q)
	allEqual := a.Cmp(b) == 0 || q.BitLen() > 1 && reducesToUnit(a, b, n)
	if below := n.Sign() < 0; below != allEqual {
		q.Sub(q, big.NewInt(1))
	}
	return q
}

// reducesToUnit reports whether (a, b), whose norm is n, has norm ±1 in lowest
// terms. Those are the convergents of α.
func reducesToUnit(a, b, n *big.Int) bool {
	var g, t big.Int
	g.Sqrt(t.Abs(n))
	return t.Mul(&g, &g).CmpAbs(n) == 0 && t.Rem(a, &g).Sign() == 0 && t.Rem(b, &g).Sign() == 0
}
