package main

const modulus = 1000000007

func mul(a, b int) int { return a * b % modulus }

func power(x, n int) int {
	result := 1
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result = mul(result, x)
		}
		x = mul(x, x)
	}
	return result
}

func work(scale int) int {
	total := 0
	for round := 0; round < scale; round++ {
		for x := 1; x <= 20000; x++ {
			total += power(x, modulus-2)
		}
	}
	return total
}
