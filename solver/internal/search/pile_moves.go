package search

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"
)

// PileMoves receives the moves of one call of a rule, from any goroutine. It packs
// each into a word if it can, and then takes no lock while its buffer has room.
type PileMoves struct {
	count  atomic.Int64 // of the places in buffer that have been claimed
	buffer []uint64

	From []int
	ruleCall
	spilled []uint64 // beyond the buffer
	huge    []piles  // those that do not fit in a word
	from    piles    // holds From
}

// To1 returns the function that keeps a move on one pile. A method value would
// cost a call more, and so would claim, in a copy of the function made by inlining.
//
//go:noinline
func (m *PileMoves) To1() func(a int) {
	return func(a int) {
		if a < 0 {
			m.addHuge(piles{0, 0, a})
		} else if i := m.claim(); i < uint64(len(m.buffer)) {
			m.buffer[i] = uint64(a)
		} else {
			m.spill(uint64(a))
		}
	}
}

// To2 is To1 for two piles.
//
//go:noinline
func (m *PileMoves) To2() func(a, b int) {
	return func(a, b int) {
		if word := uint64(a<<widthOf2 | b); (a|b)>>widthOf2 != 0 {
			m.addHuge(piles{0, a, b})
		} else if i := m.claim(); i < uint64(len(m.buffer)) {
			m.buffer[i] = word
		} else {
			m.spill(word)
		}
	}
}

// To3 is To1 for three piles.
//
//go:noinline
func (m *PileMoves) To3() func(a, b, c int) {
	return func(a, b, c int) {
		if word := uint64((a<<widthOf3|b)<<widthOf3 | c); (a|b|c)>>widthOf3 != 0 {
			m.addHuge(piles{a, b, c})
		} else if i := m.claim(); i < uint64(len(m.buffer)) {
			m.buffer[i] = word
		} else {
			m.spill(word)
		}
	}
}

func (m *PileMoves) claim() uint64 { return uint64(m.count.Add(1) - 1) }

func (m *PileMoves) spill(word uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.admit(m.bytes())
	m.spilled = append(room(m.spilled, 1), word)
}

func (m *PileMoves) addHuge(move piles) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.admit(m.bytes())
	if m.huge = append(room(m.huge, 1), move); move[0]|move[1]|move[2] < 0 {
		m.refuse(m.huge[len(m.huge)-1][3-len(m.From):])
	}
}

// endOfMove follows the heaps that a move leaves. No piles pack into it.
const endOfMove = 1 << 63

// AddHeaps keeps a move of a game whose heaps split.
func (m *PileMoves) AddHeaps(heaps ...int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.admit(m.bytes())
	m.spilled = room(m.spilled, len(heaps)+1)
	for _, n := range heaps {
		if m.spilled = append(m.spilled, uint64(n)); n < 0 && m.err == nil {
			m.refuse(heaps)
		}
	}
	m.spilled = append(m.spilled, endOfMove)
}

func (m *PileMoves) refuse(to []int) {
	m.err = cmp.Or(m.err, fmt.Errorf("the rule moves from %s to %s, which has a negative pile", DescribePiles(m.From), DescribePiles(to)))
}

// bytes allows for each list beside its doubled copy.
func (m *PileMoves) bytes() int64 { return 3 * 8 * int64(len(m.buffer)+len(m.spilled)+3*len(m.huge)) }

// packed returns the packed moves once the rule is done, in the buffer or a larger one.
func (m *PileMoves) packed() []uint64 {
	count := m.count.Swap(math.MaxInt64 / 2) // a late move will find no room
	if m.buffer == nil {
		return m.spilled
	}
	return append(m.buffer[:min(count, int64(len(m.buffer)))], m.spilled...)
}
