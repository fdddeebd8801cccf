package host

import (
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// eventSources are the packages and functions that can wake a goroutine, or start
// one, while all of a cell's goroutines wait. Each stands for whatever starts with it.
var eventSources = []string{
	"context.AfterFunc", "context.WithDeadline", "context.WithTimeout",
	"time.After", "time.NewTicker", "time.NewTimer", "time.Tick",
	"runtime.SetFinalizer", catalog.Support + ".AddCleanup",
	"os/signal.", "os/exec.", "net.", "net/", "crypto/tls.", "database/sql.",
}

func (p *Process) noteEventSource(path, name string) {
	for _, source := range eventSources {
		if strings.HasPrefix(path+"."+name, source) {
			p.expectsEvents.Store(true)
		}
	}
}

// ExpectsEvents reports whether any cell has named a source of timers, signals or
// requests. It may be called from any goroutine.
func (p *Process) ExpectsEvents() bool { return p.expectsEvents.Load() }
