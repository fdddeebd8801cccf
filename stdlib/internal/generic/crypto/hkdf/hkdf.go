// Package hkdf stands for crypto/hkdf.
package hkdf

import (
	"hash"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

func Extract[H hash.Hash](h func() H, secret, salt []byte) ([]byte, error) {
	return support.HKDFExtract(func() hash.Hash { return h() }, secret, salt)
}

func Expand[H hash.Hash](h func() H, pseudorandomKey []byte, info string, keyLength int) ([]byte, error) {
	return support.HKDFExpand(func() hash.Hash { return h() }, pseudorandomKey, info, keyLength)
}

func Key[H hash.Hash](h func() H, secret, salt []byte, info string, keyLength int) ([]byte, error) {
	key, err := Extract(h, secret, salt)
	if err != nil {
		return nil, err
	}
	return Expand(h, key, info, keyLength)
}
