package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/build"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/textfile"
)

// pureGo are the build tags by which packages offer to do without assembly and tricks.
var pureGo = []string{"purego", "noasm", "safe"}

// A Folder is the files of one package that are built on this platform.
type Folder struct {
	// Name is the package's.
	Name  string
	Files []*syntax.Source
	// HasCgo is set if files that use cgo have been left out.
	HasCgo bool
}

// ReadFolder reads the package in dir, without its tests.
func ReadFolder(dir string) (Folder, error) {
	context := build.Default
	context.BuildTags, context.CgoEnabled, context.OpenFile = pureGo, false, openText
	pkg, err := context.ImportDir(dir, 0)
	folder := Folder{Name: pkg.Name}
	if len(pkg.IgnoredGoFiles) > 0 {
		context.CgoEnabled = true
		withCgo, _ := context.ImportDir(dir, 0)
		folder.HasCgo = len(withCgo.CgoFiles) > 0
	}
	if _, empty := errors.AsType[*build.NoGoError](err); empty || err == nil && len(pkg.GoFiles) == 0 {
		if folder.HasCgo {
			return folder, ErrCgo
		}
		return folder, fmt.Errorf("%s has no Go files to build", dir)
	} else if _, mixed := errors.AsType[*build.MultiplePackageError](err); mixed || err != nil && len(pkg.GoFiles) == 0 {
		return folder, err // the checker says more about a file's syntax
	}
	names := append(pkg.GoFiles, pkg.InvalidGoFiles...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := ReadFile(filepath.Join(dir, name))
		if err != nil {
			return folder, err
		}
		folder.Files = append(folder.Files, file)
	}
	return folder, nil
}

// ErrCgo is the error of a package that cannot be built without cgo.
var ErrCgo = errors.New("it needs cgo")

// ReadFile reads a script or a file of a package, however it was saved.
func ReadFile(path string) (*syntax.Source, error) {
	text, err := textfile.ReadScript(path)
	return &syntax.Source{Name: path, Text: string(text)}, err
}

func openText(path string) (io.ReadCloser, error) {
	text, err := textfile.ReadScript(path)
	return io.NopCloser(bytes.NewReader(text)), err
}
