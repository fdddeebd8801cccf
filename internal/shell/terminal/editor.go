package terminal

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/peterh/liner"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/session"
)

// liner cannot hold a tab or a line feed. In its buffer they are four spaces and ↵,
// each followed by an invisible character that tells them from typed ones.
const (
	invisible    = "\uFE0E"
	indentation  = "    "
	shownTab     = indentation + invisible
	shownNewline = "↵" + invisible
)

var (
	toEditor   = strings.NewReplacer("\t", shownTab, "\n", shownNewline)
	fromEditor = strings.NewReplacer(repaintKeys, "", repaintMark, "", shownTab, "\t", shownNewline, "\n", " "+invisible, " ")
)

const (
	// Below this width liner gives up editing.
	minEditorWidth = len(firstPrompt) + 10
	// Above this, liner asks a question of its own that Enter does not end.
	maxCompletions = 100
)

// An editor reads lines with liner where the terminal allows, else as they come.
type editor struct {
	*console
	keyboard *keyboard
	complete func(code string, cursor int) session.Completion

	liner       *liner.State   // nil until the first line that can be edited
	newHistory  []string       // what liner has not been told yet
	before      []string       // the cell's earlier lines
	open        syntax.Nesting // what they leave open
	repaintStep repaintStep
}

func (e *editor) highlight(line string) string { return e.out.highlight(e.open.Literal, line) }

func (e *editor) remember(code string) { e.newHistory = append(e.newHistory, code) }

// readLine is a cellReader's readLine. Ctrl-C gives context.Canceled.
func (e *editor) readLine(ctx context.Context, before []string) (line string, err error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	prompt := firstPrompt
	if len(before) > 0 {
		prompt = morePrompt
		e.open.Add(before[len(before)-1])
	} else {
		e.open = syntax.Nesting{}
	}
	if width := e.out.width(); e.out.isTerminal && liner.TerminalSupported() && width >= minEditorWidth {
		line, err = e.edit(ctx, prompt, before, width)
	} else {
		line, err = e.readUnedited(ctx, prompt)
	}
	if err == io.EOF {
		_, _ = io.WriteString(e.promptStream(), "\n")
	}
	e.promptStream().midLine.Store(false)
	return line, err
}

func (e *editor) readUnedited(ctx context.Context, prompt string) (string, error) {
	e.keyboard.stopEditing()
	s := e.promptStream()
	if s.midLine.Load() {
		prompt = "\n" + prompt
	}
	_, _ = io.WriteString(s, prompt)
	line, err := e.keyboard.in.readPipedLine(ctx, nil)
	if err == context.Canceled {
		_, _ = io.WriteString(s, "\n")
	}
	return line, err
}

func (e *editor) edit(ctx context.Context, prompt string, before []string, width int) (string, error) {
	if e.liner == nil {
		state, err := e.keyboard.newLiner()
		if err != nil {
			return "", err
		}
		state.SetCtrlCAborts(true)
		state.SetMultiLineMode(true)
		state.SetBeep(false)
		state.SetTabCompletionStyle(liner.TabPrints)
		state.SetWordCompleter(e.completeWord)
		e.liner = state
	}
	setWidth(e.liner, width)
	for _, code := range e.newHistory {
		e.liner.AppendHistory(toEditor.Replace(code))
	}
	e.newHistory, e.before, e.repaintStep = nil, before, dropMark
	line, err := e.keyboard.edit(ctx, e.liner, prompt, func() string { return indentAfter(before) }, e.highlight)
	if err == liner.ErrPromptAborted || err == liner.ErrInternal { // the second is for a window of no width
		err = context.Canceled
	}
	return line, err
}

// setWidth replaces the width that liner remembers. liner tests that one before it
// measures again, so after a narrow window it would never edit another line.
func setWidth(state *liner.State, width int) {
	columns := reflect.ValueOf(state).Elem().FieldByName("columns")
	*(*int)(columns.Addr().UnsafePointer()) = width
}

// indentAfter indents once for each line that has left brackets open.
func indentAfter(lines []string) string {
	var open syntax.Nesting
	var depths []int
	for _, line := range lines {
		open.Add(line)
		depth := len(open.Closers)
		depths = slices.DeleteFunc(depths, func(d int) bool { return d >= depth })
		if depth > 0 {
			depths = append(depths, depth)
		}
	}
	if open.Literal != "" {
		return ""
	}
	return strings.Repeat(indentation, len(depths))
}

// completeWord is a liner.WordCompleter. Where no name could go, Tab types a tab.
func (e *editor) completeWord(line string, position int) (head string, words []string, tail string) {
	// Checking half-written code is the likeliest place for a fault of ours, and
	// no completion is worth the user's variables.
	defer func() { _ = recover() }()
	runes := []rune(line)
	head, tail = string(runes[:position]), string(runes[position:])
	if e.isRepainting(head) {
		return e.repaint(head, tail)
	}
	typed := fromEditor.Replace(head)
	last, _ := utf8.DecodeLastRuneInString(typed)
	earlier := strings.Join(append(e.before[:len(e.before):len(e.before)], ""), "\n")
	isMagic := strings.HasPrefix(typed, "%")
	if e.keyboard.isPasting() || syntax.NestingOf(earlier+typed).Literal != "" ||
		!isMagic && !unicode.IsLetter(last) && !unicode.IsDigit(last) && last != '_' && last != '.' {
		return head, []string{shownTab}, tail
	}
	cursor := len(earlier) + len(typed)
	c := e.complete(earlier+typed+fromEditor.Replace(tail), cursor)
	if len(c.Matches) == 0 || c.Start < len(earlier) || c.Start > cursor {
		return head, nil, tail
	}
	for _, m := range c.Matches {
		words = append(words, m.Text)
	}
	if len(words) > maxCompletions {
		more := fmt.Sprintf("%s… (%d more)", commonPrefix(words), len(words)-maxCompletions+1)
		words = append(words[:maxCompletions-1], more)
	}
	return toEditor.Replace(typed[:c.Start-len(earlier)]), words, tail
}

func commonPrefix(words []string) string {
	prefix := words[0]
	for _, word := range words {
		for !strings.HasPrefix(word, prefix) {
			_, size := utf8.DecodeLastRuneInString(prefix)
			prefix = prefix[:len(prefix)-size]
		}
	}
	return prefix
}
