// Long literals of constants: each evaluation gives slices and maps of its own.
package main

import "fmt"

type edge struct {
	to     int
	_      bool
	weight float32
	path   []string
}

func rows() [][]int {
	return [][]int{{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, {}, 4: {20: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}
}

func graph() map[[2]int8][]edge {
	return map[[2]int8][]edge{
		{1, 2}: {{1, true, 0.5, []string{"a", "b", "c", "d", "e", "f", "g", "h"}}, {to: 7}},
		{3, 4}: {{2, false, 1.5, []string{"a", "b", "c", "d", "e", "f", "g", "h"}}},
		{5, 6}: {{3, true, 2.5, []string{"a", "b", "c", "d", "e", "f", "g", "h"}}},
	}
}

func main() {
	a, g := rows(), graph()
	a[0][0], g[[2]int8{1, 2}][0].path[0] = -1, "z"
	delete(g, [2]int8{3, 4})
	fmt.Println(a, rows(), a[1] == nil, a[2] == nil, cap(a[4]))
	fmt.Println(g, graph())
	digits := [...]byte{'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3}
	for i := range digits {
		digits[i]++
	}
	fmt.Println(digits)
}
