package support

import (
	"crypto/hkdf"
	"crypto/pbkdf2"
	"hash"
	"hash/maphash"
)

// These are the library's generic functions, instantiated for an interface that holds any argument.
var (
	HashOf          = maphash.Comparable[any]
	WriteComparable = maphash.WriteComparable[any]
	HKDFExtract     = hkdf.Extract[hash.Hash]
	HKDFExpand      = hkdf.Expand[hash.Hash]
	PBKDF2          = pbkdf2.Key[hash.Hash]
)
