package search

import (
	"fmt"
	"sync/atomic"
)

// PileMoves receives the moves of one call of a rule, from any goroutine.
type PileMoves struct {
	From Piles

	count  atomic.Int64 // of the places in buffer that have been claimed
	buffer []Piles

	ruleCall
	spilled []Piles
}

// Add keeps a move. It takes no lock while the buffer has room.
func (m *PileMoves) Add(a, b, c int) {
	if i := uint64(m.count.Add(1) - 1); i < uint64(len(m.buffer)) {
		m.buffer[i] = Piles{a, b, c}
	} else {
		m.spill(Piles{a, b, c})
	}
}

func (m *PileMoves) spill(move Piles) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.makeRoom(1)
	m.spilled = append(m.spilled, move)
}

// endOfMove follows the heaps that a move leaves.
var endOfMove = Piles{A: -1}

// AddHeaps keeps a move of a game whose heaps split.
func (m *PileMoves) AddHeaps(heaps []int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.makeRoom(len(heaps) + 1)
	for _, n := range heaps {
		if n < 0 && m.err == nil {
			m.err = negativePile([]int{m.From.C}, heaps)
		}
		m.spilled = append(m.spilled, Piles{C: n})
	}
	m.spilled = append(m.spilled, endOfMove)
}

func (m *PileMoves) makeRoom(n int) {
	m.admit(3 * 24 * int64(len(m.buffer)+len(m.spilled))) // the list and its doubled copy exist together
	m.spilled = room(m.spilled, n)
}

func negativePile(from, to []int) error {
	return fmt.Errorf("the rule moves from %s to %s, which has a negative pile", DescribePiles(from), DescribePiles(to))
}
