// Package sources gives generated code the packages of this module that it
// imports, so that building it needs no checkout.
package sources

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Module is the path of this module.
const Module = "github.com/bezout-lab/bezout"

// Files is set by the module's root package, which the caller of For must import.
var Files fs.FS

// For returns a go.mod, and the files of this module's packages among imports
// and of all that those import, by path within the module.
func For(imports []string) (map[string][]byte, error) {
	files := map[string][]byte{"go.mod": []byte("module " + Module + "\n\ngo 1.26\n")}
	seen := map[string]bool{}
	for queue := slices.Clone(imports); len(queue) > 0; queue = queue[1:] {
		dir, ours := strings.CutPrefix(queue[0], Module+"/")
		if !ours || seen[dir] {
			continue
		}
		seen[dir] = true
		found, more, err := readPackage(dir)
		if err != nil {
			return nil, fmt.Errorf("reading the embedded source of %s: %w", dir, err)
		}
		maps.Copy(files, found)
		queue = append(queue, more...)
	}
	return files, nil
}

func readPackage(dir string) (files map[string][]byte, imports []string, err error) {
	entries, err := fs.ReadDir(Files, dir)
	if err != nil {
		return nil, nil, err
	}
	files = map[string][]byte{}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if files[name], err = fs.ReadFile(Files, name); err != nil {
			return nil, nil, err
		}
		if path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ImportsOnly|parser.SkipObjectResolution)
		if err != nil {
			return nil, nil, err
		}
		for _, spec := range file.Imports {
			imports = append(imports, strings.Trim(spec.Path.Value, `"`))
		}
	}
	return files, imports, nil
}
