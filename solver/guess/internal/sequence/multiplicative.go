package sequence

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/ntheory"
)

// A multiplicative rule is scale·f(n + shift), where f(mn) = f(m)·f(n) for coprime m and n.
type multiplicative struct {
	scale     *big.Int
	shift     int
	character character
	general   bellSeries
	special   map[int]bellSeries // for the few small primes that differ
	length    float64            // of its description, in bits
}

// maxSummed is the most values of a multiplicative function that are added up one by one.
const maxSummed = 1e7

func (r *multiplicative) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	primes, err := ntheory.Factor(ctx, new(big.Int).Add(n, integer(r.shift)))
	if err != nil {
		return nil, err
	}
	value := new(big.Int).Set(r.scale)
	for len(primes) > 0 {
		p, e := primes[0], 1
		for e < len(primes) && primes[e].Cmp(p) == 0 {
			e++
		}
		value.Mul(value, r.atPower(p, e))
		primes = primes[e:]
	}
	return value, ctx.Err()
}

func (r *multiplicative) atPower(p *big.Int, e int) *big.Int {
	series, ok := r.special[int(p.Int64())]
	if !ok || !p.IsInt64() {
		series = r.general
	}
	return series.values(p, r.character.at(p), e)[e]
}

func (r *multiplicative) sum(ctx context.Context, n *big.Int) (*big.Int, error) {
	if n.Cmp(integer(maxSummed)) > 0 {
		return nil, errors.New("n must be at most 1e7")
	}
	sum := new(big.Int)
	for k := 1 - r.shift; k <= int(n.Int64()); k++ {
		value, err := r.at(ctx, integer(k))
		if err != nil {
			return nil, err
		}
		sum.Add(sum, value)
	}
	return sum, nil
}

func (r *multiplicative) bits() float64 { return r.length }

func (r *multiplicative) kind() string { return "a multiplicative function" }

func (r *multiplicative) write(n notation.Notation, name string) string {
	text := name + "(n)" + n.Words(" is multiplicative, with ")
	if r.shift != 0 || !isOne(r.scale) {
		inner := nextName(name)
		text = name + "(n) = " + n.Sum(notation.Term{Coefficient: r.scale, Factor: termAt(n, inner, r.shift)}) +
			n.Words(", where ") + inner + n.Words(" is multiplicative, with ")
		name = inner
	}
	for _, p := range slices.Sorted(maps.Keys(r.special)) {
		text += r.special[p].write(n, name, fmt.Sprint(p)) + n.Words("; ")
	}
	if len(r.special) > 0 {
		text += n.Words("otherwise ")
	}
	text += r.general.write(n, name, "p")
	if r.character != 0 {
		text += n.Words(", for the Kronecker symbol ") + n.Math("χ(p) = (%s/p)", n.Int(int(r.character)))
	}
	return text
}
