package main

import "math/bits"

type cell struct{ row, column int }

// survey finds the cheapest ways across a random grid, counts them, and sums over the primes among their costs.
func survey(n int, seed int) (total int, ways int, mean float64) {
	const modulus = 1_000_000_007
	grid := make([][]int, n)
	for i := range grid {
		grid[i] = make([]int, n)
		for j := range grid[i] {
			seed = seed * 48271 % 2147483647
			grid[i][j] = seed%9 + 1
		}
	}

	// Dijkstra's algorithm, with a bucket for each cost.
	cost := map[cell]int{{0, 0}: 0}
	buckets := make([][]cell, 18*n+10)
	buckets[0] = append(buckets[0], cell{0, 0})
	steps := []cell{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}
	var order []cell
	for d := 0; d < len(buckets); d++ {
		for _, at := range buckets[d] {
			if cost[at] != d {
				continue
			}
			order = append(order, at)
			for _, step := range steps {
				next := cell{at.row + step.row, at.column + step.column}
				if next.row < 0 || next.row >= n || next.column < 0 || next.column >= n {
					continue
				}
				through := d + grid[next.row][next.column]
				if old, seen := cost[next]; !seen || through < old {
					cost[next] = through
					buckets[through] = append(buckets[through], next)
				}
			}
		}
	}

	count := make([]int, n*n)
	count[0] = 1
	highest := 1
	for _, at := range order {
		highest = max(highest, cost[at])
		for _, step := range steps {
			from := cell{at.row - step.row, at.column - step.column}
			if before, ok := cost[from]; ok && before+grid[at.row][at.column] == cost[at] {
				i := at.row*n + at.column
				count[i] = (count[i] + count[from.row*n+from.column]) % modulus
			}
		}
	}
	ways = count[n*n-1]

	composite := make([]bool, highest+1)
	composite[0], composite[1] = true, true
	for p := 2; p*p <= highest; p++ {
		if composite[p] {
			continue
		}
		for q := p * p; q <= highest; q += p {
			composite[q] = true
		}
	}

	primes := 0
	for _, at := range order {
		c := cost[at]
		if composite[c] {
			continue
		}
		primes++
		mean += float64(c)
		digits := 0
		for x := c; x > 0; x /= 10 {
			digits += x % 10
		}
		power, base := 1, c
		for e := digits; e > 0; e >>= 1 {
			if e&1 == 1 {
				power = power * base % modulus
			}
			base = base * base % modulus
		}
		a, b := at.row+1, at.column+1
		for b != 0 {
			a, b = b, a%b
		}
		switch {
		case a == 1:
			total += power
		case bits.OnesCount(uint(c))%2 == 0:
			total += power * a
		default:
			total += modulus - power
		}
		total %= modulus
	}

	mean /= float64(max(primes, 1))
	return total, ways, mean
}
