package main

// partitions counts the ways to write n as a sum of parts no larger than most.
func partitions(n, most int) int {
	if n == 0 {
		return 1
	}
	if n < 0 || most == 0 {
		return 0
	}
	return partitions(n-most, most) + partitions(n, most-1)
}

func work(scale int) int {
	total := 0
	for i := 0; i < scale; i++ {
		total += partitions(42, 42)
	}
	return total
}
