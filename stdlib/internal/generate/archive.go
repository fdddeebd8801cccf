package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/gcexportdata"
)

// archive makes a catalog.Archive. It has no positions, which would change
// with every edit and every patch release.
func archive(packages []*types.Package) ([]byte, error) {
	var buffer bytes.Buffer
	files := zip.NewWriter(&buffer)
	for _, pkg := range packages {
		w, err := files.Create(pkg.Path())
		if err != nil {
			return nil, err
		}
		if err := gcexportdata.Write(w, nil, pkg); err != nil {
			return nil, fmt.Errorf("exporting %s: %w", pkg.Path(), err)
		}
	}
	err := files.Close()
	return buffer.Bytes(), err
}

func sameArchives(a, b []byte) bool {
	first, errFirst := zip.NewReader(bytes.NewReader(a), int64(len(a)))
	second, errSecond := zip.NewReader(bytes.NewReader(b), int64(len(b)))
	return errFirst == nil && errSecond == nil && slices.EqualFunc(first.File, second.File, func(f, g *zip.File) bool {
		return f.Name == g.Name && f.CRC32 == g.CRC32 && f.UncompressedSize64 == g.UncompressedSize64
	})
}
