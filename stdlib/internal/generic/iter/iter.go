// Package iter stands for the standard package of that name.
package iter

import (
	"iter"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

func Pull[V any](seq iter.Seq[V]) (func() (V, bool), func()) {
	var value V
	advance, stop := support.Pull(func(pause func() bool) {
		seq(func(v V) bool {
			value = v
			return pause()
		})
	})
	return func() (V, bool) {
		if advance() {
			return value, true
		}
		var zero V
		return zero, false
	}, stop
}

func Pull2[K, V any](seq iter.Seq2[K, V]) (func() (K, V, bool), func()) {
	var key K
	var value V
	advance, stop := support.Pull(func(pause func() bool) {
		seq(func(k K, v V) bool {
			key, value = k, v
			return pause()
		})
	})
	return func() (K, V, bool) {
		if advance() {
			return key, value, true
		}
		var zeroKey K
		var zero V
		return zeroKey, zero, false
	}, stop
}
