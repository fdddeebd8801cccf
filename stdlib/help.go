package stdlib

import (
	"strings"

	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
	"github.com/bezout-lab/bezout/stdlib/internal/ownsym"
)

// A Doc is the help for a prelude name or for a method of a prelude type.
type Doc struct {
	Name      string // as users type it: "euclid", "Game.Win"
	Group     string // the Name of its Group
	Signature string // "H(n Int) Int"; a struct's has several lines
	Summary   string // the first sentence of Text, on one line
	Text      string // meaning, limits and cost, in paragraphs already wrapped
	// Example is a transcript: each cell after "> ", and ". " on its further
	// lines, then its output. It may be empty for a type or a method.
	Example string
}

// Help returns the help for a prelude name or "Type.Method", or for package
// display and its names, as "display.HTML".
func Help(name string) (Doc, bool) {
	for _, doc := range ownsym.Docs {
		if doc.Name == name {
			return Doc(doc), true
		}
	}
	return Doc{}, false
}

// Methods returns the help for the methods of the type that d describes, or for the names in a package.
func (d Doc) Methods() []Doc {
	var methods []Doc
	for _, doc := range ownsym.Docs {
		if strings.HasPrefix(doc.Name, d.Name+".") {
			methods = append(methods, Doc(doc))
		}
	}
	return methods
}

// A Group is one section of the help.
type Group struct {
	Name, Title string
	Docs        []Doc // of names, not of methods
}

// Groups returns the help for every prelude name, in reading order.
func Groups() []Group {
	var groups []Group
	for _, section := range catalog.Groups {
		group := Group{Name: section.Name, Title: section.Title}
		for _, doc := range ownsym.Docs {
			if doc.Group == group.Name && !strings.Contains(doc.Name, ".") {
				group.Docs = append(group.Docs, Doc(doc))
			}
		}
		if len(group.Docs) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}
