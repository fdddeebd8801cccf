package rtype

import "unsafe"

// MapFind returns the address of m[*key], or nil. The map's type has descriptor t.
//
//go:linkname MapFind reflect.mapaccess
//go:noescape
func MapFind(t, m, key unsafe.Pointer) unsafe.Pointer

// MapSet sets m[*key] to *elem.
//
//go:linkname MapSet reflect.mapassign0
//go:noescape
func MapSet(t, m, key, elem unsafe.Pointer)

// MapDelete deletes m[*key].
//
//go:linkname MapDelete reflect.mapdelete
//go:noescape
func MapDelete(t, m, key unsafe.Pointer)

// MapClear deletes all of m's entries.
//
//go:linkname MapClear reflect.mapclear
func MapClear(t, m unsafe.Pointer)

// EmptyIfSmall clears m and returns true, unless it has so many entries that a new map would be quicker.
func EmptyIfSmall(t, m unsafe.Pointer) bool {
	const small = 8
	if len(*(*map[int]int)(unsafe.Pointer(&m))) > small {
		return false
	}
	MapClear(t, m)
	return true
}

// MakeMap returns a new map. The last argument must be nil.
//
//go:linkname MakeMap runtime.makemap
func MakeMap(t unsafe.Pointer, hint int, _ unsafe.Pointer) unsafe.Pointer

// These four are quicker, for keys of eight plain bytes and for strings, and values of at most [MaxQuickElem] bytes.

//go:linkname MapFindWord runtime.mapaccess2_fast64
func MapFindWord(t, m unsafe.Pointer, key uint64) (elem unsafe.Pointer, found bool)

//go:linkname MapFindString runtime.mapaccess2_faststr
func MapFindString(t, m unsafe.Pointer, key string) (elem unsafe.Pointer, found bool)

//go:linkname MapPlaceWord runtime.mapassign_fast64
func MapPlaceWord(t, m unsafe.Pointer, key uint64) (elem unsafe.Pointer)

//go:linkname MapPlaceString runtime.mapassign_faststr
func MapPlaceString(t, m unsafe.Pointer, key string) (elem unsafe.Pointer)

// MaxQuickElem is the size of the largest value that a map keeps in its own table.
const MaxQuickElem = 128

// A MapIterator is the state of a range over a map.
type MapIterator struct {
	// These four words are the runtime's.
	key, elem unsafe.Pointer
	_, _      unsafe.Pointer

	t, m    unsafe.Pointer
	started bool
}

//go:linkname startIteration runtime.mapiterinit
func startIteration(t, m unsafe.Pointer, it *MapIterator)

//go:linkname advanceIteration runtime.mapiternext
func advanceIteration(it *MapIterator)

// NewMapIterator returns an iterator over m, whose type has the descriptor t.
func NewMapIterator(t, m unsafe.Pointer) *MapIterator { return &MapIterator{t: t, m: m} }

// Map returns the map's word.
func (it *MapIterator) Map() unsafe.Pointer { return it.m }

// Next returns the addresses of the next entry; key is nil at the end.
func (it *MapIterator) Next() (key, elem unsafe.Pointer) {
	if it.started {
		advanceIteration(it)
	} else {
		startIteration(it.t, it.m, it)
		it.started = true
	}
	return it.key, it.elem
}
