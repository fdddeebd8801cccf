package terminal

import (
	"strings"

	"golang.org/x/term"
)

// liner draws no colour, so on Enter we write the line again, coloured, over itself.
// That takes liner's help: only it knows the row on which the line starts, and only
// its completer is shown the line. So repaintKeys are sent just before Enter: Ctrl-E,
// to leave any search or list; repaintMark, by which the completer knows that no
// person pressed Tab; and a Tab for each repaintStep.
const (
	repaintMark = "\u2060" + invisible
	repaintKeys = "\x05" + repaintMark + "\t\t\t"

	saveCursor, restoreCursor = "\x1b7", "\x1b8"
)

type repaintStep int

const (
	// dropMark is a step of its own, since liner misplaces the cursor the first time that it draws a line.
	dropMark repaintStep = iota
	goToStart
	overwrite
)

func (e *editor) isRepainting(head string) bool {
	return e.repaintStep != dropMark || strings.HasSuffix(head, repaintMark)
}

// repaint is the completer for repaintKeys. An empty word makes liner redraw
// with the cursor at that word, and no word leaves the screen alone.
func (e *editor) repaint(head, tail string) (string, []string, string) {
	step := e.repaintStep
	e.repaintStep = (step + 1) % (overwrite + 1)
	columns, rows, _ := term.GetSize(int(e.out.file.Fd()))
	width := len(firstPrompt) + len(head) + len(tail) // at most: no character takes more columns than bytes
	switch {
	case step == dropMark:
		return strings.TrimSuffix(head, repaintMark), []string{""}, tail
	case width >= columns*(rows-1): // its start may have left the screen
	case step == goToStart:
		return "", []string{""}, head + tail
	case head == "":
		text := toEditor.Replace(e.highlight(fromEditor.Replace(tail)))
		if width >= columns {
			text = saveCursor + text + restoreCursor
		}
		_, _ = e.out.file.WriteString(text)
	}
	return head, nil, tail
}
