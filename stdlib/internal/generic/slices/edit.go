package slices

import "math"

func Clone[S ~[]E, E any](s S) S { return append(s[:0:0], s...) }

func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	lacking := n - (cap(s) - len(s))
	if lacking <= 0 {
		return s
	}
	return append(s[:cap(s)], make(S, lacking)...)[:len(s)]
}

func Concat[S ~[]E, E any](slices ...S) S {
	total := 0
	for _, s := range slices {
		if len(s) > math.MaxInt-total {
			panic("len out of range")
		}
		total += len(s)
	}
	var joined S
	joined = Grow(joined, total)
	for _, s := range slices {
		joined = append(joined, s...)
	}
	return joined
}

func Repeat[S ~[]E, E any](x S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if count > 0 && len(x) > math.MaxInt/count {
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for filled := copy(repeated, x); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

func Reverse[S ~[]E, E any](s S) {
	last := len(s) - 1
	for i := range len(s) / 2 {
		s[i], s[last-i] = s[last-i], s[i]
	}
}

func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	_ = s[i:] // panics as Go's does
	return splice(s, i, i, v)
}

func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j]
	_ = s[j:]
	return splice(s, i, j, v)
}

func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)]
	return shorten(s, i+copy(s[i:], s[j:]))
}

// splice puts v, which may be part of s, in the place of s[i:j].
func splice[S ~[]E, E any](s S, i, j int, v []E) S {
	end := i + len(v)
	total := end + len(s) - j
	var spliced S
	switch {
	case total <= len(s):
		copy(s[i:], v)
		copy(s[end:], s[j:])
		return shorten(s, total)
	case j == len(s):
		return append(s[:i], v...)
	case total > cap(s):
		spliced = append(s[:i], make(S, total-i)...)
	default:
		spliced, v = s[:total], Clone(v)
	}
	copy(spliced[end:], s[j:])
	copy(spliced[i:], v)
	return spliced
}

// shorten keeps n elements and zeroes the rest.
func shorten[S ~[]E, E any](s S, n int) S {
	clear(s[n:])
	return s[:n]
}

func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for i := range s {
		if e := s[i]; !del(e) {
			s[kept] = e
			kept++
		}
	}
	return shorten(s, kept)
}

func Compact[S ~[]E, E comparable](s S) S {
	return CompactFunc(s, func(a, b E) bool { return a == b })
}

func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	kept := min(1, len(s))
	for i := 1; i < len(s); i++ {
		if !eq(s[i], s[i-1]) {
			s[kept] = s[i]
			kept++
		}
	}
	return shorten(s, kept)
}
