// Package ownsym holds the generated bindings, types and help of this module's
// packages. Run go generate in stdlib/prelude to renew them.
package ownsym

import (
	_ "embed"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// Types holds the types of the packages in Packages.
//
//go:embed types.zip
var Types catalog.Archive
