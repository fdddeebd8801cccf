package stdlib_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/session"
	"github.com/bezout-lab/bezout/stdlib"
)

// A console is a session with what it has printed.
type console struct {
	*session.Session
	mu      sync.Mutex
	printed bytes.Buffer
}

func newConsole(t *testing.T, options session.Options) *console {
	c := new(console)
	options.Stdout, options.Stderr = c, c
	c.Session = session.New(options)
	t.Cleanup(c.Close)
	return c
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.printed.Write(p)
}

// run returns what a cell prints and shows, as transcripts write it.
func (c *console) run(ctx context.Context, code string) string {
	ctx, cancel := context.WithTimeout(ctx, time.Minute) // so that a cell that hangs is named
	defer cancel()
	result, err := c.Eval(ctx, session.Cell{Code: code})
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.printed.Reset()
	if failure, ok := errors.AsType[*session.Error](err); ok {
		c.printed.WriteString("error: " + failure.Message)
	} else if err != nil {
		c.printed.WriteString(err.Error())
	} else if result.Value != nil {
		c.printed.WriteString(result.Value.Data["text/plain"].(string))
	}
	return c.printed.String()
}

var (
	cellStart   = regexp.MustCompile(`(?m)^> `)
	trailing    = regexp.MustCompile(`(?m)[ \t]+$`)
	commentLine = regexp.MustCompile(`(?m)^# .*\n`)
)

// tidy removes what a doc comment cannot show.
func tidy(output string) string {
	return strings.Trim(trailing.ReplaceAllString(output, ""), "\n") + "\n"
}

// replay checks a transcript of the form that prelude/doc.go describes.
func replay(t *testing.T, c *console, transcript string) {
	for _, step := range cellStart.Split(transcript, -1)[1:] {
		code, want, _ := strings.Cut(step, "\n")
		for strings.HasPrefix(want, ". ") {
			var line string
			line, want, _ = strings.Cut(want[len(". "):], "\n")
			code += "\n" + line
		}
		pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllString(regexp.QuoteMeta(tidy(want)), `(.*\n)*`)
		if got := c.run(t.Context(), code); !regexp.MustCompile(`^` + pattern + `$`).MatchString(tidy(got)) {
			t.Errorf("> %s\n got: %s\nwant: %s", code, got, want)
		}
	}
}

func TestHelpExamples(t *testing.T) {
	t.Chdir(t.TempDir()) // for examples that save files
	display, _ := stdlib.Help("display")
	for _, group := range append(stdlib.Groups(), stdlib.Group{Docs: []stdlib.Doc{display}}) {
		for _, name := range group.Docs {
			for _, doc := range append(name.Methods(), name) {
				if doc.Example != "" {
					t.Run(doc.Name, func(t *testing.T) { replay(t, newConsole(t, session.Options{}), doc.Example) })
				}
			}
		}
	}
}

func TestTranscripts(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("no transcripts")
	}
	for _, file := range files {
		transcript, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Chdir(t.TempDir())
			replay(t, newConsole(t, session.Options{
				Stdin:       task.NewInput(strings.NewReader("3 4\n100000000000000000000\nx,y\nline\nrest")),
				Args:        []string{"script", "-n", "7", "file"},
				MemoryLimit: 1 << 30,
			}), commentLine.ReplaceAllString(strings.ReplaceAll(string(transcript), "\r\n", "\n"), ""))
		})
	}
}
