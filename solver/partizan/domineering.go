package partizan

import (
	"context"
	"math/bits"

	"github.com/bezout-lab/bezout/solver/internal/search"
	"github.com/bezout-lab/bezout/solver/progress"
)

// Domineering returns the value of an empty board of up to 64 squares, on which
// Left places vertical dominoes and Right horizontal ones.
//
// The free squares are split into regions, and each is solved once for all its
// translations and reflections. A region is split further at a bridge, a square
// whose two neighbours are on opposite sides and otherwise unconnected: if the limb
// on one side has the same value with the bridge as without, it is independent of
// the rest (Conway, On Numbers and Games). The time is still exponential in the area.
func Domineering(ctx context.Context, rows, columns int) (Value, error) {
	g, err := newGrid(rows, columns)
	if err != nil {
		return Value{}, err
	}
	d := &domineering{grid: g, quiet: progress.With(ctx, nil), detaches: map[[2]uint64]bool{}}
	d.solved = newSolved(search.NewTable((*uint64)(nil), d.rule))
	return d.solved.sum(ctx, []any{&g.all})
}

// maxLimb is where the values of limbs begin to cost more than they save.
const maxLimb = 7

// domineering is one search, whose positions are regions of free squares.
type domineering struct {
	*grid
	solved   *solved
	quiet    context.Context    // for the values of limbs
	detaches map[[2]uint64]bool // by a limb and its square
	parts    []uint64
}

func (d *domineering) rule(m *search.Moves) {
	var free uint64
	m.From(&free)
	vertical, horizontal := free&(free>>d.columns), free&(free>>1)&^d.lastColumn // the first squares of the dominoes that fit
	inVertical, inHorizontal := vertical|vertical<<d.columns, horizontal|horizontal<<1
	limb := d.looseLimb(free, vertical&(vertical<<d.columns)&^inHorizontal, d.columns)
	if limb == 0 {
		limb = d.looseLimb(free, horizontal&(horizontal<<1)&^inVertical, 1)
	}
	if limb != 0 {
		d.parts = append(d.parts[:0], d.standard(limb), d.standard(free&^limb))
		m.AddParts(&d.parts, endOfEqual)
		return
	}
	d.place(m, free, undominatedStarts(vertical, inHorizontal, d.columns), d.columns, endOfLeftMove)
	d.place(m, free, undominatedStarts(horizontal, inVertical, 1), 1, endOfRightMove)
}

// undominatedStarts leaves out some moves that are no better than others. If a
// line of squares begins or ends a, b, c, and the opponent cannot use c, then to
// cover a and b is at least as good as to cover b and c.
func undominatedStarts(starts, contested uint64, step int) uint64 {
	first, last := starts&^(starts<<step), starts&^(starts>>step)
	starts &^= first << step &^ (contested >> step)
	return starts &^ (last & starts >> step &^ contested)
}

// place lists the moves that cover one of starts and the square step after it.
func (d *domineering) place(m *search.Moves, free, starts uint64, step, end int) {
	for ; starts != 0; starts &= starts - 1 {
		square := starts & -starts
		d.parts = d.parts[:0]
		for rest := free &^ (square | square<<step); rest != 0; {
			region := d.region(rest, rest&-rest)
			if rest &^= region; region&(region-1) != 0 {
				d.parts = append(d.parts, d.standard(region))
			}
		}
		m.AddParts(&d.parts, end)
	}
}

// standard is the same for all translations and reflections of a region.
func (d *domineering) standard(region uint64) uint64 {
	least := region
	for _, image := range d.reflections(region) {
		least = min(least, image>>d.margin(image))
	}
	return least
}

// looseLimb returns an independent part that hangs on one of the bridges, or 0.
func (d *domineering) looseLimb(free, bridges uint64, step int) uint64 {
	for ; bridges != 0; bridges &= bridges - 1 {
		bridge := bridges & -bridges
		before := d.region(free&^bridge, bridge>>step)
		if before&(bridge<<step) != 0 {
			continue // there is a way round
		}
		for _, limb := range [2]uint64{before, free &^ (before | bridge)} {
			if d.isLoose(limb, bridge) {
				return limb
			}
		}
	}
	return 0
}

func (d *domineering) isLoose(limb, bridge uint64) bool {
	if size := bits.OnesCount64(limb); size < 2 || size > maxLimb {
		return false
	}
	shift := d.margin(limb | bridge)
	key := [2]uint64{limb >> shift, bridge >> shift}
	loose, known := d.detaches[key]
	if !known {
		// If either fails, the limb stays on, and the main search soon meets the same limit.
		without, with := d.standard(limb), d.standard(limb|bridge)
		v, err := d.solved.sum(d.quiet, []any{&without})
		w, err2 := d.solved.sum(d.quiet, []any{&with})
		loose = err == nil && err2 == nil && v == w
		d.detaches[key] = loose
	}
	return loose
}
