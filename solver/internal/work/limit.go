package work

import (
	"fmt"
	"strings"
)

// AtMost returns an error if the named argument is past the limit, which is 1e10 or more.
func AtMost(name string, n, limit uint64) error {
	if n > limit {
		return fmt.Errorf("%s must be at most %s, got %d", name, strings.Replace(fmt.Sprint(float64(limit)), "+", "", 1), n)
	}
	return nil
}
