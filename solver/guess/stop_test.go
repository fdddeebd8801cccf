package guess

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// A countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

// Wherever a search is cut short, it gives the error and no half-checked result.
func TestCancellingAtAnyPoint(t *testing.T) {
	formula := func(terms Terms) func(context.Context) error {
		return func(ctx context.Context) error {
			f, err := terms.Formula(ctx)
			if err == nil {
				_, err = f.AtMod(ctx, big.NewInt(200), big.NewInt(10))
			}
			return err
		}
	}
	count := func(p func(a, b int) bool) func(context.Context) error {
		return func(ctx context.Context) error {
			r, err := FindRule(ctx, 2, 16, pair(p))
			if err == nil {
				_, err = r.Count(ctx, big.NewInt(300))
			}
			return err
		}
	}
	residues := apery.terms(0, 20)
	residues.Modulus = big.NewInt(1e9 + 7)
	for name, run := range map[string]func(context.Context) error{
		"a long period": formula(small(func(n int) int { return n/5 + n/7 }).terms(0, 40)),
		"Motzkin":       formula(motzkin.terms(0, 14)),
		"a line":        formula(small(running(line(math.Sqrt2, 0))).terms(0, 30)),
		"totients":      formula(small(totient).terms(1, 30)),
		"Stern":         formula(small(stern).terms(0, 48)),
		"partitions":    formula(small(partitions).terms(0, 20)),
		"residues":      func(ctx context.Context) error { return second(residues.Formula(ctx)) },
		"coprime pairs": count(func(a, b int) bool { return gcd(a, b) == 1 && a%3 == 1 }),
	} {
		whole := &countdown{t.Context(), math.MaxInt}
		if err := run(whole); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for asked, k := math.MaxInt-whole.left, 0; k < asked; k += 1 + asked/5 {
			if err := run(&countdown{t.Context(), k}); !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled at %d of %d: %v", name, k, asked, err)
			}
		}
	}
}

// Whatever is found in short and odd terms gives those terms back.
func TestFormulasGiveTheirOwnTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for range 40 {
		shift, size, flip := random.IntN(4), 1+random.IntN(3), random.IntN(40)
		kinds := []func(int) int{totient, stern, digitSum, line(math.Phi, 0), func(n int) int { return 1 << n }, func(int) int { return random.IntN(size) }}
		kind := kinds[random.IntN(len(kinds))]
		terms := small(func(n int) int { return kind(n+1)*(shift-1) + max(1-max(n-flip, flip-n), 0) }).terms(0, random.IntN(36))
		terms.First = []int{0, 1, 2, -3, 1e18}[random.IntN(5)]
		terms.Modulus = []*big.Int{nil, nil, nil, big.NewInt(1), big.NewInt(6), big.NewInt(101)}[random.IntN(6)]
		f := must(terms.Formula(t.Context()))
		if f.LaTeX() == "" || !f.Found {
			continue
		}
		for i, want := range must(terms.checked()).Values {
			if got, err := f.At(t.Context(), big.NewInt(int64(terms.First+i))); err != nil || got.Cmp(want) != 0 {
				t.Fatalf("%v: %v gives %v, %v at position %d", terms, f, got, err, i)
			}
		}
	}
}
