// Package progress carries a progress reporter in a context, so that a long
// computation can say how far it has come without knowing who is watching.
package progress

import "context"

// A Reporter hears that the computation called label has done the given
// fraction of its work. Fractions rise from 0 and are proportional to time as
// nearly as the computation can tell. A computation that has reported at all
// ends with a report of 1, even when it fails or is cancelled.
//
// A Reporter may be called from any goroutine and must return quickly.
type Reporter func(label string, fraction float64)

type reporterKey struct{}

// With returns a context whose computations report to r. A nil r silences them.
func With(ctx context.Context, r Reporter) context.Context {
	return context.WithValue(ctx, reporterKey{}, r)
}

// From returns the reporter of ctx, or one that does nothing.
func From(ctx context.Context) Reporter {
	if r, _ := ctx.Value(reporterKey{}).(Reporter); r != nil {
		return r
	}
	return func(string, float64) {}
}
