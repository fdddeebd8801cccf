package session

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bezout-lab/bezout/internal/check"
	"github.com/bezout-lab/bezout/internal/lower"
	"github.com/bezout-lab/bezout/internal/native/cell"
	"github.com/bezout-lab/bezout/internal/task"
	"github.com/bezout-lab/bezout/internal/vm"
)

type nativeState struct {
	functions cell.Set
	// known is set once the user has used %%native, or been told of it.
	known atomic.Bool
}

func (s *Session) magicNative(ctx context.Context, code string, c Cell) (Result, error) {
	c.Code, c.native = code, true
	s.native.known.Store(true)
	return s.evalAndRecord(ctx, c)
}

// noteNative keeps up with the definitions of a step that has just been
// committed. A function is compiled if the cell that wrote it asked for that.
func (s *Session) noteNative(source *check.Source, lowered *lower.Cell) {
	var own, revised, plain []*vm.Function
	for _, d := range lowered.Definitions {
		switch from := s.checker.Position(d.Pos).Source; {
		case from == source && from.Native:
			own = append(own, d.Function)
		case from == source:
			plain = append(plain, d.Function)
		case from.Native && !s.native.functions.Has(d.Function):
			revised = append(revised, d.Function)
		}
	}
	s.native.functions.Remove(plain)
	if revised != nil {
		s.native.functions.Add("", revised, nil)
	}
	if source != nil && source.Native {
		s.native.functions.Add(source.Text, own, lowered.Body)
	}
}

// updateNative compiles what a step needs. It fails only on an interrupt.
func (s *Session) updateNative(ctx context.Context) error {
	for {
		err := s.native.functions.Update(ctx)
		switch {
		case ctx.Err() != nil:
			return ErrInterrupted
		case err == nil:
			return nil
		}
		s.warnf("Running interpreted: %s.\n", strings.Join(strings.Fields(err.Error()), " "))
	}
}

const (
	probeInterval = 100 * time.Millisecond
	// slowInterpreting is how much of it earns the suggestion.
	slowInterpreting = 3 * time.Second
)

// suggestNative samples what t is doing, until stop is called.
func (s *Session) suggestNative(t *task.Task) (stop func()) {
	if s.native.known.Load() {
		return func() {}
	}
	over, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		interpreting := func() bool { return false }
		for spent := time.Duration(0); spent < slowInterpreting; interpreting = t.Probe() {
			select {
			case <-over:
				return
			case <-time.After(probeInterval):
			}
			if interpreting() {
				spent += probeInterval
			}
		}
		interpreting()
		s.native.known.Store(true)
		s.warnf("This code is interpreted. Start a cell with %%%%native to compile it, and the functions that it calls.\n")
	}()
	return func() {
		close(over)
		<-ended
	}
}
