package catalog

import (
	"slices"
	"strings"
)

// A Package is the compiled contents of a package. Generated tables of these
// are static data, so they cost nothing at start-up.
type Package struct {
	Path, Name string
	Symbols    []Symbol // sorted by name
}

// A Symbol is an exported name that is not generic.
type Symbol struct {
	Name string
	// Value is a function, a pointer to a variable, a nil pointer to a type, or
	// a constant that differs between platforms.
	Value any
}

// Lookup returns the value of the named symbol, or nil.
func (p *Package) Lookup(name string) any {
	i, found := slices.BinarySearchFunc(p.Symbols, name, func(s Symbol, name string) int {
		return strings.Compare(s.Name, name)
	})
	if !found {
		return nil
	}
	return p.Symbols[i].Value
}

// A Name ties a prelude name to its declarations in package prelude.
type Name struct {
	Typed  string // as users type it
	Go     string
	Narrow string // the form for int arguments, if any
}

// A Doc is the help for one prelude name or method; see stdlib.Doc.
type Doc struct {
	Name, Group, Signature, Summary, Text, Example string
}

// Groups is the sections of the help, in order.
var Groups = []struct{ Name, Title string }{
	{"games", "The two games"},
	{"counting", "Counting"},
	{"arithmetic", "Arithmetic"},
	{"impartial", "Any impartial game"},
	{"formulas", "From a table to a formula"},
	{"display", "Charts and displays"},
}
