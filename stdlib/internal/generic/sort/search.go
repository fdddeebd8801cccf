// Package sort stands for the standard package of that name.
package sort

// Search is not generic. It is here so that a cell's condition can be inlined in it.
func Search(n int, holds func(int) bool) int {
	low, high := 0, n
	for low < high {
		if middle := low + (high-low)>>1; holds(middle) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}
