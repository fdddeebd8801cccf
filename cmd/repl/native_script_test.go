package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

var nativeScript = filepath.Join("testdata", "native.bez")

func nativeCommand(args ...string) *exec.Cmd {
	return exec.Command("repl", append([]string{"run", "--native", nativeScript}, args...)...)
}

func TestNativeScript(t *testing.T) {
	image := filepath.Join(t.TempDir(), "squares.png")
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{[]string{"echo", "--help"}, 3, `^\[testdata.native.bez echo --help\] 2043\n$`, `^native.bez:\d+: logged\n$`},
		{[]string{"plot", image}, 0, `^$`, `^$`},
		{[]string{"prelude"}, 1, `^$`, `^testdata.native.bez:\d+:2: H: n must not be negative, got -1\n    H\(-1\)\n    \^\n$`},
		{[]string{"endless"}, 1, `^$`, `^[^\n]*: stack overflow: recursion is endless, or too deep\n(.*\n){2}  at .*\n  … and many more calls\n$`},
		{[]string{"goroutine"}, 1, `^$`, `^[^\n]*: panic: in a goroutine\n(.*\n){2}  at .*, in a func literal\n$`},
		{[]string{"memory"}, 1, `^$`, `^out of memory: .* 256 MiB; .*raise BEZOUT_MEMORY\n$`},
	} {
		var stdout, stderr bytes.Buffer
		command := nativeCommand(c.args...)
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader("100\n"), &stdout, &stderr
		command.Env = append(os.Environ(), "BEZOUT_MEMORY=256MiB")
		_ = command.Run() // the status says how it went
		if status := command.ProcessState.ExitCode(); status != c.status ||
			!regexp.MustCompile(c.stdout).Match(stdout.Bytes()) || !regexp.MustCompile(c.stderr).Match(stderr.Bytes()) {
			t.Errorf("%s: status %d, output %q, errors %q", c.args, status, &stdout, &stderr)
		}
	}
	if content, err := os.ReadFile(image); !bytes.HasPrefix(content, []byte("\x89PNG")) {
		t.Errorf("the plot is no PNG: %v", err)
	}
	if runtime.GOOS == "windows" { // where one process cannot signal another
		return
	}
	for _, c := range []struct {
		mode   string
		signal syscall.Signal
		status int // -1 if the signal ends it
	}{{"spin", syscall.SIGINT, 130}, {"spin", syscall.SIGTERM, -1}, {"handle", syscall.SIGTERM, 7}} {
		command := nativeCommand(c.mode)
		stdout, _ := command.StdoutPipe()
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
			t.Errorf("%s printed %q, %v", c.mode, line, err)
		}
		_ = command.Process.Signal(c.signal)
		if _ = command.Wait(); command.ProcessState.ExitCode() != c.status {
			t.Errorf("%s after %v: %v", c.mode, c.signal, command.ProcessState)
		}
	}
}

func TestNativeScriptNeedsNoGo(t *testing.T) {
	var stderr bytes.Buffer
	command := exec.Command("repl", "run", "--native", "-")
	command.Stdin, command.Stderr = strings.NewReader("H(100)\n"), &stderr
	command.Env = append(os.Environ(), "PATH="+t.TempDir())
	stdout, err := command.Output()
	if err != nil || string(stdout) != "2043\n" || stderr.Len() > 0 {
		t.Errorf("output %q, errors %q, %v", stdout, &stderr, err)
	}
}
