package stack

import (
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// A Call is a frame of generated code.
type Call struct {
	Site *Site
	// Height is as for rtype.Height.
	Height int
}

func framePointer() unsafe.Pointer

// A Span is a part of the stack, by the heights of its first and last links.
type Span struct{ first, last int }

// frames yields the calling goroutine's generated frames, innermost first, down to a height.
// It jumps over skip, and returns the span from the first of those frames to where it ended.
//
// It follows the chain of frame pointers, in which a trampoline has a link and
// generated code has none. The stack may move meanwhile, so places in it are heights.
func frames(above int, skip Span, yield func(r *Return, height int) bool) (walked Span) {
	for link := rtype.Height(framePointer()); link > above; link = nextLink(link) {
		if link == skip.first && skip.last > above {
			walked.first, link = max(walked.first, link), skip.last
		}
		walked.last = link
		height := link - 16
		for r := returnAt(wordAt(height + 8)); r != nil && height > above; r = returnAt(wordAt(height + 8)) {
			walked.first = max(walked.first, link)
			if !yield(r, height) {
				return walked
			}
			height -= r.FrameBytes
		}
	}
	return walked
}

// Calls appends to calls the generated frames above a height, innermost first, until there are limit in all.
func Calls(calls []Call, above, limit int) []Call {
	frames(above, Span{}, func(r *Return, height int) bool {
		if r.Site != nil && len(calls) < limit {
			calls = append(calls, Call{r.Site, height})
		}
		return len(calls) < limit
	})
	return calls
}

// Noted visits the noted words of the generated frames above a height, innermost first.
// It leaves out the span that an earlier call returned, whose frames must still be there.
func Noted(above int, visited Span, visit func(words unsafe.Pointer)) Span {
	return frames(above, visited, func(r *Return, height int) bool {
		if r.Noted != 0 {
			visit(rtype.AtHeight(height - r.Noted))
		}
		return true
	})
}

//go:nosplit
//go:norace
func wordAt(height int) uintptr { return *(*uintptr)(rtype.AtHeight(height)) }

// nextLink returns the height of the frame pointer that is saved at link, or 0 at the end.
//
//go:nosplit
//go:norace
func nextLink(link int) int {
	if next := rtype.Height(*(*unsafe.Pointer)(rtype.AtHeight(link))); 0 < next && next < link {
		return next
	}
	return 0
}
