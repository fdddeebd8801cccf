//go:build !race

// This test has one goroutine, and checks the standard library four times over.

package main

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

func TestStandardFilesAreCurrent(t *testing.T) {
	if !strings.HasPrefix(runtime.Version(), "go1.26") {
		giveUp := t.Skipf
		if os.Getenv("CI") != "" {
			giveUp = t.Fatalf
		}
		giveUp("the bindings are those of Go 1.26, and this is %s", runtime.Version())
	}
	// A patch release may change unexported fields, which the archive holds.
	checkCurrent(t, generateStandard, "go generate ./stdlib/internal/stdsym", standardArchive)

	list, err := exec.Command("go", "list", "std").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(list)) {
		isPublic := !strings.Contains(path, "internal") && !strings.HasPrefix(path, "vendor/")
		if isPublic && slices.Contains(catalog.Standard, path) == (catalog.Omitted[path] != "") {
			t.Errorf("%s must be either in catalog.Standard or in catalog.Omitted", path)
		}
	}
}
