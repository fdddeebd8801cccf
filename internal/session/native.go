package session

import (
	"context"
	"go/scanner"
	"go/token"
	"strings"
	"sync/atomic"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/native/cell"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

type nativeState struct {
	functions cell.Set
	// known is set once the user has used %%native, or been told of it.
	known atomic.Bool
	// building is all the time that compiling has taken, which timings leave out.
	building times
}

const nativeMagic = "%%native"

// nativeDirective is the line that stands for %%native in a cell of a script. It
// is not "// %%native", which is how a notebook's user turns the magic off.
const nativeDirective = "//bezout:native\n"

func (s *Session) magicNative(ctx context.Context, code string, c Cell) (Result, error) {
	c.Code, c.native = code, true
	s.native.known.Store(true)
	first := len(s.script)
	result, err := s.evalParts(ctx, c)
	for i := first; i < len(s.script); i++ {
		s.script[i] = withNativeDirectives(s.script[i])
	}
	return result, err
}

// withNativeDirectives starts each cell of a script with the directive.
func withNativeDirectives(script string) string {
	starts := []int{0}
	for l := range lexemes(script, scanner.ScanComments) {
		if l.token == token.COMMENT && strings.HasPrefix(script[l.start:], cellMarker) {
			starts = append(starts, l.start+len(cellMarker))
		}
	}
	var marked strings.Builder
	for i, end := range append(starts[1:], len(script)) {
		text := script[starts[i]:end]
		if !strings.HasPrefix(text, nativeDirective) && text != cellMarker {
			marked.WriteString(nativeDirective)
		}
		marked.WriteString(text)
	}
	return marked.String()
}

// nativeCellAt returns the text of the cell around a place if that cell is to
// be compiled, and otherwise "".
func nativeCellAt(at check.Position) string {
	if at.Source == nil { // it is in the library
		return ""
	}
	const boundary = "\n" + cellMarker
	text := at.Source.Text
	if end := strings.Index(text[at.Offset:], boundary); end >= 0 {
		text = text[:at.Offset+end]
	}
	text = text[strings.LastIndex(text, boundary)+1:]
	if at.Source.Native || strings.HasPrefix(text, nativeDirective) || strings.Contains(text, "\n"+nativeDirective) {
		return text
	}
	return ""
}

// noteNative keeps up with the definitions of a step that has just been
// committed. A function is compiled if the cell that wrote it asked for that.
func (s *Session) noteNative(source *check.Source, lowered *lower.Cell) {
	asks := source != nil && (source.Native || strings.Contains(source.Text, nativeDirective))
	var own, revised, plain []*vm.Function
	var text string
	for _, d := range lowered.Definitions {
		switch at := s.checker.Position(d.Pos); {
		case at.Source != source:
			if nativeCellAt(at) != "" && !s.native.functions.Has(d.Function) {
				revised = append(revised, d.Function)
			}
		case asks && nativeCellAt(at) != "":
			own, text = append(own, d.Function), nativeCellAt(at)
		default:
			plain = append(plain, d.Function)
		}
	}
	s.native.functions.Remove(plain)
	if revised != nil {
		s.native.functions.Add("", revised, nil)
	}
	if !asks {
		s.native.functions.Adopt(append(plain, lowered.Body), func(pos token.Pos) bool { return nativeCellAt(s.checker.Position(pos)) != "" })
		return
	}
	if around := s.nativeCellOfBody(source, lowered.Body); around != "" {
		s.native.functions.Add(around, own, lowered.Body)
	} else {
		s.native.functions.Add(text, own, nil)
	}
}

// nativeCellOfBody is nativeCellAt for a step's statements.
func (s *Session) nativeCellOfBody(source *check.Source, body *vm.Function) string {
	for _, op := range body.Code().Ops() {
		if at := s.checker.Position(op.Pos); at.Source == source {
			return nativeCellAt(at)
		}
	}
	return ""
}

// updateNative compiles what a step needs. It fails only on an interrupt.
func (s *Session) updateNative(ctx context.Context) error {
	start := now()
	defer func() { s.native.building = s.native.building.plus(now().minus(start)) }()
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
		s.tipf("This code is interpreted. Start a cell with %%%%native to compile it, and the functions that it calls.\n")
	}()
	return func() {
		close(over)
		<-ended
	}
}
