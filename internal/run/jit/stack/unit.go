package stack

import (
	"go/token"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
)

// A Site is the place in the user's source for which generated code makes a call.
type Site struct {
	Function string
	Role     ir.Role
	Pos      token.Pos
	// InlinedAt is the call of Function, if that was inlined.
	InlinedAt *Site
}

// A Return is an address that a call in generated code returns to.
type Return struct {
	Offset int // in the unit
	// FrameBytes is the distance from SP to the caller's SP.
	FrameBytes int
	// Noted, unless it is 0, is the distance from SP to words that Noted finds.
	Noted int
	Site  *Site
}

// A Unit is generated code in executable memory, which is freed with the Unit. So
// each frame of that code holds its Unit.
type Unit struct {
	// Keep holds all that the code has the address of.
	Keep []unsafe.Pointer
}

// A mapping is the memory of a Unit.
type mapping struct {
	memory  []byte
	returns []Return // by Offset
}

func (m *mapping) start() uintptr { return uintptr(unsafe.Pointer(&m.memory[0])) }

const pageShift = 12 // no page is smaller

var mappings = struct {
	sync.RWMutex
	byPage map[uintptr]*mapping
}{byPage: map[uintptr]*mapping{}}

// floor is at or below every mapping. The program's own code is usually below it, and needs no look-up.
var floor atomic.Uintptr

// Load makes code executable, and returns its address. Its pages are never writable and executable at once.
func (u *Unit) Load(code []byte, returns []Return) (uintptr, error) {
	memory, err := mapExecutable(code)
	if err != nil {
		return 0, err
	}
	m := &mapping{memory, returns}
	m.eachPage(func(page uintptr) {
		if mappings.byPage[page] = m; floor.Load() == 0 || m.start() < floor.Load() {
			floor.Store(m.start())
		}
	})
	runtime.AddCleanup(u, func(m *mapping) {
		m.eachPage(func(page uintptr) { delete(mappings.byPage, page) })
		unmap(m.memory)
	}, m)
	return m.start(), nil
}

func (m *mapping) eachPage(change func(page uintptr)) {
	mappings.Lock()
	defer mappings.Unlock()
	for at := 0; at < len(m.memory); at += 1 << pageShift {
		change((m.start() + uintptr(at)) >> pageShift)
	}
}

// returnAt returns nil unless address is a Return.
func returnAt(address uintptr) *Return {
	if address < floor.Load() {
		return nil
	}
	mappings.RLock()
	m := mappings.byPage[address>>pageShift]
	mappings.RUnlock()
	if m == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(m.returns, int(address-m.start()), func(r Return, offset int) int { return r.Offset - offset })
	if !found {
		return nil
	}
	return &m.returns[i]
}
