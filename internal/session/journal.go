package session

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A journal is a script that holds every input of a session. An input is written
// as a comment before it runs, and becomes code once it has succeeded. So
// whenever the process dies, the script replays the work up to then, and shows
// what was running.
type journal struct {
	path    string // "" until the first input
	settled int64  // the file's size without the running input
	written int    // cells of the session's script that the file has
	broken  bool
}

const (
	journalHeader = "// A Bézout journal, format 1. %load or repl run replays the cells that succeeded.\n"
	// journalRunning is the last line while an input runs.
	journalRunning = "// The process ended while that was running.\n"
	// journalOpen is the last line between inputs, once there is work to lose, until the session is closed.
	journalOpen  = "// The process ended between cells.\n"
	journalsKept = 200
)

func (s *Session) journalDir() string { return filepath.Join(s.options.StateDir, "journal") }

func (s *Session) journalStart(input string) {
	if len(s.inputs) == 1 {
		if notice := s.CrashNotice(); notice != "" {
			s.tipf("%s\n", notice)
		}
	}
	s.writeJournal("", syntax.CellMarker+commentedOut(input)+journalRunning)
}

func (s *Session) journalEnd(input string, outcome error) {
	if s.options.StateDir == "" {
		return
	}
	cells := s.script[s.journal.written:]
	text := scriptOf(cells)
	if len(cells) != 1 || cells[0] != strings.TrimSpace(input) || outcome != nil {
		text += syntax.CellMarker + commentedOut(input)
	}
	if exit, ok := errors.AsType[*ExitError](outcome); outcome != nil && (!ok || !exit.Quit) {
		text += "// That did not run to its end.\n"
	}
	s.journal.written = len(s.script)
	if len(s.script) == 0 {
		s.writeJournal(text, "")
	} else {
		s.writeJournal(text, journalOpen)
	}
}

// journalClose finishes the file. A later input starts another.
func (s *Session) journalClose() {
	if s.journal.path != "" {
		s.writeJournal(scriptOf(s.script[s.journal.written:]), "")
	}
	s.journal = journal{broken: s.journal.broken}
}

// commentedOut cannot make a syntax.CellMarker or a compiler directive.
func commentedOut(code string) string {
	code = strings.NewReplacer("\n", "\n// | ", "\x00", "\uFFFD", "\uFEFF", "\uFFFD").Replace(strings.TrimRight(code, "\n"))
	return "// | " + strings.ToValidUTF8(code, "\uFFFD") + "\n"
}

// writeJournal replaces the running input by text for good, and a new running input.
func (s *Session) writeJournal(settled, running string) {
	j := &s.journal
	if s.options.StateDir == "" || j.broken {
		return
	}
	var err error
	if j.path == "" {
		j.path, err = createJournal(s.journalDir())
		settled = journalHeader + settled
	}
	if err == nil {
		err = replaceTail(j.path, j.settled, settled+running)
		j.settled += int64(len(settled))
	}
	if j.broken = err != nil; j.broken {
		s.warnf("Inputs will not be kept on disk: %v\n", err)
	}
}

func replaceTail(path string, offset int64, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = f.WriteAt([]byte(text), offset); err == nil {
		err = f.Truncate(offset + int64(len(text)))
	}
	return errors.Join(err, f.Close())
}

// createJournal also deletes the oldest journals.
func createJournal(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	old := finishedJournals(dir)
	for _, path := range old[:max(0, len(old)-journalsKept+1)] {
		_ = os.Remove(path) // another process may have been first
	}
	for n := 1; ; n++ {
		path := filepath.Join(dir, fmt.Sprintf("%s-%d-%d.bez", time.Now().UTC().Format("20060102-150405"), os.Getpid(), n))
		if err := writeFile(path, os.O_CREATE|os.O_EXCL, 0o600, ""); !errors.Is(err, os.ErrExist) {
			return path, err
		}
	}
}

var journalName = regexp.MustCompile(`^\d{8}-\d{6}-(\d+)-\d+\.bez$`)

// finishedJournals returns the journals whose processes have ended, oldest first.
func finishedJournals(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, entry := range entries {
		if m := journalName.FindStringSubmatch(entry.Name()); m != nil {
			if pid, err := strconv.Atoi(m[1]); err == nil && !isRunning(pid) {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths
}

// CrashNotice tells how to replay the latest session that died.
// It tells of each once, and is "" if there is nothing to tell.
func (s *Session) CrashNotice() (notice string) {
	if s.options.StateDir == "" {
		return ""
	}
	for _, path := range slices.Backward(finishedJournals(s.journalDir())) {
		for lastLine, when := range map[string]string{journalRunning: "in the middle of a cell", journalOpen: "between cells, without being closed"} {
			if endsWith(path, lastLine) && writeFile(path, os.O_APPEND, 0, "\n") == nil && notice == "" {
				notice = "An earlier session ended " + when + ". To replay its work:\n%load " + path
			}
		}
	}
	return notice
}

func endsWith(path, text string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	if _, err := f.Seek(-int64(len(text)), io.SeekEnd); err != nil {
		return false
	}
	tail, err := io.ReadAll(f)
	return err == nil && bytes.Equal(tail, []byte(text))
}
