package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/engine"
)

// Complete returns the ways to finish the word before the cursor, a byte offset.
func (s *Session) Complete(code string, cursor int) Completion {
	f := focusOn(code, cursor)
	switch line, _ := f.line(); {
	case f.onMagicName:
		return engine.Choose("magic", magicNames(), line, f.cursor)
	case f.argument == takesPath:
		_, word, _ := strings.Cut(line, " ")
		if word = strings.TrimLeft(strings.TrimPrefix(word, "-f "), " \"'"); !strings.HasPrefix(line, "%") {
			word = strings.TrimLeft(line[strings.LastIndexByte(line, ' ')+1:], "!$")
		}
		return engine.Choose("path", pathsLike(word), word, f.cursor)
	case f.argument != takesGo:
		return Completion{Start: f.cursor, End: f.cursor}
	}
	completion := s.Engine.Complete(f.code, f.cursor)
	if before := strings.TrimSpace(code[strings.LastIndexByte(code[:completion.Start], '\n')+1 : completion.Start]); before == "%help" {
		var names []string
		for _, group := range helpGroups() {
			names = append(names, group.Name)
		}
		all := append(completion.Matches, engine.Choose("keyword", names, code[completion.Start:f.cursor], f.cursor).Matches...)
		slices.SortStableFunc(all, func(a, b engine.Match) int { return strings.Compare(a.Text, b.Text) })
		completion.Matches = slices.CompactFunc(all, func(a, b engine.Match) bool { return a.Text == b.Text })
	}
	return completion
}

// Inspect explains the magic or the Go at the cursor, a byte offset.
func (s *Session) Inspect(code string, cursor int) (help string, found bool) {
	f := focusOn(code, cursor)
	if !f.onMagicName && f.argument == takesGo {
		return s.Engine.Inspect(f.code, f.cursor)
	}
	before, after := f.line()
	name := strings.TrimRight(strings.Fields(before + after)[0], "?")
	if !strings.HasPrefix(name, "%") {
		name = "!"
	}
	return describeMagic(name)
}

// A focus is a cell as seen from a cursor.
type focus struct {
	// code has the cell's magics blanked out, keeping every offset, unless the
	// cursor is on the name of one or in an argument that is not Go.
	code        string
	cursor      int
	onMagicName bool
	argument    argumentKind // what is expected at the cursor
}

func focusOn(code string, cursor int) focus {
	cursor = max(0, min(cursor, len(code)))
	for cursor > 0 && cursor < len(code) && !utf8.RuneStart(code[cursor]) {
		cursor--
	}
	f := focus{cursor: cursor, argument: takesGo}
	var text strings.Builder
	for line := range strings.Lines(code) {
		content := strings.TrimSuffix(line, "\n")
		column := cursor - text.Len()
		hasCursor := 0 <= column && column <= len(content)
		// A line such as !fo may be either; it is a command once it has an argument.
		isGo := func(_, _ string, negated bool) bool {
			return !negated || !strings.Contains(strings.TrimLeft(content, " \t!"), " ")
		}
		p := syntax.Magics{IsGo: isGo}.On(line, "")
		m := findMagic(p.Magic)
		name := ""
		if words := strings.Fields(line); p.Magic != "" && strings.HasPrefix(words[0], "%") {
			name = words[0]
		}
		switch {
		case p.Magic == "" || syntax.StatusOf(text.String()) == Incomplete:
		case name == "" && m.takes == takesTopic:
			line = strings.ReplaceAll(line, "?", " ")
		case hasCursor && name != "" && column <= strings.Index(line, name)+len(name):
			f.onMagicName = true
		case m != nil && (m.takes.isGo() || m.takes == takesTopic && hasCursor):
			line = syntax.BlankOut(line, name)
		case hasCursor && m != nil:
			f.argument = m.takes
		case hasCursor:
			f.argument = takesNothing
		default:
			line = strings.Repeat(" ", len(content)) + line[len(content):]
		}
		text.WriteString(line)
	}
	f.code = text.String()
	return f
}

// line returns the cursor's line, cut at the cursor and without its indentation.
func (f focus) line() (before, after string) {
	before = f.code[strings.LastIndexByte(f.code[:f.cursor], '\n')+1 : f.cursor]
	after, _, _ = strings.Cut(f.code[f.cursor:], "\n")
	return strings.TrimLeft(before, " \t"), after
}

func pathsLike(word string) (paths []string) {
	dir, base := filepath.Split(word)
	entries, _ := os.ReadDir(cmp.Or(pathOf(dir), ".")) // nothing completes a bad path
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") && !strings.HasPrefix(base, ".") {
			continue
		} else if entry.IsDir() {
			name += string(filepath.Separator)
		}
		paths = append(paths, dir+name)
	}
	return paths
}
