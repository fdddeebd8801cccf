package multsum

// list adds f at each m·r in the segment to its cell, where r > 1 has only the
// primes from this index on. f(m) is value.
func (s *segment) list(m, value uint64, index int) {
	room := s.hi / m
	if value == 0 || room < uint64(s.primes[index]) {
		return
	}
	first, end, values := max(index, s.roughPi(s.lo/m)), s.roughPi(room), s.atPrimes[0]
	weight := newScaler(s.m, value)
	if len(s.sums) == 1 && s.lo >= s.root && first < end {
		addProducts(s.sums[0], s.blocks[0], s.primes[first:end], values[first:end], float64(s.n/m), s.mirror-s.origin, weight)
	} else {
		for i := first; i < end; i++ {
			t := m * uint64(s.primes[i])
			class, cell, product := s.classes.of(t), s.cell(t)-s.origin, weight.times(values[i])
			sum, block := &s.sums[class][cell], &s.blocks[class][cell/blockCells]
			*sum, *block = trim(*sum+product, weight.m), trim(*block+product, weight.m)
		}
	}
	s.pay(compositeCost * float64(max(0, end-first)))
	for i := index; i < end && uint64(s.primes[i])*uint64(s.primes[i]) <= room && !s.stopped; i++ {
		s.list(m*uint64(s.primes[i]), weight.times(values[i]), i)
	}
}

// addProductsGo is the loop of list for one class above √n, where nearly all its time goes.
func addProductsGo(sums, blocks []uint64, primes []uint32, values []uint64, x float64, mirror uint64, weight scaler) {
	values = values[:len(primes)]
	for i, p := range primes {
		cell, product := mirror-uint64(int64(x/float64(p))), weight.times(values[i])
		sums[cell] = trim(sums[cell]+product, weight.m)
		blocks[cell/blockCells] = trim(blocks[cell/blockCells]+product, weight.m)
	}
}
