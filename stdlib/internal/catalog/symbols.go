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

// Packages is a generated table.
type Packages []Package

// Find returns the package with that path, or nil.
func (ps Packages) Find(path string) *Package {
	for i := range ps {
		if ps[i].Path == path {
			return &ps[i]
		}
	}
	return nil
}

// Lookup returns the value of the named symbol, or nil. The package may be nil.
func (p *Package) Lookup(name string) any {
	if p == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(p.Symbols, name, func(s Symbol, name string) int {
		return strings.Compare(s.Name, name)
	})
	if !found {
		return nil
	}
	return p.Symbols[i].Value
}

// A Name ties a prelude name to its declaration in package prelude.
type Name struct {
	Typed string // as users type it
	Go    string
}

// An Overload lists the Go functions that a call of a prelude name may mean.
type Overload struct {
	Go    string   // a method's is "Type.Method"
	Forms []string // in order of trial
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
	{"factors", "Primes, factors and multiplicative sums"},
	{"impartial", "Any impartial game"},
	{"partizan", "Partizan games"},
	{"formulas", "From a table to a formula"},
	{"display", "Charts and displays"},
}
