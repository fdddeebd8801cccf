package game

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

const maxCountBits = 1 << 24

// CountLosing counts the ordered tuples of the given number of heaps, each from
// 1 to n, that the player to move loses. The game is a heap game or one on one
// pile, in normal play. The count is taken modulo m, unless m is nil; then it
// may have 2^24 bits.
//
// With h[v] the number of heaps of Grundy value v, and ĥ its Walsh–Hadamard
// transform of length N, the count is Σ ĥ[i]^heaps / N. Beyond that, the cost is
// that of the values up to n. A proved period (see [Game.Period]) reaches any n.
func (g *Game) CountLosing(ctx context.Context, n, heaps, m *big.Int) (*big.Int, error) {
	switch {
	case g.piles != 1:
		return nil, fmt.Errorf("a sum of heaps needs a heap game or a game on one pile, but this has %d", g.piles)
	case n.Sign() < 0:
		return nil, fmt.Errorf("n must not be negative, got %s", brief(n))
	case heaps.Sign() < 0:
		return nil, fmt.Errorf("the number of heaps must not be negative, got %s", brief(heaps))
	case m != nil && m.Sign() <= 0:
		return nil, fmt.Errorf("the modulus must be positive, got %s", brief(m))
	case g.misere && heaps.Cmp(big.NewInt(1)) != 0:
		return nil, errors.New("in misère play the values of heaps do not add, so only single heaps can be counted")
	case m == nil && n.BitLen() > 1 && approximate(heaps)*log2(n) > maxCountBits:
		return nil, fmt.Errorf("the count may pass the limit of %d bits; give a modulus", maxCountBits)
	}
	r := search.NewRun(ctx, "CountLosing")
	defer r.Finish()
	counts, periods, err := g.histogram(r, n)
	if err != nil {
		return nil, err
	}
	log := bits.Len(uint(len(counts) - 1))
	if !r.Fits(64 * float64(int(1)<<log)) {
		return nil, r.TooLarge("a count over %d Grundy values", len(counts))
	}
	counts = append(counts, make([]tally, 1<<log-len(counts))...)
	if err := walshHadamard(counts, func(x, y *tally) error {
		*x, *y = tally{x.once + y.once, x.inPeriod + y.inPeriod}, tally{x.once - y.once, x.inPeriod - y.inPeriod}
		return r.Spend(5)
	}); err != nil {
		return nil, err
	}
	repeats := map[tally]int64{}
	for _, count := range counts {
		repeats[count]++
	}
	var modulus *big.Int
	if m != nil {
		modulus = new(big.Int).Lsh(m, uint(log)) // so that the division by N is exact, even for an even m
	}
	sum, term, done := new(big.Int), new(big.Int), 0.0
	for count, times := range repeats {
		term.Mul(periods, big.NewInt(count.inPeriod)).Add(term, big.NewInt(count.once)).Exp(term, heaps, modulus)
		sum.Add(sum, term.Mul(term, big.NewInt(times)))
		done++
		if err := r.Advance((1+term.BitLen())*(20+heaps.BitLen()), done/float64(len(repeats))); err != nil {
			return nil, err
		}
	}
	if sum.Rsh(sum, uint(log)); m != nil {
		sum.Mod(sum, m)
	}
	return sum, nil
}

// A tally stands for once + periods·inPeriod.
type tally struct{ once, inPeriod int64 }

// histogram counts the heaps from 1 to n by their Grundy values.
func (g *Game) histogram(r *run, n *big.Int) (counts []tally, periods *big.Int, err error) {
	counts, periods = []tally{{}}, new(big.Int)
	countOf := func(value int) *tally {
		if short := value + 1 - len(counts); short > 0 {
			counts = append(counts, make([]tally, short)...)
		}
		return &counts[value]
	}
	last, rules := math.MaxInt, g.periodic()
	if n.IsInt64() {
		last = int(n.Int64())
	}
	if rules == nil {
		t, err := g.table(r, last)
		if errors.Is(err, ErrMemory) {
			return nil, nil, fmt.Errorf("%w; only octal and subtraction games can prove a period, and so reach any n", err)
		} else if err != nil {
			return nil, nil, err
		}
		for _, value := range t.values[1:] {
			countOf(int(value)).once++
		}
		return counts, periods, nil
	}
	if _, err := rules.heapValue(r, last); err != nil {
		return nil, nil, err
	}
	solved := rules.solved.Load()
	valueOf := func(heap int) int {
		value, _ := solved.at(heap)
		return value
	}
	if p := solved.period; p.Proved && last > p.Start {
		_, rest := periods.QuoRem(periods.Sub(n, big.NewInt(int64(p.Start))), big.NewInt(int64(p.Length)), new(big.Int))
		last = p.Start + int(rest.Int64())
		for heap := p.Start; heap < p.Start+p.Length; heap++ {
			countOf(valueOf(heap)).inPeriod++
		}
	}
	for heap := 1; heap <= last; heap++ {
		countOf(valueOf(heap)).once++
	}
	return counts, periods, nil
}

func approximate(n *big.Int) float64 {
	x, _ := n.Float64()
	return x
}

func log2(n *big.Int) float64 { return min(math.Log2(approximate(n)), float64(n.BitLen())) }
