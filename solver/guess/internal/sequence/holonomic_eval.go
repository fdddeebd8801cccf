package sequence

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/guess/internal/field"
	"github.com/bezout-lab/bezout/solver/progress"
)

const (
	// maxProductBits bounds the numbers in an exact evaluation, before the division at its end.
	maxProductBits = 1 << 25
	maxWordSteps   = 2e9
)

// steps is how often the recurrence must be applied to reach n, which is 0 or
// less for one of the first terms. It stops counting past maxWordSteps.
func (r *holonomic) steps(n *big.Int) int {
	steps := new(big.Int).Sub(n, integer(r.start+len(r.first)-1))
	if steps.Cmp(integer(maxWordSteps)) > 0 {
		return maxWordSteps + 1
	}
	return int(steps.Int64())
}

// A matrix takes the last terms, newest first, and a 1 to later such vectors,
// times the number in its last corner.
type matrix [][]*big.Int

// at multiplies the steps' matrices by binary splitting, so that the large numbers
// meet in few multiplications (Chudnovsky and Chudnovsky, 1988). It costs about
// order³ products of numbers with n·degree·log n bits.
func (r *holonomic) at(ctx context.Context, n *big.Int) (*big.Int, error) {
	order, steps := len(r.first), r.steps(n)
	if steps <= 0 {
		return new(big.Int).Set(r.first[order-1+steps]), nil
	}
	stepBits := slices.MaxFunc(slices.Concat(r.step(n)...), (*big.Int).CmpAbs).BitLen()
	if steps*max(stepBits, 1) > maxProductBits {
		return nil, fmt.Errorf("n is too large: %s takes a step for each term, and reaches about %d; AtMod goes further", r.kind(), maxProductBits/max(stepBits, 1))
	}
	m := r.product(ctx, r.start+order, steps)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	value := m[0][order]
	for i, c := range m[0][:order] {
		value.Add(value, c.Mul(c, r.first[order-1-i]))
	}
	if isZero(m[order][order]) {
		return nil, errors.New("the recurrence divides by 0 before it reaches n")
	} else if _, rest := value.QuoRem(value, m[order][order], new(big.Int)); !isZero(rest) {
		return nil, errors.New("the recurrence gives a fraction there, so the guess was wrong")
	}
	return value, nil
}

func (r *holonomic) step(n *big.Int) matrix {
	order := len(r.first)
	m := make(matrix, order+1)
	for i := range m {
		m[i] = zeros(order + 1)
	}
	m[0][order], m[order][order] = r.free.at(n), r.lead.at(n)
	for i, p := range r.coefficients {
		if m[0][i] = p.at(n); i > 0 {
			m[i][i-1] = m[order][order]
		}
	}
	return m
}

// product is the matrix of count steps from index n, unless ctx ends.
func (r *holonomic) product(ctx context.Context, n, count int) matrix {
	if count == 1 || ctx.Err() != nil {
		return r.step(integer(n))
	}
	early, late := r.product(ctx, n, count/2), r.product(ctx, n+count/2, count-count/2)
	m, term := make(matrix, len(early)), new(big.Int)
	for i := range m {
		m[i] = zeros(len(m))
		for k, c := range late[i] {
			for j := 0; j < len(m) && !isZero(c) && (count < 1<<10 || ctx.Err() == nil); j++ {
				m[i][j].Add(m[i][j], term.Mul(c, early[k][j]))
			}
		}
	}
	return m
}

// atMod takes n steps in words, and divides once at the end. If that division is
// impossible modulo m, it falls back on the exact value.
func (r *holonomic) atMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	steps := r.steps(n)
	f, ok := field.Of(m)
	if steps > maxWordSteps {
		return nil, fmt.Errorf("n must be at most 2e9: %s takes a step for each term", r.kind())
	} else if ok && steps > 0 {
		if value, ok := r.inWords(ctx, steps, f); ok || ctx.Err() != nil {
			return new(big.Int).SetUint64(value), ctx.Err()
		}
	}
	if r.modular && steps > 0 {
		return nil, fmt.Errorf("the recurrence divides by a multiple of %v before it reaches n, so the terms do not determine the value", m)
	}
	value, err := r.at(ctx, n)
	if err != nil && ctx.Err() == nil && ok {
		return nil, fmt.Errorf("the recurrence divides by numbers that share a factor with %v, and the exact value is out of reach", m)
	}
	return reduce(value, m), err
}

func (r *holonomic) inWords(ctx context.Context, steps int, f field.Field) (value uint64, ok bool) {
	const perCheck = 1 << 16
	// Each polynomial is stepped on through its table of differences, by additions alone.
	var tables [][]uint64
	for _, p := range append(slices.Clip(r.coefficients), r.free, r.lead) {
		var values, table []*big.Int
		for k := range p {
			values = append(values, p.at(integer(r.start+len(r.first)+k)))
		}
		for ; len(values) > 0; values = differences(values, 1) {
			table = append(table, values[0])
		}
		tables = append(tables, f.Reduce(table))
	}
	// The state is the denominator, and then the numerators of the last terms.
	order, state := len(r.first), append([]uint64{f.Int(1)}, f.Reduce(r.first)...)
	values, report := make([]uint64, len(tables)), progress.From(ctx)
	if steps > perCheck {
		defer report("AtMod", 1)
	}
	for step := 1; step <= steps; step++ {
		for i, table := range tables {
			values[i] = table[0]
			for k := 1; k < len(table); k++ {
				table[k-1] = f.Add(table[k-1], table[k])
			}
		}
		next, lead := f.Predict(values[:order+1], state), values[order+1]
		state[0] = f.Mul(state[0], lead)
		for i := 1; i < order; i++ {
			state[i] = f.Mul(state[i+1], lead)
		}
		if state[order] = next; step%perCheck == 0 {
			if report("AtMod", float64(step)/float64(steps+1)); ctx.Err() != nil || f.Inverse(state[0]) == 0 {
				return 0, false
			}
		}
	}
	inverse := f.Inverse(state[0])
	return f.Mul(state[order], inverse), inverse != 0 || f == 1
}

func (r *holonomic) sum(ctx context.Context, n *big.Int) (*big.Int, error) {
	return r.summed(new(big.Int)).at(ctx, n)
}

// summed returns the recurrence for before + a(start) + … + a(n), which is one order higher.
func (r *holonomic) summed(before *big.Int) *holonomic {
	sums := &holonomic{lead: r.lead, free: r.free, start: r.start - 1, first: []*big.Int{before}}
	for i, term := range r.first {
		sums.first = append(sums.first, new(big.Int).Add(sums.first[i], term))
	}
	sums.coefficients = []polynomial{r.lead.clone()}
	for i, p := range r.coefficients {
		sums.coefficients = append(sums.coefficients, p.clone())
		for k, c := range p {
			sums.coefficients[i][k].Add(sums.coefficients[i][k], c)
			sums.coefficients[i+1][k].Neg(c)
		}
	}
	return sums
}
