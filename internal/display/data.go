// Package display turns values into MIME bundles, which a notebook shows
// richly and a terminal shows as text.
package display

// MIMEMap maps a MIME type to content of that type.
type MIMEMap = map[string]any

// Data is one thing to show, in each form that it has.
type Data = struct {
	Data      MIMEMap
	Metadata  MIMEMap
	Transient MIMEMap
}

// A Screen is where a front end shows what a running cell displays.
type Screen interface {
	// Show adds d to the cell's output.
	Show(d Data)
	// Update replaces what was shown with the same display_id in Transient.
	Update(d Data)
	// Clear empties the cell's output.
	Clear()
}
