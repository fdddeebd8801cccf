package game

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// A graph is a game's positions as search sees them. Its methods lock what
// they share, but hold no lock while a rule runs. They are capitalised because
// the linter cannot follow unexported methods through a generic interface.
type graph[P comparable] interface {
	Value(p P) (value int, known bool)
	// Needs asks the rule, and appends the positions on whose values p's depends.
	Needs(r *run, p P, list []P) ([]P, error)
	// Settle stores p's value if all that it needs is known. If not, it
	// appends to unknown the positions that are not.
	Settle(p P, needed, unknown []P) []P
	// Compare puts first the position that is likely nearer to the game's end.
	Compare(p, q P) int
	Describe(p P) string
	// Bytes is the size of the stored values.
	Bytes() int64
}

// A frame is a position that waits for others. On the list, its needs are at
// [start:end], followed by those that it has yet to visit.
type frame[P any] struct {
	at         P
	start, end int
}

// search solves root, depth first. Only finished values are shared, so a
// search that fails, or whose rule panics, leaves nothing to clean up.
func search[P comparable](r *run, g graph[P], root P) (int, error) {
	if value, known := g.Value(root); known {
		return value, nil
	}
	var (
		path []frame[P]
		list []P
		err  error
	)
	for p := root; ; {
		start := len(list)
		if list, err = g.Needs(r, p, list); err != nil {
			return 0, err
		}
		end := len(list)
		if list = g.Settle(p, list[start:end], list); len(list) == end {
			list = list[:start]
		} else {
			// Taking the smallest first keeps the path short.
			slices.SortFunc(list[end:], func(p, q P) int { return g.Compare(q, p) })
			if len(path) == cap(path) { // doubling leaves less garbage than append's smaller steps
				path = slices.Grow(path, len(path))
			}
			path = append(path, frame[P]{p, start, end})
			if err := findCycle(g, path); err != nil {
				return 0, err
			}
		}
		if err := r.spend(100); err != nil {
			return 0, err
		}
		// The stacks count three times, since each exists beside its doubled copy.
		stacks := 3 * (len(list)*int(unsafe.Sizeof(p)) + len(path)*int(unsafe.Sizeof(frame[P]{})))
		if !r.fits(float64(g.Bytes()) + float64(stacks)) {
			return 0, r.tooLarge("the search from %s, now %d moves deep at %s,", g.Describe(root), len(path), g.Describe(p))
		}
		for known := true; known; {
			if len(path) == 0 {
				value, _ := g.Value(root)
				return value, nil
			}
			if top := path[len(path)-1]; len(list) == top.end {
				g.Settle(top.at, list[top.start:], nil)
				list, path = list[:top.start], path[:len(path)-1]
			} else {
				p, list = list[len(list)-1], list[:len(list)-1]
				_, known = g.Value(p)
			}
		}
	}
}

// findCycle is Brent's method. A path that has met itself repeats for ever, so
// it is enough to compare its end with the frame at the last power of two.
func findCycle[P comparable](g graph[P], path []frame[P]) error {
	last := len(path) - 1
	if last == 0 {
		return nil
	}
	mark := 1<<(bits.Len(uint(last))-1) - 1
	if path[mark].at != path[last].at {
		return nil
	}
	length, first := last-mark, 0
	for path[first].at != path[first+length].at {
		first++
	}
	var steps []string
	for i, f := range path[first : first+length+1] {
		if i < 6 || i >= length-1 {
			steps = append(steps, g.Describe(f.at))
		} else if i == 6 {
			steps = append(steps, "…")
		}
	}
	return fmt.Errorf("the moves go round a cycle, so the game need not end: %s", strings.Join(steps, " → "))
}

// A mexSet finds the least number that is not among a position's options.
type mexSet []bool

// reset empties the set for the given number of options, which bounds their mex.
func (s *mexSet) reset(options int) {
	*s = slices.Grow((*s)[:0], options+1)[:options+1]
	clear(*s)
}

func (s mexSet) add(value int) {
	if value < len(s) {
		s[value] = true
	}
}

// mex is 1 for no options at all in misère play.
func (s mexSet) mex(misere bool) int {
	if misere && len(s) == 1 {
		return 1
	}
	return slices.Index(s, false)
}
