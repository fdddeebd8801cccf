package engine

import (
	"context"
	"go/token"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/native/cell"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

type nativeState struct {
	functions cell.Set
	// known is set once the user has used %%native, or been told of it.
	known atomic.Bool
	// building is all the time that compiling has taken, which timings leave out.
	building time.Duration
}

// Building is all the time that compiling has taken.
func (e *Engine) Building() time.Duration { return e.native.building }

// nativeDirective is the line that stands for %%native in a cell of a script. It
// is not "// %%native", which is how a notebook's user turns the magic off.
const nativeDirective = "//bezout:native\n"

// withNativeDirectives starts each cell of a script with the directive.
func withNativeDirectives(script string) (marked string) {
	for _, cell := range syntax.Cells(&syntax.Source{Text: script}) {
		code, hasMarker := strings.CutPrefix(cell.Text(), syntax.CellMarker)
		if hasMarker {
			marked += syntax.CellMarker
		}
		if !syntax.HasDirective(code, nativeDirective) {
			marked += nativeDirective
		}
		marked += code
	}
	return marked
}

// nativeCellAt returns the text of the cell around a place if that cell is to
// be compiled, and otherwise "".
func nativeCellAt(at syntax.Position) string {
	if at.Source == nil || !at.Source.Native && !strings.Contains(at.Source.Text, nativeDirective) {
		return ""
	}
	for _, cell := range syntax.Cells(at.Source) {
		if cell.Start <= at.Offset && at.Offset < cell.End && (at.Source.Native || syntax.HasDirective(cell.Text(), nativeDirective)) {
			return cell.Text()
		}
	}
	return ""
}

// noteNative keeps up with the definitions of a step that has just been
// committed. A function is compiled if the cell that wrote it asked for that.
func (e *Engine) noteNative(source *syntax.Source, lowered *lower.Cell) {
	asks := source != nil && (source.Native || strings.Contains(source.Text, nativeDirective))
	if asks {
		e.native.known.Store(true)
	}
	var own, revised, plain []*vm.Function
	var text string
	for _, d := range lowered.Definitions {
		switch at := e.checker.Position(d.Pos); {
		case at.Source != source:
			if nativeCellAt(at) != "" && !e.native.functions.Has(d.Function) {
				revised = append(revised, d.Function)
			}
		case asks && nativeCellAt(at) != "":
			own, text = append(own, d.Function), nativeCellAt(at)
		default:
			plain = append(plain, d.Function)
		}
	}
	e.native.functions.Remove(plain)
	if revised != nil {
		e.native.functions.Add("", revised, nil)
	}
	if !asks {
		e.native.functions.Adopt(append(plain, lowered.Body), func(pos token.Pos) bool { return nativeCellAt(e.checker.Position(pos)) != "" })
		return
	}
	if around := e.nativeCellOfBody(source, lowered.Body); around != "" {
		e.native.functions.Add(around, own, lowered.Body)
	} else {
		e.native.functions.Add(text, own, nil)
	}
}

// nativeCellOfBody is nativeCellAt for a step's statements.
func (e *Engine) nativeCellOfBody(source *syntax.Source, body *vm.Function) string {
	for _, op := range body.Code().Ops() {
		if at := e.checker.Position(op.Pos); at.Source == source {
			return nativeCellAt(at)
		}
	}
	return ""
}

// updateNative compiles what a step needs. It fails only on an interrupt.
func (e *Engine) updateNative(ctx context.Context) error {
	start := time.Now()
	defer func() { e.native.building += time.Since(start) }()
	for {
		err := e.native.functions.Update(ctx)
		switch {
		case ctx.Err() != nil:
			return ErrInterrupted
		case err == nil:
			return nil
		}
		e.warnf("Running interpreted: %s.\n", strings.Join(strings.Fields(err.Error()), " "))
	}
}

const (
	probeInterval = 100 * time.Millisecond
	// slowInterpreting is how much of it earns the suggestion.
	slowInterpreting = 3 * time.Second
)

// suggestNative samples what t is doing, until stop is called.
func (e *Engine) suggestNative(t *task.Task) (stop func()) {
	if e.native.known.Load() {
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
		e.native.known.Store(true)
		e.tipf("This code is interpreted. Start a cell with %%%%native to compile it, and the functions that it calls.\n")
	}()
	return func() {
		close(over)
		<-ended
	}
}
