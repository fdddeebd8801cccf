// Package heaps reads positions of heap games.
package heaps

import (
	"strconv"
	"strings"
)

// A Position is the sizes of some heaps.
type Position []int

// Parse reads one position from each line.
func Parse(text string) ([]Position, error) {
	var all []Position
	for line := range strings.Lines(text) {
		var p Position
		for word := range strings.FieldsSeq(line) {
			size, err := strconv.Atoi(word)
			if err != nil {
				return nil, err
			}
			p = append(p, size)
		}
		all = append(all, p)
	}
	return all, nil
}

// Orders counts the ways to take the stones one at a time. It uses the prelude's exact Int.
func (p Position) Orders() Int {
	ways, taken := Int(1), 0
	for _, size := range p {
		for i := 1; i <= size; i++ {
			taken++
			ways = ways * taken / i
		}
	}
	return ways
}
