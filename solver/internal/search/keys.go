package search

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// Keys numbers byte strings from 0. It holds no pointers, so it costs the
// collector nothing, and its size is known exactly.
type Keys struct {
	mu    sync.Mutex
	text  []byte    // all keys, end to end
	ends  []int     // of each key in text
	slots []keySlot // a hash table, at most three quarters full
	bytes atomic.Int64

	fetched int // keeps the compiler from dropping reads that only fill the cache
}

type keySlot struct {
	tag  uint64 // a short key itself, which spares two cache misses, or a long one's hash
	next int    // the key's number + 1, and 0 in an empty slot
}

const longKey = 1 << 63

var keySeed = maphash.MakeSeed()

func tagOf(key []byte) uint64 {
	if len(key) >= 8 {
		return maphash.Bytes(keySeed, key) | longKey
	}
	tag := uint64(1)
	for _, b := range key {
		tag = tag<<8 | uint64(b)
	}
	return tag
}

// Number copies the key if it is new.
func (k *Keys) Number(key []byte) int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.number(key)
}

// numberAll replaces each entry of list that is not negative, which is where a key
// ends in text, by the key's number.
func (k *Keys) numberAll(text []byte, list []int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	// Reading all slots first, with no branch on them, lets their cache misses overlap.
	start := 0
	for _, end := range list {
		if end >= 0 {
			k.fetched += k.slots[Mix(tagOf(text[start:end]), 0)&uint64(len(k.slots)-1)].next
			start = end
		}
	}
	start = 0
	for i, end := range list {
		if end >= 0 {
			list[i], start = k.number(text[start:end]), end
		}
	}
}

func (k *Keys) number(key []byte) int {
	if 4*len(k.ends) >= 3*len(k.slots) {
		k.grow()
	}
	tag := tagOf(key)
	slot := k.probe(tag, func(s keySlot) bool {
		return s.tag == tag && (tag < longKey || bytes.Equal(k.key(s.next-1), key))
	})
	if slot.next == 0 {
		k.text = append(room(k.text, len(key)), key...)
		k.ends = append(room(k.ends, 1), len(k.text))
		*slot = keySlot{tag, len(k.ends)}
		k.bytes.Store(int64(cap(k.text) + 8*cap(k.ends) + 16*len(k.slots)))
	}
	return slot.next - 1
}

// probe returns the first slot for the tag that matches or is empty.
func (k *Keys) probe(tag uint64, matches func(keySlot) bool) *keySlot {
	for i := Mix(tag, 0); ; i++ {
		if slot := &k.slots[i&uint64(len(k.slots)-1)]; slot.next == 0 || matches(*slot) {
			return slot
		}
	}
}

// Mix hashes two words.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9E3779B97F4A7C15, b^0xD6E8FEB86659FD93)
	return high ^ low
}

func (k *Keys) grow() {
	old := k.slots
	k.slots = make([]keySlot, max(16, 2*len(old)))
	for _, slot := range old {
		if slot.next != 0 {
			*k.probe(slot.tag, func(keySlot) bool { return false }) = slot
		}
	}
}

// Key is the inverse of Number. Its result must not be changed.
func (k *Keys) Key(p int) []byte {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.key(p)
}

func (k *Keys) key(p int) []byte {
	if p == 0 {
		return k.text[:k.ends[0]]
	}
	return k.text[k.ends[p-1]:k.ends[p]]
}

// Sort puts last the keys that are short, or begin with small numbers.
func (k *Keys) Sort(positions []int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	slices.SortFunc(positions, func(p, q int) int {
		a, b := k.key(q), k.key(p)
		return cmp.Or(cmp.Compare(len(a), len(b)), bytes.Compare(a, b))
	})
}

// Bytes is the size of the table.
func (k *Keys) Bytes() int64 { return k.bytes.Load() }
