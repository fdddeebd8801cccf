package ntheory

import (
	"fmt"
	"math"
	"math/big"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A later release may raise these limits.
const (
	// MaxDigits is the most decimal digits in a modulus, or in a number to test or factor.
	MaxDigits = 75_000
	// MaxBits is the most bits in a result: about five million digits.
	MaxBits = 1 << 24

	maxDivisors   = 1e7
	maxPartitions = 1e10 // the largest n
	maxLogPrime   = 1e20 // the largest prime in the order of a logarithm's base
	maxCycles     = 2e11 // of a binomial modulo one prime power
)

var (
	one = big.NewInt(1)

	errTooLarge = fmt.Errorf("the result would have more than %d bits", MaxBits)
)

// atLeast returns an error unless the named argument is least or more.
func atLeast(name string, x *big.Int, least int64) error {
	switch {
	case x.Cmp(big.NewInt(least)) >= 0:
		return nil
	case least == 0:
		return fmt.Errorf("%s must not be negative, got %s", name, brief(x))
	case least == 1:
		return fmt.Errorf("%s must be positive, got %s", name, brief(x))
	}
	return fmt.Errorf("%s must be at least %d, got %s", name, least, brief(x))
}

// short returns an error if the named argument has more than MaxDigits digits.
func short(name string, x *big.Int) error {
	if float64(x.BitLen()-1) > MaxDigits*math.Ln10/math.Ln2 {
		return fmt.Errorf("%s may have at most 75,000 digits, got %s", name, brief(x))
	}
	return nil
}

// positive returns an error unless the named argument is positive and short.
func positive(name string, x *big.Int) error {
	if err := atLeast(name, x, 1); err != nil {
		return err
	}
	return short(name, x)
}

// brief writes x for a message.
func brief(x *big.Int) string {
	if x.BitLen() <= 200 {
		return x.String()
	}
	power, fraction := math.Modf(wide.Log2(x) * math.Log10(2))
	return fmt.Sprintf("about %.3ge%.0f", float64(x.Sign())*math.Pow(10, fraction), power)
}

func fromWord(x uint64) *big.Int { return new(big.Int).SetUint64(x) }
