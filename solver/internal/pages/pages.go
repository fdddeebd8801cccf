// Package pages allocates large tables. The first touch of a page of memory
// can cost more than computing its entries, and a shard pays that for each table.
package pages

import "unsafe"

// smallest is the bytes below which a table's pages are not worth a system call.
const smallest = 1 << 17

// Make is make([]T, n), for a table that will be filled.
func Make[T any, N int | uint64](n N) []T {
	table := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(table[0]); size >= smallest {
		prepare(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), size))
	}
	return table
}
