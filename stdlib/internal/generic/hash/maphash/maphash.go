// Package maphash stands for hash/maphash.
package maphash

import (
	"hash/maphash"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

func Comparable[T comparable](seed maphash.Seed, v T) uint64 { return support.HashOf(seed, v) }

func WriteComparable[T comparable](h *maphash.Hash, x T) { support.WriteComparable(h, x) }
