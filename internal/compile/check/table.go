package check

import (
	"hash/maphash"
	"iter"
)

// A table maps names to values, and never changes: with returns a new one that
// shares all but O(log n) of its nodes. It is a digital search tree (Knuth,
// TAOCP 6.3) on the names' hashes. The nil table is empty.
type table[V any] struct {
	name     string
	value    V
	children [4]*table[V]
}

var seed = maphash.MakeSeed()

func (t *table[V]) get(name string) (value V) {
	for h := maphash.String(seed, name); t != nil; t, h = t.children[h%4], h/4 {
		if t.name == name {
			return t.value
		}
	}
	return value
}

func (t *table[V]) with(name string, value V) *table[V] {
	link := &t
	for h := maphash.String(seed, name); *link != nil; link, h = &(*link).children[h%4], h/4 {
		if *link = new(**link); (*link).name == name {
			(*link).value = value
			return t
		}
	}
	*link = &table[V]{name: name, value: value}
	return t
}

// since yields the rows of t that it does not share with an earlier table: all of them, for nil.
func (t *table[V]) since(earlier *table[V]) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) { t.walk(earlier, yield) }
}

func (t *table[V]) walk(earlier *table[V], yield func(string, V) bool) bool {
	if t == nil || t == earlier {
		return true
	}
	var shared [4]*table[V]
	if earlier != nil {
		shared = earlier.children
	}
	for i, child := range t.children {
		if !child.walk(shared[i], yield) {
			return false
		}
	}
	return yield(t.name, t.value)
}

// An index gives, for each name, the names that refer to it.
type index struct{ sets *table[*table[bool]] }

func (x *index) set(target, from string, refers bool) {
	x.sets = x.sets.with(target, x.sets.get(target).with(from, refers))
}

// update replaces what a name refers to.
func (x *index) update(from string, before, now map[string]bool) {
	for target := range before {
		if !now[target] {
			x.set(target, from, false)
		}
	}
	for target := range now {
		if !before[target] {
			x.set(target, from, true)
		}
	}
}

func (x *index) of(target string) iter.Seq[string] {
	return func(yield func(string) bool) {
		x.sets.get(target).walk(nil, func(from string, refers bool) bool { return !refers || yield(from) })
	}
}
