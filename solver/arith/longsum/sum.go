package longsum

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
)

var streams = map[string]*mobius.Stream{
	"mertens":    mobius.Mertens,
	"totientSum": mobius.Totients,
	// The coprime a < b with a odd and a + b ≤ n. Without the gcd, which is always
	// odd, there are ⌊n²/8⌋ such pairs, and ⌊(k+1)/4⌋ of them have a + b = k.
	"H": mobius.NewStream(mobius.Steps{Value: []int64{0, 0, 1, 1}, Slope: []int64{1, 1, 1, 1}}, []uint64{2}),
}

// A call is a function with its argument.
type call struct {
	Function string   `json:"function"`
	N        *big.Int `json:"n"`
}

func (c call) check() error {
	switch {
	case streams[c.Function] == nil:
		return fmt.Errorf("the sum must be H, mertens or totientSum, got %q", c.Function)
	case c.N == nil:
		return fmt.Errorf("%s: n is nil", c.Function)
	case c.N.Sign() < 0:
		return fmt.Errorf("%s: n must not be negative, got %s", c.Function, abridged(c.N))
	case c.N.Cmp(mobius.MaxN) > 0:
		return fmt.Errorf("%s: n must be at most %s, got %s", c.Function, short(mobius.MaxN), abridged(c.N))
	}
	return nil
}

func abridged(n *big.Int) string {
	if n.BitLen() > 200 {
		return fmt.Sprintf("a number of %d bits", n.BitLen())
	}
	return n.String()
}

// short writes a round number with an exponent.
func short(n *big.Int) string {
	digits := n.String()
	if lead := strings.TrimRight(digits, "0"); len(digits)-len(lead) >= 6 {
		return fmt.Sprintf("%se%d", lead, len(digits)-len(lead))
	}
	return digits
}

// result turns the sum of the call's stream, which it may change, into the call's value.
func (c call) result(sum *big.Int) *big.Int {
	if c.Function == "H" && c.N.BitLen() > 1 { // each pair wins in both orders, and so does (1, 1)
		return sum.Lsh(sum, 1).SetBit(sum, 0, 1)
	}
	return sum
}

// Sum returns the function's value at n, for 0 ≤ n ≤ 1e21. The function is "H",
// "mertens" or "totientSum".
func Sum(ctx context.Context, function string, n *big.Int) (*big.Int, error) {
	c := call{function, n}
	if err := c.check(); err != nil {
		return nil, err
	}
	sum, err := streams[function].AtBig(ctx, function, n)
	if err != nil {
		return nil, err
	}
	return c.result(sum), nil
}
