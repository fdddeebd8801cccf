package check

import (
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// An Env is what the cells so far have declared. Checking a cell gives a new
// one, so a cell that fails leaves no trace. A copy shares its tables with the
// original, so that costs the same however many cells came before. The zero Env is empty.
type Env struct {
	entries *table[entry] // by name; a method is "T.m"
	// users has the declarations that use each name, and the variables whose types do.
	users index
	// holders has the variables whose func literals use each name.
	holders index
	// inLiterals holds each name that a func literal which may have been kept has used.
	inLiterals *table[bool]
	dotImports []*types.Package
}

// An entry is what a name means. The zero entry is for a name that the user has not declared.
type entry struct {
	// object is nil while the declaration does not compile.
	object types.Object
	// declaration is nil for a variable or an import.
	declaration *declaration
	// automatic is set for the variable ans, unless the user declared it.
	automatic bool
	// onlyData is set for a variable whose name the user has never given to
	// anything that could be called or imported.
	onlyData bool
	// captured has, for a variable that may hold func literals, the binding of each name that they use.
	captured map[string]string
}

func (e entry) exists() bool { return e.object != nil || e.declaration != nil }

func (e entry) uses() map[string]bool {
	if e.declaration != nil {
		return e.declaration.uses
	}
	uses := map[string]bool{}
	if v, ok := e.object.(*types.Var); ok {
		visitUserTypes(v.Type(), func(t *types.TypeName) { uses[t.Name()] = true })
	}
	return uses
}

// A declaration is kept as text, to be checked again when what it uses changes.
type declaration struct {
	chunk syntax.Chunk
	order int
	// uses holds the package-level names that it refers to.
	uses     map[string]bool
	closures closureFacts
	// broken says why it no longer compiles.
	broken *Problem
}

func (e *Env) entry(name string) entry { return e.entries.get(name) }

// set may be called only on a copy that nobody else has yet.
func (e *Env) set(name string, now entry) {
	before := e.entry(name)
	e.entries = e.entries.with(name, now)
	e.users.update(name, before.uses(), now.uses())
	for used := range now.captured {
		e.holders.set(used, name, true)
	}
}

// Lookup returns what the user has declared under name, or nil.
func (e *Env) Lookup(name string) types.Object { return e.entry(name).object }

// Objects returns all that the user has declared but methods, by name.
func (e *Env) Objects() []types.Object {
	var objects []types.Object
	for name, entry := range e.entries.since(nil) {
		if entry.object != nil && !strings.Contains(name, ".") {
			objects = append(objects, entry.object)
		}
	}
	slices.SortFunc(objects, byName)
	return objects
}

func byName(a, b types.Object) int { return strings.Compare(a.Name(), b.Name()) }

// Changed yields the names that may mean something else than in an earlier Env.
// Its cost depends on the change, and not on the size of e.
func (e *Env) Changed(earlier *Env) iter.Seq[string] {
	return func(yield func(string) bool) {
		e.entries.walk(earlier.entries, func(name string, _ entry) bool { return yield(name) })
	}
}

// Source returns the text of a func, method ("T.m"), type or const, with its comment.
func (e *Env) Source(name string) (string, bool) {
	d := e.entry(name).declaration
	if d == nil {
		return "", false
	}
	return strings.TrimRight(d.chunk.Text(), "; \t\r\n"), true
}

// affectedBy follows the uses of the changed names, and of whatever uses those.
// It returns the declarations to check again, and the variables whose types mention one.
// Names in replaced are being declared anew, so their old declarations do not count.
func (e *Env) affectedBy(changed, replaced map[string]bool) (declarations map[*declaration]bool, variables map[string]bool) {
	declarations, variables = map[*declaration]bool{}, map[string]bool{}
	queue, seen := slices.Collect(maps.Keys(changed)), map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if seen[name] {
			continue
		}
		seen[name] = true
		if d := e.entry(name).declaration; d != nil && !replaced[name] {
			declarations[d] = true
		}
		// go/types takes a method only together with its type.
		if receiver, _, isMethod := strings.Cut(name, "."); isMethod {
			queue = append(queue, receiver)
			if alias, ok := e.Lookup(receiver).(*types.TypeName); ok {
				visitUserTypes(alias.Type(), func(t *types.TypeName) { queue = append(queue, t.Name()) })
			}
		}
		for user := range e.users.of(name) {
			if replaced[user] {
				continue
			}
			if queue = append(queue, user); e.entry(user).declaration == nil {
				variables[user] = true
			}
		}
	}
	return declarations, variables
}

// isUsed reports whether any declaration refers to name.
func (e *Env) isUsed(name string) bool {
	for user := range e.users.of(name) {
		if e.entry(user).declaration != nil {
			return true
		}
	}
	return false
}
