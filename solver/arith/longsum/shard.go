package longsum

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/bezout-lab/bezout/solver/arith/internal/mobius"
)

// A shardRecord is a checkpoint, or a part, which has no jobs left.
type shardRecord struct {
	Plan  string `json:"plan"`
	Shard int    `json:"shard"`
	mobius.State
}

func (p *Plan) checkShard(shard int) error {
	if shard < 0 || shard >= p.Shards() {
		return fmt.Errorf("the shards of this plan are numbered from 0 to %d, got %d", p.Shards()-1, shard)
	}
	return nil
}

func (p *Plan) read(kind string, shard int, text []byte) (mobius.State, error) {
	var r shardRecord
	err := unseal(kind, text, &r)
	switch {
	case err != nil:
	case r.Plan != p.id:
		err = errors.New("it is from another plan")
	case r.Shard != shard:
		err = fmt.Errorf("it belongs to shard %d", r.Shard)
	case r.Sum == nil || !p.engine.Allows(r.Left) || kind == "part" && len(r.Left) > 0:
		err = errDamaged
	}
	return r.State, err
}

// Checkpoints let Compute go on where an earlier call stopped. The zero value has none.
type Checkpoints struct {
	// Saved is what Save last got for the same shard, or nil. If it is not sound, it is dropped.
	Saved []byte
	// Save gets a checkpoint at the end of the first job after each interval of Every.
	// From the first interval on, it gets one more if the context ends. Calls do not overlap.
	Save  func(checkpoint []byte)
	Every time.Duration
	// Notify hears whether Saved is resumed or dropped.
	Notify func(notice string)
}

// Compute returns the shard's part.
func (p *Plan) Compute(ctx context.Context, shard int, c Checkpoints) (part []byte, err error) {
	if err := p.checkShard(shard); err != nil {
		return nil, err
	}
	state, notice := p.start(shard, c.Saved)
	if notice != "" && c.Notify != nil {
		c.Notify(notice)
	}
	var unsaved *mobius.State
	started := time.Now()
	saved := started
	saveAfter := func(since time.Time) {
		if unsaved != nil && c.Save != nil && time.Since(since) >= c.Every {
			c.Save(seal("checkpoint", shardRecord{p.id, shard, *unsaved}))
			unsaved, saved = nil, time.Now()
		}
	}
	sum, err := streams[p.record.Function].Finish(ctx, p.record.Function, p.engine, state, func(s mobius.State) {
		unsaved = &s
		saveAfter(saved)
	})
	if err != nil {
		if c.Saved != nil { // a sum that was worth a checkpoint still is
			started = time.Time{}
		}
		saveAfter(started)
		return nil, err
	}
	return seal("part", shardRecord{p.id, shard, mobius.State{Sum: sum}}), nil
}

// start returns the state to compute from, and what became of the checkpoint.
func (p *Plan) start(shard int, checkpoint []byte) (state mobius.State, notice string) {
	fresh, name := mobius.State{Sum: new(big.Int), Left: p.record.Shards[shard]}, p.String()
	if checkpoint == nil {
		return fresh, ""
	}
	if p.Shards() > 1 {
		name = fmt.Sprintf("shard %d of %s", shard, p)
	}
	state, err := p.read("checkpoint", shard, checkpoint)
	if err != nil {
		return fresh, fmt.Sprintf("dropping the checkpoint of %s and starting afresh: %v", name, err)
	}
	done := 100 - 100*p.engine.Cost(state.Left...)/max(1, p.engine.Cost(fresh.Left...))
	return state, fmt.Sprintf("resuming %s from its checkpoint, %d%% done", name, done)
}

// CheckPart returns why the text is not the shard's part, or nil.
func (p *Plan) CheckPart(shard int, part []byte) error {
	_, err := p.read("part", shard, part)
	return err
}

// Merge returns the sum's value from the parts of all shards, in order.
func (p *Plan) Merge(parts [][]byte) (*big.Int, error) {
	if len(parts) != p.Shards() {
		return nil, fmt.Errorf("the plan has %d parts, got %d", p.Shards(), len(parts))
	}
	sum := new(big.Int)
	for shard, part := range parts {
		state, err := p.read("part", shard, part)
		if err != nil {
			return nil, fmt.Errorf("part %d: %w", shard, err)
		}
		sum.Add(sum, state.Sum)
	}
	return p.record.result(sum), nil
}
