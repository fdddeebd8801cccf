// Package pbkdf2 stands for crypto/pbkdf2.
package pbkdf2

import (
	"hash"

	"github.com/bezout-lab/bezout/stdlib/internal/generic/support"
)

func Key[H hash.Hash](h func() H, password string, salt []byte, iter, keyLength int) ([]byte, error) {
	return support.PBKDF2(func() hash.Hash { return h() }, password, salt, iter, keyLength)
}
