package kernel

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

func TestTheStepsOfAComputationDoNotHideItsBar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var texts []any
		o := &output{publish: func(_ *wire.Message, _ string, content any) {
			texts = append(texts, content.(object)["data"].(object)[display.Plain])
		}, shown: true}
		for step := range 4 {
			o.progress("seq", float64(step)/10)
			o.progress("H", 0)
			time.Sleep(330 * time.Millisecond)
			o.progress("H", 1)
		}
		o.progress("seq", 1)
		time.Sleep(time.Second)
		if want := []any{"seq 30%, 2s left", "seq 30%, 2s left", nil}; !slices.Equal(texts, want) {
			t.Errorf("drew %q, want %q", texts, want)
		}
	})
}
