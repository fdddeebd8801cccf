package game

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

// A wholeSum searches several heaps as one position. That is needed where their
// values do not add: in misère play, and where there are cycles.
type wholeSum struct {
	sets   *heapSets
	solved *search.Impartial
	// single knows the misère value of a lone heap, if heaps never split.
	single *takeAndBreak
}

func newWholeSum(rules heapRules, misere bool, single *takeAndBreak) *wholeSum {
	sets := &heapSets{rules: rules, choices: map[int][][]int{}}
	return &wholeSum{sets, &search.Impartial{Positions: sets, Misere: misere}, single}
}

// lone reports whether pos is one heap that single knows.
func (s *wholeSum) lone(pos []int) bool {
	first := slices.IndexFunc(pos, isPositive)
	return s.single != nil && first >= 0 && !slices.ContainsFunc(pos[first+1:], isPositive)
}

func isPositive(n int) bool { return n > 0 }

func (s *wholeSum) grundy(r *run, pos []int) (int, error) {
	if s.lone(pos) {
		return s.single.heapValue(r, slices.Max(pos))
	}
	return s.solved.Grundy(r, s.sets.number(slices.Clone(pos)))
}

func (s *wholeSum) win(r *run, pos []int) (bool, error) {
	if s.lone(pos) {
		value, err := s.grundy(r, pos)
		return value != 0, err
	}
	return s.solved.Win(r, s.sets.number(slices.Clone(pos)))
}

func (s *wholeSum) outcome(r *run, pos []int) (win, draw bool, err error) {
	if s.lone(pos) {
		win, err = s.win(r, pos)
		return win, false, err
	}
	return s.solved.Outcome(r, s.sets.number(slices.Clone(pos)))
}

func (s *wholeSum) moves(r *run, pos []int, yield func([]int) error) error {
	return heapMoves(r, s.sets.rules, pos, yield)
}

// heapSets numbers positions by their heaps in rising order, as varints.
type heapSets struct {
	search.Keys
	rules heapRules

	mu          sync.Mutex
	choices     map[int][][]int // what the rules gave for each heap
	choiceBytes atomic.Int64
}

// number changes heaps. It drops those already known to have no move, which
// changes nothing, even in misère play.
func (s *heapSets) number(heaps []int) int {
	s.mu.Lock()
	heaps = slices.DeleteFunc(heaps, func(n int) bool {
		options, known := s.choices[n]
		return known && len(options) == 0
	})
	s.mu.Unlock()
	slices.Sort(heaps)
	key := make([]byte, 0, 32)
	for _, n := range heaps {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return s.Number(key)
}

func (s *heapSets) heaps(p int) (heaps []int) {
	for rest := s.Key(p); len(rest) > 0; {
		n, size := binary.Uvarint(rest)
		heaps, rest = append(heaps, int(n)), rest[size:]
	}
	return heaps
}

// optionsOf asks the rules only once for a heap.
func (s *heapSets) optionsOf(r *run, n int) ([][]int, error) {
	s.mu.Lock()
	options, known := s.choices[n]
	s.mu.Unlock()
	if known {
		return options, nil
	}
	list := positionList{run: r, what: "moves"}
	if err := s.rules.options(r, n, list.add); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choices[n] = list.positions
	s.choiceBytes.Add(64 + int64(list.bytes))
	return list.positions, nil
}

func (s *heapSets) Options(r *run, p int, list []int, cutoff *search.Values) ([]int, error) {
	heaps := s.heaps(p)
	var next []int
	for i, n := range heaps {
		if i > 0 && heaps[i-1] == n {
			continue
		}
		options, err := s.optionsOf(r, n)
		if err != nil {
			return nil, err
		}
		for _, parts := range options {
			next = append(append(append(next[:0], heaps[:i]...), heaps[i+1:]...), parts...)
			if list = append(list, s.number(next)); cutoff.Lost(list[len(list)-1]) {
				return list, nil
			}
			if !r.Fits(float64(s.Bytes()) + 24*float64(len(list))) {
				return nil, r.TooLarge("the search of whole positions, at %s,", s.Describe(p))
			}
			if err := r.Spend(200); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

func (s *heapSets) Bytes() int64 { return s.Keys.Bytes() + s.choiceBytes.Load() }

func (s *heapSets) Describe(p int) string { return describe(s.heaps(p)) }
