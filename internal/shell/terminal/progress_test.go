package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bezout-lab/bezout/internal/show/display"
)

func TestProgressBar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file, err := os.Create(filepath.Join(t.TempDir(), "screen"))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = file.Close() }()
		screen := func() string {
			synctest.Wait()
			content, _ := os.ReadFile(file.Name())
			return string(content)
		}
		s := newStream(file)
		s.bar = &progressBar{stream: s}

		for range 5 {
			s.bar.report("H", 0)
			time.Sleep(900 * time.Millisecond)
			s.bar.report("H", 1)
		}
		if got := screen(); got != "" {
			t.Fatalf("calls under a second drew %q", got)
		}

		s.bar.report("H", 0)
		time.Sleep(2 * time.Second)
		s.bar.report("H", 0.2)
		s.bar.report("inner", 0.9)
		time.Sleep(time.Second)
		if got := screen(); !strings.HasSuffix(got, "\rH [======                        ] 20%, 7s left\x1b[K") {
			t.Errorf("drew %q", got)
		}
		_, _ = s.Write([]byte("output\n"))
		s.bar.reset()
		time.Sleep(time.Second)
		if got := screen(); !strings.HasSuffix(got, "\r\x1b[Koutput\n") {
			t.Errorf("the screen ends with %q", got[len(got)-30:])
		}
	})
}

func TestProgressLineFits(t *testing.T) {
	c := display.Computation{Label: "coprimeCount", Started: time.Now().Add(-time.Hour), Reported: time.Now(), Fraction: 1e-9}
	for columns := 1; columns < 100; columns++ {
		if line := progressLine(c, columns); len(line) >= columns {
			t.Errorf("%q does not fit %d columns", line, columns)
		}
	}
}
