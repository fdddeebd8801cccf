package engine

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/stdlib"
)

// A Completion is what could replace the text from Start to End, in bytes.
type Completion struct {
	Start, End int
	Matches    []Match // in alphabetical order
}

// A Match is one way to complete a word.
type Match struct {
	Text string
	// Kind is function, variable, constant, type, package, field, method,
	// keyword, magic or path.
	Kind      string
	Signature string // the type, where there is one
}

// Complete returns the ways to finish the word of Go before the cursor, a byte offset.
func (e *Engine) Complete(code string, cursor int) Completion {
	word := code[len(strings.TrimRightFunc(code[:cursor], isNameRune)):cursor]
	operand, isSelector := strings.CutSuffix(strings.TrimRightFunc(code[:cursor-len(word)], unicode.IsSpace), ".")
	var candidates []candidate
	switch literal, inLiteral := literalAtEnd(code[:cursor]); {
	case inLiteral && isImportPath(code[:cursor]):
		return Choose("package", importPaths(), literal[1:], cursor)
	case inLiteral, word != "" && unicode.IsDigit([]rune(word)[0]):
	case isSelector && syntax.Last(operand+".").Kind != token.COMMENT:
		candidates = e.selectorCandidates(e.scopeAt(code, cursor), operandBefore(operand))
	default:
		view := e.scopeAt(code, cursor)
		fields, keyed := view.Fields()
		candidates = objectCandidates(fields)
		// A literal with no keys yet may also start with a value.
		if !keyed && !slices.ContainsFunc(candidates, func(c candidate) bool { return strings.HasPrefix(c.name, word) }) {
			candidates = append(candidates, e.nameCandidates(view)...)
		}
	}
	return Completion{cursor - len(word), cursor, matching(candidates, word)}
}

// Choose completes the word before the cursor from a list of names of one kind.
func Choose(kind string, names []string, word string, cursor int) Completion {
	return Completion{cursor - len(word), cursor, matching(plainCandidates(kind, names), word)}
}

// A candidate has an object only if it is declared, so that just the matches
// pay for a signature.
type candidate struct {
	name, kind string
	obj        types.Object
}

func plainCandidates(kind string, names []string) (candidates []candidate) {
	for _, name := range names {
		candidates = append(candidates, candidate{name: name, kind: kind})
	}
	return candidates
}

func objectCandidates(objects []types.Object) (candidates []candidate) {
	for _, obj := range objects {
		if obj.Name() != "_" {
			candidates = append(candidates, candidate{obj.Name(), string(kindOf(obj)), obj})
		}
	}
	return candidates
}

// matching takes the first candidate of each name. Only if none starts with the
// word does it ignore case.
func matching(candidates []candidate, word string) (matches []Match) {
	seen := map[string]bool{}
	for _, fold := range []func(string) string{func(s string) string { return s }, strings.ToLower} {
		for _, c := range candidates {
			if seen[c.name] || !strings.HasPrefix(fold(c.name), fold(word)) {
				continue
			}
			seen[c.name] = true
			m := Match{Text: c.name, Kind: c.kind}
			if c.obj != nil {
				m.Signature = typeOf(c.obj)
			}
			matches = append(matches, m)
		}
		if len(matches) > 0 {
			break
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(a.Text, b.Text) })
	return matches
}

// nameCandidates lists inner scopes first.
func (e *Engine) nameCandidates(view check.View) []candidate {
	var keywords []string
	for tok := token.BREAK; tok.IsKeyword(); tok++ {
		keywords = append(keywords, tok.String())
	}
	var prelude []candidate
	for _, name := range stdlib.PreludeNames() {
		obj := e.library.Prelude(name)
		prelude = append(prelude, candidate{name, string(kindOf(obj)), obj})
	}
	return slices.Concat(
		objectCandidates(view.Locals()), objectCandidates(e.env.Objects()), prelude,
		objectCandidates(objectsOf(types.Universe)),
		plainCandidates("package", stdlib.PackageNames()),
		plainCandidates("keyword", keywords))
}

func (e *Engine) selectorCandidates(view check.View, operand string) []candidate {
	obj, typ, ok := view.Resolve(operand)
	if !ok {
		return nil
	}
	var members []types.Object
	switch obj := obj.(type) {
	case *types.PkgName:
		members = slices.DeleteFunc(objectsOf(obj.Imported().Scope()), func(o types.Object) bool { return !o.Exported() })
	case *types.TypeName:
		members = slices.DeleteFunc(membersOf(typ), func(o types.Object) bool { return kindOf(o) != kindMethod })
	default:
		members = membersOf(typ)
	}
	isForm := map[string]bool{} // WinBig is typed as Win
	for _, member := range members {
		for _, form := range e.library.Overloads(member) {
			isForm[form.Name()] = form.Name() != member.Name()
		}
	}
	return objectCandidates(slices.DeleteFunc(members, func(o types.Object) bool { return isForm[o.Name()] }))
}

func importPaths() (paths []string) {
	for _, name := range stdlib.PackageNames() {
		path, _ := stdlib.PathOf(name)
		paths = append(paths, path)
	}
	return paths
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// literalAtEnd returns the string, character or comment that code ends inside.
func literalAtEnd(code string) (literal string, inside bool) {
	// Only an unfinished one would take in a letter more.
	last := syntax.Last(code + "x")
	if last.Kind == token.STRING || last.Kind == token.CHAR || last.Kind == token.COMMENT {
		return code[last.Start:], true
	}
	return "", false
}

func isImportPath(code string) bool {
	if syntax.Last(code).Kind != token.STRING {
		return false
	}
	for _, l := range slices.Backward(slices.Collect(syntax.Words(code))) {
		switch l.Kind {
		case token.STRING, token.IDENT, token.PERIOD, token.LPAREN, token.SEMICOLON:
		default:
			return l.Kind == token.IMPORT
		}
	}
	return false
}

// operandBefore returns the expression that code ends with, as far as it is made
// of names, selectors and brackets: f(x).a[1] of 2*f(x).a[1].
func operandBefore(code string) string {
	start, depth := len(code), 0
	following := syntax.Token{Kind: token.EOF}
	for _, l := range slices.Backward(slices.Collect(syntax.Words(code))) {
		joins := following.Kind == token.PERIOD || l.End == start && (following.Kind == token.EOF || following.Opens())
		switch {
		case l.Closes() && (depth > 0 || joins):
			depth++
		case depth > 0 && l.Opens():
			depth--
		case depth > 0, l.Kind == token.IDENT && joins:
		case l.Kind == token.PERIOD && (following.Kind == token.IDENT || following.Kind == token.LPAREN):
		default:
			return code[start:]
		}
		start, following = l.Start, l
	}
	return code[start:]
}

// calleeAround returns the function of the innermost call that code leaves open.
func calleeAround(code string) string {
	depth := 0
	for _, l := range slices.Backward(slices.Collect(syntax.Words(code))) {
		switch {
		case l.Closes():
			depth++
		case l.Opens() && depth > 0:
			depth--
		case l.Kind == token.LPAREN:
			if callee := operandBefore(code[:l.Start]); callee != "" {
				return callee
			}
		}
	}
	return ""
}
