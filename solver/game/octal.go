package game

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The bits of an octal digit say what a move may leave of its heap.
const (
	leaveNone = 1 << iota
	leaveOne
	leaveTwo
)

// A take is one kind of move: how many stones go, and what may remain.
type take struct{ stones, leave int }

const maxOctalDigits = 1000

// Octal returns the heap game with a code such as "0.77", ".77", "4.3" or "4".
//
// Digit k after the point is for moves that take k stones from a heap. It is
// the sum of 1 if they may leave nothing, 2 if one heap, and 4 if two. A 4
// before the point lets a heap split with no stone taken. A code may have
// 1,000 digits, and Grundy values may reach 65,535.
//
// Heaps up to n take O(n²) time at worst, but nearly O(n) in the many games
// where one class of values is rare. Once a period is proved, any heap is free.
func Octal(code string) (*Game, error) {
	text := strings.NewReplacer("·", ".", "•", ".", ",", ".").Replace(strings.TrimSpace(code))
	whole, digits, _ := strings.Cut(text, ".")
	if len(digits) > maxOctalDigits {
		return nil, fmt.Errorf("an octal code may have %d digits, got %d", maxOctalDigits, len(digits))
	}
	if whole+digits == "" {
		return nil, fmt.Errorf("bad octal code %q: it has no digits; write one like \"0.77\"", code)
	}
	for _, c := range whole + digits {
		if c < '0' || c > '7' {
			return nil, fmt.Errorf("bad octal code %.40q: %q is not a digit from 0 to 7", code, c)
		}
	}
	var takes []take
	switch whole {
	case "", "0":
		whole = "0"
	case "4":
		takes = append(takes, take{0, leaveTwo})
	default:
		return nil, fmt.Errorf("bad octal code %.40q: only 0 or 4 may stand before the point, as in \"0.77\"", code)
	}
	for i, c := range digits {
		if c != '0' {
			takes = append(takes, take{i + 1, int(c - '0')})
		}
	}
	return newTakeAndBreak(strings.TrimSuffix("octal game "+whole+"."+digits, "."), takes, false), nil
}

// Subtraction returns the heap game in which a move takes one of the given
// numbers of stones from a heap.
//
// Heaps up to n take O(n) time for each number. The values always become
// periodic, and once that is proved any heap is free.
func Subtraction(stones ...int) (*Game, error) {
	if len(stones) == 0 {
		return nil, errors.New("the game needs at least one number of stones to take")
	}
	stones = slices.Compact(slices.Sorted(slices.Values(stones)))
	if stones[0] <= 0 {
		return nil, fmt.Errorf("a move must take at least one stone, got %d", stones[0])
	}
	takes := make([]take, len(stones))
	for i, k := range stones {
		takes[i] = take{k, leaveNone | leaveOne}
	}
	return newTakeAndBreak("subtraction game "+describe(stones), takes, false), nil
}

// Grundys returns Grundy's game, in which a move splits a heap into two of
// different sizes. It is solved as an [Octal] game is, but has no known period.
func Grundys() *Game { return newTakeAndBreak("Grundy's game", []take{{0, leaveTwo}}, true) }

func newTakeAndBreak(name string, takes []take, unequal bool) *Game {
	rules := func(misere bool) *takeAndBreak {
		g := &takeAndBreak{takes: takes, unequal: unequal, misere: misere, busy: make(chan struct{}, 1)}
		for _, t := range takes {
			if t.leave&leaveTwo != 0 {
				g.splits = append(g.splits, t.stones)
			}
		}
		g.solved.Store(new(solvedHeaps))
		return g
	}
	normal := rules(false)
	return newGame(Game{name: name, piles: 1, heaps: true}, func(misere bool) engine {
		switch {
		case !misere:
			return takeAndBreakSum{heapSum{normal}, normal}
		case normal.splits == nil:
			return newWholeSum(normal, true, rules(true))
		}
		return newWholeSum(normal, true, nil)
	})
}

// A takeAndBreakSum is a heapSum that can solve many heaps at once.
type takeAndBreakSum struct {
	heapSum
	rules *takeAndBreak
}

func (s takeAndBreakSum) prepare(r *run, n int) error {
	_, err := s.rules.heapValue(r, n)
	return err
}

// options writes an emptied heap as 0, so that the others keep their places.
func (g *takeAndBreak) options(r *run, n int, yield func([]int) error) (err error) {
	if g.splits != nil && !r.Fits(4*float64(n)) {
		return r.TooLarge("the moves from a heap of %d", n)
	}
	var parts [2]int
	for _, t := range g.takes {
		rest := n - t.stones
		if t.leavesAtMostOne(rest) && err == nil {
			parts[0] = rest
			err = yield(parts[:1])
		}
		for a := 1; t.leave&leaveTwo != 0 && a <= g.lastSplit(rest) && err == nil; a++ {
			parts = [2]int{a, rest - a}
			err = yield(parts[:])
		}
	}
	return err
}

func (t take) leavesAtMostOne(rest int) bool {
	return rest == 0 && t.leave&leaveNone != 0 || rest > 0 && t.leave&leaveOne != 0
}

// lastSplit is the largest that the smaller part of rest stones may be.
func (g *takeAndBreak) lastSplit(rest int) int {
	if g.unequal {
		rest--
	}
	return rest / 2
}
