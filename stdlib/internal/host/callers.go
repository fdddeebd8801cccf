package host

import (
	"bytes"
	"fmt"
	"log"
	"path"
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// The runtime would report the interpreter's own calls, and a program that looks
// for its input beside its source would read the wrong folder.

// firstPC is above all real code. Each of the user's frames gets pcStep addresses
// from there on, since callers subtract 1 from one.
const firstPC, pcStep uintptr = 1 << 62, 16

// frames holds those that have been given an address.
var frames struct {
	sync.Mutex
	all []runtime.Frame
	pcs map[runtime.Frame]uintptr
}

func pcOf(frame runtime.Frame) uintptr {
	frames.Lock()
	defer frames.Unlock()
	if frames.pcs == nil {
		frames.pcs = map[runtime.Frame]uintptr{}
	}
	if frames.pcs[frame] == 0 {
		frames.pcs[frame] = firstPC + uintptr(len(frames.all))*pcStep + pcStep/2
		frames.all = append(frames.all, frame)
	}
	return frames.pcs[frame]
}

func frameAt(pc uintptr) runtime.Frame {
	frames.Lock()
	defer frames.Unlock()
	if i := (pc - firstPC) / pcStep; pc >= firstPC && i < uintptr(len(frames.all)) {
		frame := frames.all[i]
		frame.PC, frame.Entry = pc, pc
		// The runtime makes a Func of this layout for a call that it has inlined.
		frame.Func = (*runtime.Func)(unsafe.Pointer(&struct {
			ones            uint32
			entry           uintptr
			name, file      string
			line, startLine int32
		}{^uint32(0), pc, frame.Function, frame.File, int32(frame.Line), 0}))
		return frame
	}
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return frame
}

func funcForPC(pc uintptr) *runtime.Func {
	if pc < firstPC {
		return runtime.FuncForPC(pc)
	}
	return frameAt(pc).Func
}

func caller(skip int) (pc uintptr, file string, line int, ok bool) {
	for frame := range task.Callers() {
		if skip--; skip < 0 {
			return pcOf(frame), frame.File, frame.Line, true
		}
	}
	return 0, "", 0, false
}

func callers(skip int, pcs []uintptr) (n int) {
	add := func(frame runtime.Frame) bool {
		if skip--; skip < 0 && n < len(pcs) {
			pcs[n], n = pcOf(frame), n+1
		}
		return n < len(pcs)
	}
	if add(runtime.Frame{Function: "runtime.Callers"}) {
		task.Callers()(add)
	}
	return n
}

// pendingFrames is what a cell's *runtime.Frames points to.
type pendingFrames struct {
	runtime.Frames
	pcs []uintptr
}

func callersFrames(pcs []uintptr) *runtime.Frames { return &(&pendingFrames{pcs: pcs}).Frames }

func nextFrame(f *runtime.Frames) (frame runtime.Frame, more bool) {
	pending := (*pendingFrames)(unsafe.Pointer(f))
	if len(pending.pcs) > 0 {
		frame, pending.pcs = frameAt(pending.pcs[0]), pending.pcs[1:]
	}
	return frame, len(pending.pcs) > 0
}

// maxStackLines is the number of calls that Go shows too.
const maxStackLines = 100

func stackText() []byte {
	heading, _, _ := bytes.Cut(debug.Stack(), []byte("\n")) // programs read their goroutine's number from it
	text, n := append(heading, '\n'), 0
	for frame := range task.Callers() {
		if n++; n > maxStackLines {
			return append(text, "...additional frames elided...\n"...)
		}
		text = fmt.Appendf(text, "%s(...)\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return text
}

// placedLogs keeps lines whole, since each is written by a logger of its own.
var placedLogs sync.Mutex

// output is Logger.Output, with the user's file and line where the flags ask for them.
func output(l *log.Logger, depth int, text string) error {
	const placeFlags = log.Lshortfile | log.Llongfile
	flags, prefix := l.Flags(), l.Prefix()
	if flags&placeFlags == 0 {
		return l.Output(1, text)
	}
	_, file, line, ok := caller(depth - 1)
	if !ok {
		file = "???"
	} else if flags&log.Lshortfile != 0 {
		file = path.Base(file)
	}
	if flags&log.Lmsgprefix != 0 {
		prefix, text = "", prefix+text
	}
	placedLogs.Lock()
	defer placedLogs.Unlock()
	return log.New(l.Writer(), prefix, flags&^placeFlags).Output(1, fmt.Sprintf("%s:%d: %s", file, line, text))
}
