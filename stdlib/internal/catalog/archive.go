package catalog

import (
	"archive/zip"
	_ "embed"
	"go/token"
	"go/types"
	"io/fs"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
)

// An Archive is a zip file with the export data of each package under its
// import path.
type Archive string

// StandardTypes holds the types of the packages in Standard.
//
//go:embed standard.zip
var StandardTypes Archive

// Import reads one package into a universe, which maps import paths to packages.
func (a Archive) Import(path string, fset *token.FileSet, universe map[string]*types.Package) (*types.Package, error) {
	if pkg := universe[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	files, err := zip.NewReader(strings.NewReader(string(a)), int64(len(a)))
	if err != nil {
		return nil, err
	}
	for _, f := range files.File {
		if f.Name == path {
			data, err := f.Open()
			if err != nil {
				return nil, err
			}
			return gcexportdata.Read(data, fset, universe, path)
		}
	}
	return nil, &fs.PathError{Op: "import", Path: path, Err: fs.ErrNotExist}
}
