package codegen

// lists has a list of numbers for each key, all in one array.
type lists struct {
	ends, items []int32
}

type pair struct{ key, item int32 }

// group returns the items of each key below keys, in the order of pairs.
func group(pairs []pair, keys int) lists {
	l := lists{make([]int32, keys+2), make([]int32, len(pairs))}
	for _, p := range pairs {
		l.ends[p.key+2]++
	}
	for key := range keys {
		l.ends[key+2] += l.ends[key+1]
	}
	for _, p := range pairs {
		l.items[l.ends[p.key+1]] = p.item
		l.ends[p.key+1]++
	}
	return l
}

func (l *lists) of(key int) []int32 { return l.items[l.ends[key]:l.ends[key+1]] }
