package ssa

// A Slab hands out parts of larger allocations. That makes compiling quicker.
type Slab[T any] struct {
	spare []T
	total int
}

// Take returns n zero items.
func (s *Slab[T]) Take(n int) []T {
	if len(s.spare) < n {
		s.spare = make([]T, max(n, 16+min(s.total/2, 240)))
	}
	taken := s.spare[:n:n]
	s.spare, s.total = s.spare[n:], s.total+n
	return taken
}

// New returns one.
func (s *Slab[T]) New() *T { return &s.Take(1)[0] }

// withRoom returns items, moved if need be so that there is room for one more.
func withRoom[T any](items []T, s *Slab[T]) []T {
	if len(items) < cap(items) {
		return items
	}
	return append(s.Take(max(2, 2*len(items)))[:0], items...)
}
