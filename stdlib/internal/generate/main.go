// Generate writes the bindings, types and help that package stdlib embeds.
//
// By default it renews those of this module's packages, the tables of package
// symbols and docs/prelude.md. With -standard it renews those of the standard
// library. It reads source, and imports no generated Go, so it works however
// stale its last output is.
package main

import (
	"bytes"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// An output maps slash-separated paths within the module to their contents,
// or to nil for a file that must not exist.
type output map[string][]byte

func main() {
	standard := flag.Bool("standard", false, "generate for the standard library")
	flag.Parse()
	log.SetFlags(0)
	generate := generateOwn
	if *standard {
		generate = generateStandard
	}
	if err := run(generate); err != nil {
		log.Fatal(err)
	}
}

func run(generate func(root string) (output, error)) error {
	root, err := moduleRoot()
	if err != nil {
		return err
	}
	files, err := generate(root)
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(root, name)
		if isCurrent(path, content) {
			continue
		}
		if content == nil {
			if err := os.Remove(path); err != nil {
				return err
			}
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// isCurrent reports whether the file has the given content. It disregards what
// varies between machines: line ends, and how a Go release compresses.
func isCurrent(path string, content []byte) bool {
	old, err := os.ReadFile(path)
	if err != nil || content == nil {
		return err != nil && content == nil
	}
	if strings.HasSuffix(path, ".zip") {
		return sameArchives(old, content)
	}
	return bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), content)
}

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
		if filepath.Dir(dir) == dir {
			return "", errors.New("not inside the module")
		}
		dir = filepath.Dir(dir)
	}
}
