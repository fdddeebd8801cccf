package longsum

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
)

const maxShards = 100_000

// A Plan divides one sum into shards that take about equal time. NewPlan and ParsePlan make one.
type Plan struct {
	record planRecord
	engine mobius.Plan
	id     string
}

type planRecord struct {
	call
	mobius.Limits
	Shards [][]mobius.Job `json:"shards"`
}

// NewPlan plans what Sum would compute, in 1 to 100,000 shards. The same arguments
// give the same plan on every machine.
//
// Variant 0 is the fastest. Variants 1 to 9 sieve to other limits, and so add up
// other terms: each is an independent check of the result.
func NewPlan(function string, n *big.Int, shards, variant int) (*Plan, error) {
	switch err := (call{function, n}).check(); {
	case err != nil:
		return nil, err
	case shards < 1 || shards > maxShards:
		return nil, fmt.Errorf("the number of shards must be from 1 to %d, got %d", maxShards, shards)
	case variant < 0 || variant > mobius.MaxVariant:
		return nil, fmt.Errorf("the variant must be from 0 to %d, got %d", mobius.MaxVariant, variant)
	}
	engine := streams[function].Plan(n, variant)
	return planRecord{call{function, new(big.Int).Set(n)}, engine.Limits, engine.Shards(shards)}.plan()
}

// ParsePlan reads a plan's Text.
func ParsePlan(text []byte) (*Plan, error) {
	var r planRecord
	if err := unseal("plan", text, &r); err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	return r.plan()
}

func (r planRecord) plan() (*Plan, error) {
	engine, err := streams[r.Function].Plan(r.N, 0).WithLimits(r.Limits)
	if err != nil {
		return nil, err
	}
	if !engine.IsCoveredBy(slices.Concat(r.Shards...)) {
		return nil, errors.New("its shards do not take each term once")
	}
	return &Plan{r, engine, fmt.Sprintf("%x", sha256.Sum256(seal("plan", r)))}, nil
}

// Text is the plan as it is stored.
func (p *Plan) Text() []byte { return seal("plan", p.record) }

// ID is the SHA-256 of Text, in hexadecimal. Each part and checkpoint carries it.
func (p *Plan) ID() string { return p.id }

// Shards is the number of shards. They are numbered from 0.
func (p *Plan) Shards() int { return len(p.record.Shards) }

// String is the call, such as H(1e19).
func (p *Plan) String() string { return fmt.Sprintf("%s(%s)", p.record.Function, short(p.record.N)) }
