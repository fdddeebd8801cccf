package main

import (
	"bytes"
	"fmt"
	"go/doc/comment"
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

const pageIntroduction = "<!-- Generated from the doc comments in stdlib/prelude by `go generate ./stdlib/prelude`. DO NOT EDIT. -->\n" +
	"# The prelude\n\n" +
	"These names are predeclared in every cell and script, as `len` is, and you may shadow them.\n" +
	"A parameter of type `Int` takes any integer. At the prompt, `%help` lists the names and `NAME?` shows one.\n" +
	"The tests replay every example.\n"

// referencePage writes docs/prelude.md.
func referencePage(docs []catalog.Doc) []byte {
	var index, body bytes.Buffer
	index.WriteString(pageIntroduction + "\n| Group | Names |\n|---|---|\n")
	for _, group := range catalog.Groups {
		var links []string
		var section bytes.Buffer
		for _, doc := range docs {
			if doc.Group != group.Name {
				continue
			}
			level := "####"
			if !strings.Contains(doc.Name, ".") {
				level = "###"
				links = append(links, fmt.Sprintf("[`%s`](#%s)", doc.Name, strings.ToLower(heading(doc, "-"))))
			}
			text := new(comment.Printer).Markdown(new(comment.Parser).Parse(doc.Text))
			fmt.Fprintf(&section, "\n%s %s\n\n```go\n%s\n```\n\n%s", level, heading(doc, " "), doc.Signature, text)
			if doc.Example != "" {
				fmt.Fprintf(&section, "\n```text\n%s\n```\n", doc.Example)
			}
		}
		if len(links) > 0 {
			fmt.Fprintf(&index, "| %s | %s |\n", group.Title, strings.Join(links, ", "))
			fmt.Fprintf(&body, "\n## %s\n%s", group.Title, &section)
		}
	}
	return append(index.Bytes(), body.Bytes()...)
}

// heading marks types, so that game and Game get different anchors.
func heading(doc catalog.Doc, space string) string {
	if strings.HasPrefix(doc.Signature, "type ") {
		return "type" + space + doc.Name
	}
	return doc.Name
}
