package partizan

import "github.com/bezout-lab/bezout/solver/internal/search"

// comparisons remembers whether f ≤ g, by the forms' ids. A search's time goes
// to cache misses here, and this table has one for a lookup where a map has three.
type comparisons struct {
	slots []comparison // a hash table, at most three quarters full
	count int

	fetched uint64 // keeps the compiler from dropping what fetch reads
}

// A comparison's g is doubled, and odd if f ≤ g. Its f is 0 in an empty slot.
type comparison struct{ f, g uint64 }

const leastSlots = 32

func (t *comparisons) slot(f, g uint64) *comparison {
	for i := search.Mix(f, g); ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.f == 0 || s.f == f && s.g/2 == g {
			return s
		}
	}
}

func (t *comparisons) get(f, g uint64) (holds, known bool) {
	if t.count == 0 {
		return false, false
	}
	s := t.slot(f, g)
	return s.g%2 == 1, s.f != 0
}

// fetch brings a slot into the cache. Nothing waits for it, so several misses overlap.
func (t *comparisons) fetch(f, g uint64) {
	if t.count > 0 {
		t.fetched += t.slots[search.Mix(f, g)&uint64(len(t.slots)-1)].f
	}
}

func (t *comparisons) put(f, g uint64, holds bool) {
	if t.count++; 4*t.count > 3*len(t.slots) {
		old := t.slots
		t.slots = make([]comparison, max(leastSlots, 2*len(old)))
		for _, s := range old {
			if s.f != 0 {
				*t.slot(s.f, s.g/2) = s
			}
		}
	}
	s := t.slot(f, g)
	if *s = (comparison{f, 2 * g}); holds {
		s.g++
	}
}

func (t *comparisons) reset() {
	t.slots, t.count = t.slots[:min(len(t.slots), leastSlots)], 0
	clear(t.slots)
}

// bytes allows for the old table beside a doubled one.
func (t *comparisons) bytes() int64 { return 24 * int64(len(t.slots)) }
