package sequence

import (
	"context"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

// A beatty is ⌊αn + β⌋ for a quadratic irrational α, from index start on.
type beatty struct {
	line  surd.Line
	start int
}

// N terms of a line hold only about 2·log₂ N bits, so the bar is lower than for
// other kinds: by chance, at most one slope in 2^slopeEvidence passes.
const slopeEvidence = 4.8

// An intercept is β = (shift·α + add)/scale, but for a whole number.
type intercept struct{ scale, shift, add int }

// bits is the length of its description, for terms from a given index.
func (c intercept) bits(first int) float64 {
	if first == 0 && c == (intercept{1, 1, 0}) {
		return 1 // terms from n = 1, whose index was not given
	}
	return surd.Bits(c.scale-1) + surd.Bits(c.shift) + surd.Bits(min(c.add, 1))/2
}

func intercepts() (all []intercept) {
	for scale := 1; scale <= 5; scale++ {
		for shift := -3; shift <= 3; shift++ {
			for add := range scale {
				if scale == 1 || scale == 4 && (shift|add)&1 == 1 || scale != 4 && (shift%scale != 0 || add != 0) {
					all = append(all, intercept{scale, shift, add})
				}
			}
		}
	}
	return all
}

// beatty proposes the line with the most evidence. For each intercept, the terms
// confine the slope to an interval, and the simplest irrational in it is taken.
func (s sample) beatty(ctx context.Context) []Formula {
	// The first term may be an exception, such as the first of some differences.
	for start := range 2 {
		heights := s.heights(start)
		if heights == nil {
			continue
		}
		var best *beatty
		most, first := slopeEvidence/3, s.first+start
		slope := (heights[len(heights)-1] - heights[0]) / float64(len(heights)-1)
		for _, c := range intercepts() {
			origin := float64(first) + float64(c.shift)/float64(c.scale)
			fraction := float64(c.add) / float64(c.scale)
			near := int(math.Round(heights[0] - slope*origin - fraction))
			for whole := near - 1; whole <= near+2 && ctx.Err() == nil; whole++ {
				low, high := slopes(heights, origin, float64(whole)+fraction)
				if low >= high || -math.Log2(high-low)-c.bits(s.first) <= most {
					continue
				}
				x, ok := surd.Simplest(low, high)
				if !ok {
					continue
				}
				r := &beatty{surd.Line{Slope: x, Scale: c.scale, Shift: c.shift, Add: whole*c.scale + c.add}, first}
				bits := -math.Log2(x.Rank()*(high-low)) - c.bits(s.first) - min(surd.Bits(whole), 1)
				if bits > most && (Formula{rule: r}).agrees(ctx, s.terms[start:], first) {
					best, most = r, bits
				}
			}
		}
		if best != nil {
			// The interval narrows as 1/N², and an exception costs a bit.
			lacking := max(slopeEvidence+float64(start)-most, 0)
			more := int(math.Ceil(float64(len(heights)) * (math.Exp2(lacking/2) - 1)))
			// The terms that it took to single out the line are not spare.
			spare := int(float64(len(heights)) * (1 - math.Exp2(-most/2)))
			return []Formula{s.candidate(best, start, spare, max(more, minSpare-spare))}
		}
	}
	return nil
}

// heights returns the terms from position start, if they are small and their steps
// take two neighbouring values, as those of a line do.
func (s sample) heights(start int) []float64 {
	if len(s.terms)-start < 2*minSpare {
		return nil
	}
	var heights []float64
	low, high := math.Inf(1), math.Inf(-1)
	for i, term := range s.terms[start:] {
		if heights = append(heights, float64(term.Int64())); i > 0 {
			low, high = min(low, heights[i]-heights[i-1]), max(high, heights[i]-heights[i-1])
		}
		if term.BitLen() > 40 || high > low+1 {
			return nil
		}
	}
	if high == low {
		return nil
	}
	return heights
}

// slopes returns the interval of the α with heights[i] = ⌊α·(origin + i) + offset⌋.
func slopes(heights []float64, origin, offset float64) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	for i := 0; i < len(heights) && low < high; i++ {
		x, y := origin+float64(i), heights[i]-offset
		if x != 0 {
			low, high = max(low, min(y/x, (y+1)/x)), min(high, max(y/x, (y+1)/x))
		} else if y > 0 || y <= -1 {
			return 0, 0
		}
	}
	return low, high
}

func (r *beatty) at(_ context.Context, n *big.Int) (*big.Int, error) {
	if n.BitLen() > maxBits/16 {
		return nil, errTooLarge
	}
	return r.line.Floor(n), nil
}

func (r *beatty) sum(ctx context.Context, n *big.Int) (*big.Int, error) {
	return r.line.Sum(ctx, integer(r.start), n)
}

func (r *beatty) bits() float64 {
	return r.line.Slope.Bits() + surd.Bits(r.line.Scale-1) + surd.Bits(r.line.Shift) + surd.Bits(r.line.Add)
}

func (r *beatty) kind() string { return "a line with an irrational slope" }

func (r *beatty) write(n notation.Notation, _ string) string {
	return n.Math("⌊%s⌋", r.line.Write(n, "n"))
}
