// Package bezout is the root of the module, and exports nothing. The command is
// in cmd/repl, and the library in solver.
//
// It embeds the sources that compiled scripts are built with, which only a
// package above them all can do.
package bezout

import (
	"embed"

	"github.com/bezout-lab/bezout/internal/native/sources"
)

//go:embed solver stdlib/prelude/*.go stdlib/display/*.go
//go:embed internal/exact/*.go internal/run/task/*.go internal/show/display/*.go internal/show/display/figure/*.go
//go:embed internal/linked/*.go internal/atomicfile/*.go internal/show/steady/*.go internal/show/printable/*.go internal/native/script/host/*.go
var files embed.FS

func init() { sources.Files = files }
