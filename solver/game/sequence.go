package game

import (
	"fmt"
	"math"
	"sync/atomic"
)

// takeAndBreak is the rules of an octal game, a subtraction game or Grundy's
// game. It solves heaps in rising order.
type takeAndBreak struct {
	takes   []take // in rising order of stones
	splits  []int  // the stones of the takes that may leave two heaps
	unequal bool   // those two must differ
	misere  bool   // only if there are no splits

	solved atomic.Pointer[solvedHeaps]
	busy   chan struct{} // a lock on sieve that a waiting question can give up
	sieve  *sieve
}

// solvedHeaps does not change once it is shared.
type solvedHeaps struct {
	values []uint16
	period Period // only if it is proved
}

func (s *solvedHeaps) at(n int) (value int, known bool) {
	if p := s.period; p.Proved && n >= p.Start {
		n = p.Start + (n-p.Start)%p.Length
	}
	if n < len(s.values) {
		return int(s.values[n]), true
	}
	return 0, false
}

const (
	// heapBytes allows for a growing slice and for the search for a period.
	heapBytes = 12
	// periodSteps is a few seconds: how long a heap that is too large for
	// memory waits for a period to be proved.
	periodSteps = 4e9
)

func (g *takeAndBreak) heapValue(r *run, n int) (int, error) {
	if value, known := g.solved.Load().at(n); known {
		return value, nil
	}
	select {
	case g.busy <- struct{}{}:
	case <-r.Context.Done():
		return 0, r.Context.Err()
	}
	defer func() { <-g.busy }()
	solved := *g.solved.Load()
	defer g.solved.Store(&solved)
	if g.sieve == nil {
		g.sieve = new(sieve)
	}
	fits := r.Fits(heapBytes * float64(n))
	for {
		if value, known := solved.at(n); known {
			return value, nil
		}
		next, before := len(solved.values), g.sieve.steps
		if !fits && (g.unequal || before > periodSteps || !r.Fits(heapBytes*float64(next))) {
			if g.unequal {
				return 0, r.TooLarge("a table up to heap %d", n)
			}
			return 0, r.TooLarge("no period is proved by heap %d, and a table up to heap %d", next-1, n)
		}
		if isCheckpoint(next) {
			if period := findPeriod(solved.values, g.proves); period.Proved {
				solved.period = period
				continue
			}
			g.sieve.tune(g, solved.values)
		}
		value := g.sieve.next(g, solved.values)
		if value > math.MaxUint16 {
			return 0, fmt.Errorf("the Grundy value of heap %d passes the limit of %d", next, math.MaxUint16)
		}
		solved.values = append(solved.values, uint16(value))
		if err := r.Advance(int(g.sieve.steps-before), g.fractionDone(next, n, fits)); err != nil {
			return 0, err
		}
	}
}

// isCheckpoint is true of 64, 96, 128, 192, 256 and so on.
func isCheckpoint(n int) bool {
	if n%3 == 0 {
		n = n / 3 * 2
	}
	return n >= 64 && n&(n-1) == 0
}

func (g *takeAndBreak) fractionDone(next, n int, fits bool) float64 {
	fraction := float64(next) / float64(n)
	switch {
	case !fits:
		return float64(g.sieve.steps) / periodSteps
	case g.splits != nil && !g.sieve.sparse:
		return fraction * fraction
	}
	return fraction
}

// proves reports whether a period that holds from start to heap last holds for ever.
func (g *takeAndBreak) proves(start, length, last int) bool {
	most := 0
	if len(g.takes) > 0 {
		most = g.takes[len(g.takes)-1].stones
	}
	switch {
	case g.unequal:
		return false
	case g.splits != nil: // Guy and Smith's theorem
		return last+1-2*max(start, 1)-2*length >= most
	}
	// Above the largest take, a value depends only on that many before it.
	return last+1-max(start, 1)-length >= most
}
