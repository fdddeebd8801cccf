package kernel

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

func TestOutputStaysUnderJupytersRateLimit(t *testing.T) {
	d := display.Data{Transient: display.MIMEMap{"display_id": "a"}}
	for name, step := range map[string]func(*output){
		"displays": func(o *output) { o.Show(d) },
		"updates":  func(o *output) { o.Update(d); time.Sleep(messageInterval / 4) },
		"streams": func(o *output) {
			_, _ = o.stream("stdout").Write([]byte("a"))
			_, _ = o.stream("stderr").Write([]byte("b"))
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			sent := 0
			o := &output{publish: func(*wire.Message, string, any) { sent++ }, updates: map[string]object{}}
			for start := time.Now(); time.Since(start) < 3*time.Second; {
				step(o)
			}
			if o.flush(); sent < 1000 || sent >= 3000 {
				t.Errorf("%s: %d messages in three seconds", name, sent)
			}
		})
	}
}
