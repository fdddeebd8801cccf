package ssa

// definitions has the values of variables at the ends of blocks. It is a hash table with
// linear probing: it is asked so often that a Go map would show in the time of compiling.
type definitions struct {
	entries []definition
	count   int
}

type definition struct {
	key   uint64
	value *Value
}

func definitionKey(name Variable, block *Block) uint64 { return uint64(name)<<32 | uint64(block.Index) }

// entry returns that of key, or else the empty one where it belongs.
func (d *definitions) entry(key uint64) *definition {
	for i := int(key * 0x9E3779B97F4A7C15 >> 40); ; i++ {
		if e := &d.entries[i&(len(d.entries)-1)]; e.value == nil || e.key == key {
			return e
		}
	}
}

func (d *definitions) find(name Variable, block *Block) *Value {
	return d.entry(definitionKey(name, block)).value
}

func (d *definitions) set(name Variable, block *Block, x *Value) {
	if 2*d.count >= len(d.entries) {
		old := d.entries
		d.entries = make([]definition, 4*len(old))
		for _, e := range old {
			if e.value != nil {
				*d.entry(e.key) = e
			}
		}
	}
	e := d.entry(definitionKey(name, block))
	if e.value == nil {
		d.count++
	}
	*e = definition{definitionKey(name, block), x}
}
