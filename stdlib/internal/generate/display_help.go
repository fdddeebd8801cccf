package main

import (
	"go/types"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// displayDocs is the help for package display, which cells use as they do the
// prelude. The names are qualified, and "display" is the package itself.
func (r *helpReader) displayDocs(l *loader) []catalog.Doc {
	pkg := l.packages[catalog.Display]
	own := catalog.Doc{Name: pkg.Name(), Signature: "package " + pkg.Name()}
	for _, file := range l.files[catalog.Display] {
		own.Text += strings.TrimSpace(file.Doc.Text())
	}
	docs := []catalog.Doc{own}
	for _, obj := range inSourceOrder(exported(pkg)) {
		doc := r.doc(obj, pkg.Name()+"."+obj.Name(), "")
		switch obj := obj.(type) {
		case *types.Const:
			doc.Signature = "const " + doc.Name + " = " + obj.Val().String()
		case *types.TypeName:
			docs = append(docs, doc)
			for _, method := range r.methods(obj, "") {
				method.Name = pkg.Name() + "." + method.Name
				docs = append(docs, method)
			}
			continue
		}
		docs = append(docs, doc)
	}
	return docs
}
