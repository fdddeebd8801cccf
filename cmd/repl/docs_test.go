package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheFirstSessionGoesAsItsPageSays(t *testing.T) { replayPage(t, "first-session.md") }

func TestGuessingGoesAsItsPageSays(t *testing.T) { replayPage(t, "guessing.md") }

func replayPage(t *testing.T, name string) {
	page, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var typed, want string
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1) {
		for line := range strings.Lines(block[1]) {
			if strings.HasPrefix(line, ">>> ") || strings.HasPrefix(line, "... ") {
				typed += line[len(">>> "):]
			} else {
				want += line
			}
		}
	}
	command := exec.Command("repl")
	command.Stdin = strings.NewReader(typed)
	got, err := command.CombinedOutput()
	if diff := cmp.Diff(want, string(got)); diff != "" || err != nil || want == "" {
		t.Errorf("%v; -page +session:\n%s", err, diff)
	}
}
