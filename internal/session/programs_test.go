package session

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/bezout-lab/bezout/internal/engine"
)

// A capture collects what goroutines write.
type capture struct {
	mu   sync.Mutex
	text strings.Builder
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.Write(p)
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text.String()
}

// runProgram returns both of a program's output streams as one.
func runProgram(path string, source []byte, tier engine.Tier) (string, error) {
	var output capture
	s := New(Options{Stdout: &output, Stderr: &output, Args: []string{path}, Tier: tier})
	defer s.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	err := s.RunScript(ctx, filepath.Base(path), source)
	return output.String(), err
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Each NAME.out is what NAME.go prints when the Go compiler builds it.
func TestProgramsPrintWhatTheCompilerPrints(t *testing.T) {
	t.Setenv("BEZOUT_OVERFLOW", "off")
	inEachTier(t, checkPrograms)
}

func checkPrograms(t *testing.T, tier engine.Tier) {
	paths, _ := filepath.Glob("testdata/programs/*.go")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, err := runProgram(path, readFile(t, path), tier)
			if err != nil {
				t.Error(err)
			}
			if diff := cmp.Diff(string(readFile(t, strings.TrimSuffix(path, ".go")+".out")), got); diff != "" {
				t.Errorf("-compiler +ours:\n%s", diff)
			}
		})
	}
}

var (
	statedOutput = regexp.MustCompile(`(?s)\n// Output:\n((?://[^\n]*\n?)*)\s*$`)
	commentStart = regexp.MustCompile(`(?m)^// ?`)
	foreignPath  = regexp.MustCompile(`"(github\.com|guthib\.com|golang\.org|\.\.?/)`)
)

// yaegi's own test programs are run where its module keeps them. A stated output
// is what yaegi prints, so wherever ours differs the compiler decides.
func TestYaegisPrograms(t *testing.T) {
	t.Setenv("BEZOUT_OVERFLOW", "off")
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/traefik/yaegi").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(string(bytes.TrimSpace(dir)), "_test", "*.go"))
	var asStated, asCompiled, notGo int
	for _, path := range paths {
		source := readFile(t, path)
		stated := statedOutput.FindSubmatch(source)
		// The "restricted" ones test yaegi's sandbox, and under Go print the time or a process id.
		if stated == nil || foreignPath.Match(source) || strings.HasPrefix(filepath.Base(path), "restricted") {
			continue
		}
		got, err := runProgram(path, source, engine.Never)
		for _, tier := range []engine.Tier{engine.AtOnce, engine.AfterOneTurn} {
			if bytes.Contains(source, []byte("Listen(")) { // its port is still taken
				break
			}
			if other, otherErr := runProgram(path, source, tier); other != got || fmt.Sprint(otherErr) != fmt.Sprint(err) {
				t.Errorf("%s with BEZOUT_JIT=%s: error %v, interpreted %v\n-interpreted +compiled:\n%s", filepath.Base(path), tier, otherErr, err, cmp.Diff(got, other))
			}
		}
		if err == nil && strings.TrimSpace(got) == strings.TrimSpace(commentStart.ReplaceAllString(string(stated[1]), "")) {
			asStated++
			continue
		}
		binary := filepath.Join(t.TempDir(), "program.exe")
		if exec.Command("go", "build", "-o", binary, copyAsMain(t, source)).Run() != nil {
			notGo++
			continue
		}
		want, failed := exec.Command(binary).CombinedOutput()
		_, panicked := errors.AsType[*Error](err)
		if failed == nil && (err != nil || got != string(want)) || failed != nil && (!panicked || !strings.HasPrefix(string(want), got)) {
			t.Errorf("%s: error %v\n-compiler +ours:\n%s", filepath.Base(path), err, cmp.Diff(string(want), got))
		}
		asCompiled++
	}
	t.Logf("%d as stated, %d as compiled, %d that Go does not compile", asStated, asCompiled, notGo)
	if asStated < 700 {
		t.Errorf("only %d programs printed their stated output", asStated)
	}
}

func copyAsMain(t *testing.T, source []byte) string {
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, source, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
