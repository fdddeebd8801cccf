package exact

import (
	"math/big"
	"unsafe"
)

// A Recycler lets a loop use the storage of its dead Ints again. In a loop such as
// "a, b = b, a+b", allocating and collecting would take far longer than adding.
//
// Between iterations, the loop calls Keep with every Int that is still live, and
// then Reclaim. Any other Int that came from the Recycler may then change.
type Recycler struct {
	buffers [8]struct {
		words      []big.Word
		lent, kept bool
	}
}

// Add is x + y.
func (r *Recycler) Add(x, y Int) Int {
	if bothSmall(x, y) {
		return Add(x, y)
	}
	return adopt(new(big.Int).SetBits(r.lend(max(wordCount(x), wordCount(y))+1)).Add(x.view(), y.view()))
}

// Sub is x - y.
func (r *Recycler) Sub(x, y Int) Int { return r.Add(x, Neg(y)) }

// Mul is x * y.
func (r *Recycler) Mul(x, y Int) Int {
	if bothSmall(x, y) || !isShort(x) && y.big != "" || !isShort(y) && x.big != "" {
		return Mul(x, y) // the storage is nothing beside such a product
	}
	return adopt(new(big.Int).SetBits(r.lend(wordCount(x)+wordCount(y))).Mul(x.view(), y.view()))
}

// lend returns an empty slice with at least the given capacity.
func (r *Recycler) lend(words int) []big.Word {
	for i := range r.buffers {
		if b := &r.buffers[i]; !b.lent {
			if cap(b.words) < words || cap(b.words) > 2*words+4 {
				b.words = allocate(words + words/8 + 2) // numbers that grow will need more
			}
			b.lent = true
			return b.words
		}
	}
	return allocate(words)
}

// Keep exempts x from the next Reclaim.
func (r *Recycler) Keep(x Int) {
	if x.big == "" {
		return
	}
	for i := range r.buffers {
		if b := &r.buffers[i]; unsafe.SliceData(b.words) == &x.words()[0] {
			b.kept = true
		}
	}
}

// Reclaim takes back the storage of every Int that was not kept since the last call.
func (r *Recycler) Reclaim() {
	for i := range r.buffers {
		b := &r.buffers[i]
		b.lent, b.kept = b.kept, false
	}
}
