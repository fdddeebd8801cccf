package main

import (
	"path/filepath"
	"slices"
	"testing"
)

func checkCurrent(t *testing.T, generate func(string) (output, error), command string, ignored ...string) {
	root, err := moduleRoot()
	if err != nil {
		t.Fatal(err)
	}
	files, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if !slices.Contains(ignored, name) && !isCurrent(filepath.Join(root, name), content) {
			t.Errorf("%s is stale: run %s", name, command)
		}
	}
}

func TestOwnFilesAreCurrent(t *testing.T) {
	checkCurrent(t, generateOwn, "go generate ./stdlib/prelude")
}

func TestSplitExample(t *testing.T) {
	text, example := splitExample("F is short. It has a formula:\n\n\tf = 1\n\nMore.\n\n\t> f(\n\t. )\n\t1\n\n\t2\n")
	if want := "F is short. It has a formula:\n\n\tf = 1\n\nMore."; text != want || firstSentence(text) != "F is short." {
		t.Errorf("text is %q", text)
	}
	if example != "> f(\n. )\n1\n\n2" {
		t.Errorf("example is %q", example)
	}
}
