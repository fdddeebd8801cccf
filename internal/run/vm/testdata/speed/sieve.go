package main

func work(scale int) int {
	total := 0
	for round := 0; round < scale; round++ {
		composite := make([]bool, 1000001)
		for p := 2; p < len(composite); p++ {
			if composite[p] {
				continue
			}
			total++
			for m := p * p; m < len(composite); m += p {
				composite[m] = true
			}
		}
	}
	return total
}
