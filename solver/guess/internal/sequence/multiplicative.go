package sequence

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith"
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
	last := new(big.Int).Add(n, integer(r.shift))
	if !last.IsUint64() {
		return nil, errors.New("n is too large for a sum of a multiplicative function")
	}
	sum, err := arith.MultSum(ctx, last.Uint64(), func(z *big.Int, p uint64, e int) { z.Set(r.atPower(new(big.Int).SetUint64(p), e)) }, nil)
	if err != nil {
		return nil, err
	}
	return sum.Mul(sum, r.scale), nil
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
