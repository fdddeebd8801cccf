// Package ownsym holds the generated bindings, outlines and help of this module's
// packages. Run go generate in stdlib/prelude to renew them.
package ownsym

import "embed"

// Outlines holds the declarations of the packages in Packages; see package outline.
//
//go:embed outlines
var Outlines embed.FS
