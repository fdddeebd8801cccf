package load

import (
	"cmp"
	"embed"
	"fmt"
	"go/ast"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// MaxEmbedded is the most bytes that one variable may embed.
const MaxEmbedded = 1 << 30

// An Embedding is the //go:embed lines above one variable.
type Embedding struct {
	// At is the first of those lines.
	At syntax.Position
	// Name is the variable's offset, or -1 if no variable without a value follows.
	Name     int
	Patterns []string
}

// Embeddings finds those of a file.
func Embeddings(source *syntax.Source) (all []Embedding) {
	if !strings.Contains(source.Text, "//go:embed") {
		return nil
	}
	waiting := false // for the name of the last one's variable
	for t := range syntax.Tokens(source.Text) {
		directive, ok := ast.ParseDirective(token.Pos(1), strings.TrimSpace(t.Text))
		switch {
		case t.Kind == token.COMMENT && ok && directive.Tool == "go" && directive.Name == "embed":
			if !waiting {
				all, waiting = append(all, Embedding{At: syntax.Position{Source: source, Offset: t.Start}, Name: -1}), true
			}
			args, _ := directive.ParseArgs() // Read refuses an Embedding with no patterns
			for _, arg := range args {
				all[len(all)-1].Patterns = append(all[len(all)-1].Patterns, arg.Arg)
			}
		case !waiting, t.Kind == token.COMMENT, t.Kind == token.VAR, t.Implied():
		default:
			line, _, _ := strings.Cut(source.Text[t.Start:], "\n")
			if waiting = false; t.Kind == token.IDENT && isBareVariable(line) {
				all[len(all)-1].Name = t.Start
			}
		}
	}
	return all
}

// isBareVariable reports whether a line starts with one name and a type, and gives no value.
func isBareVariable(line string) bool {
	for t := range syntax.Tokens(line) {
		if t.Kind == token.SEMICOLON {
			break
		} else if t.Kind == token.ASSIGN || t.Kind == token.DEFINE || t.Kind == token.COMMA {
			return false
		}
	}
	return true
}

// Read returns the content of each file that e names, by its path from the source's folder.
func (e Embedding) Read() (map[string]string, error) {
	if e.Patterns == nil {
		return nil, fmt.Errorf("usage: //go:embed PATTERN")
	}
	folder := os.DirFS(filepath.Dir(e.At.Source.Name))
	files, size := map[string]string{}, int64(0)
	for _, pattern := range e.Patterns {
		names, err := matchingFiles(folder, pattern)
		if err != nil {
			return nil, fmt.Errorf("pattern %s: %w", pattern, err)
		}
		for _, name := range names {
			if info, err := fs.Stat(folder, name); err == nil {
				if size += info.Size(); size > MaxEmbedded {
					return nil, fmt.Errorf("pattern %s: the files are larger than the limit of %d GiB", pattern, MaxEmbedded>>30)
				}
			}
			content, err := fs.ReadFile(folder, name)
			if files[name] = string(content); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// matchingFiles follows the rules in the documentation of package embed.
func matchingFiles(folder fs.FS, pattern string) (names []string, err error) {
	glob, all := strings.CutPrefix(pattern, "all:")
	matches, err := fs.Glob(folder, glob)
	if err != nil || glob == "." || !fs.ValidPath(glob) {
		return nil, fmt.Errorf("invalid pattern syntax")
	}
	for _, match := range matches {
		err := fs.WalkDir(folder, match, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			_, noModule := fs.Stat(folder, path.Join(name, "go.mod"))
			hidden := name != match && !all && strings.ContainsAny(entry.Name()[:1], "._")
			switch {
			case entry.IsDir() && (hidden || noModule == nil || slices.Contains([]string{".git", ".hg", ".svn", ".bzr"}, entry.Name())):
				return fs.SkipDir
			case entry.Type().IsRegular() && !hidden:
				names = append(names, name)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if names == nil {
		return nil, fmt.Errorf("no matching files found")
	}
	return names, nil
}

// embeddedFile is an entry of an embed.FS, whose layout the compiler knows too.
type embeddedFile struct {
	name, data string
	_          [16]byte // a hash that nothing reads
}

// FS makes an embed.FS of files, which otherwise only the compiler can do.
func FS(files map[string]string) embed.FS {
	entries := maps.Clone(files)
	for name := range files {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			entries[dir+"/"] = ""
		}
	}
	var list []embeddedFile
	for name, data := range entries {
		list = append(list, embeddedFile{name: name, data: data})
	}
	// An FS is searched by folder, and then by name.
	slices.SortFunc(list, func(a, b embeddedFile) int {
		x, y := path.Clean(a.name), path.Clean(b.name)
		return cmp.Or(cmp.Compare(path.Dir(x), path.Dir(y)), cmp.Compare(path.Base(x), path.Base(y)))
	})
	return *(*embed.FS)(unsafe.Pointer(&struct{ files *[]embeddedFile }{&list}))
}
