package search

import (
	"math"
	"sync"
	"sync/atomic"
)

// Values holds a code for each numbered position, 0 until it is set. It takes
// two bytes a position, and reading takes no lock.
type Values struct {
	pages atomic.Pointer[[]*page]

	mu    sync.Mutex  // for writers, and for large
	large map[int]int // the codes that are stored as tooLarge
	bytes atomic.Int64
}

// The codes of an impartial game's positions.
const (
	unknown = iota
	won     // with a Grundy value that is not known
	lost    // and lost + v is the Grundy value v

	tooLarge = math.MaxUint16
)

const pageSize = 1 << 12

// A page holds two codes in each word, since Go has no smaller atomic one.
type page [pageSize / 2]atomic.Uint32

// A view reads the codes of the pages that existed when it was taken.
type view []*page

func (v *Values) view() view {
	if v != nil {
		if pages := v.pages.Load(); pages != nil {
			return *pages
		}
	}
	return nil
}

// at gives tooLarge for any code from there up.
func (v view) at(p int) int {
	if i := uint(p) / pageSize; i < uint(len(v)) {
		return int(uint16(v[i][uint(p)%pageSize/2].Load() >> (p << 4 & 31)))
	}
	return unknown
}

// firstLost returns the index of the first position that is known to be lost, or -1.
func (v view) firstLost(positions []int) int {
	if v != nil {
		for i, p := range positions {
			if v.at(p) == lost {
				return i
			}
		}
	}
	return -1
}

// mark sets seen[code] for the code of each position, or its last entry for a larger code.
// Inlined, this hot loop would run out of registers.
//
//go:noinline
func (v view) mark(positions []int, seen []bool) {
	top := uint(len(seen) - 1)
	_ = seen[top]
	for _, p := range positions {
		seen[min(uint(v.at(p)), top)] = true
	}
}

func (v *Values) at(p int) int {
	code := v.view().at(p)
	if code == tooLarge {
		v.mu.Lock()
		defer v.mu.Unlock()
		return v.large[p]
	}
	return code
}

// Lost reports whether p is known to be lost. Nil Values know nothing.
func (v *Values) Lost(p int) bool { return v.view().at(p) == lost }

// set keeps the larger code, so that a Grundy value is never forgotten.
func (v *Values) set(p, code int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	pages := v.view()
	for p/pageSize >= len(pages) {
		grown := append([]*page(pages), new(page))
		pages = grown
		v.pages.Store(&grown)
		v.bytes.Add(2 * pageSize)
	}
	if code >= tooLarge {
		if v.large == nil {
			v.large = map[int]int{}
		}
		v.large[p], code = code, tooLarge
		v.bytes.Add(64)
	}
	if old := pages.at(p); code > old {
		pages[p/pageSize][p%pageSize/2].Add(uint32(code-old) << (p % 2 * 16))
	}
}
