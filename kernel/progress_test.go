package kernel

import (
	"slices"
	"strings"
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
		if want := []any{"seq 30%, 2s left", "seq 30%, 2s left", "computed for 1s"}; !slices.Equal(texts, want) {
			t.Errorf("drew %q, want %q", texts, want)
		}
	})
}

func TestABarLeavesNoEmptyOutputAndErasesNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		batch          bool
		before, during func(*output)
		want           string
	}{
		"alone":                  {want: "display_data clear_output"},
		"after text":             {before: say, want: "stream display_data update_display_data"},
		"after input":            {before: (*output).expectInput, want: "display_data update_display_data"},
		"in a batch, after text": {batch: true, before: say, want: "stream"},
		"in a batch, with text":  {batch: true, during: say, want: "display_data clear_output stream"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var sent []string
			o := &output{batch: c.batch, publish: func(_ *wire.Message, msgType string, content any) {
				if forms, _ := content.(object); msgType == "update_display_data" && len(forms["data"].(object)) == 0 {
					t.Errorf("%s: an empty display", name)
				}
				sent = append(sent, msgType)
			}}
			if c.before != nil {
				c.before(o)
			}
			o.progress("H", 0)
			time.Sleep(1100 * time.Millisecond)
			if c.during != nil {
				c.during(o)
				time.Sleep(time.Second)
			}
			o.progress("H", 1)
			time.Sleep(time.Second)
			if got := strings.Join(sent, " "); got != c.want {
				t.Errorf("%s: sent %s, want %s", name, got, c.want)
			}
		})
	}
}

func say(o *output) { o.write("stdout", []byte("text")) }
