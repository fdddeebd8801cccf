package session

import (
	"cmp"
	"go/scanner"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/compile/check"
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

// Complete returns the ways to finish the word before the cursor, a byte offset.
func (s *Session) Complete(code string, cursor int) Completion {
	f := focusOn(code, cursor)
	code, cursor = f.code, f.cursor
	line, _ := f.line()
	word := code[len(strings.TrimRightFunc(code[:cursor], isNameRune)):cursor]
	operand, isSelector := strings.CutSuffix(strings.TrimRightFunc(code[:cursor-len(word)], unicode.IsSpace), ".")
	isSelector = isSelector && lastToken(operand+".") != token.COMMENT
	var candidates []candidate
	switch literal, inLiteral := literalAtEnd(code[:cursor]); {
	case f.onMagicName:
		word, candidates = line, plainCandidates("magic", magicNames())
	case f.argument == takesPath:
		_, word, _ = strings.Cut(line, " ")
		if word = strings.TrimLeft(strings.TrimPrefix(word, "-f "), " \"'"); !strings.HasPrefix(line, "%") {
			word = strings.TrimLeft(line[strings.LastIndexByte(line, ' ')+1:], "!$")
		}
		candidates = pathCandidates(word)
	case f.argument != takesGo:
	case inLiteral && isImportPath(code[:cursor]):
		word, candidates = literal[1:], plainCandidates("package", importPaths())
	case inLiteral, word != "" && unicode.IsDigit([]rune(word)[0]):
	case isSelector:
		candidates = selectorCandidates(s.scopeAt(code, cursor), operandBefore(operand))
	default:
		view := s.scopeAt(code, cursor)
		fields, keyed := view.Fields()
		candidates = objectCandidates(fields)
		// A literal with no keys yet may also start with a value.
		if !keyed && !slices.ContainsFunc(candidates, func(c candidate) bool { return strings.HasPrefix(c.name, word) }) {
			candidates = append(candidates, s.nameCandidates(view)...)
		}
	}
	return Completion{Start: cursor - len(word), End: cursor, Matches: matching(candidates, word)}
}

// A focus is a cell as seen from a cursor.
type focus struct {
	// code has the cell's magics blanked out, keeping every offset, unless the
	// cursor is on the name of one or in an argument that is not Go.
	code        string
	cursor      int
	onMagicName bool
	argument    argumentKind // what is expected at the cursor
}

func focusOn(code string, cursor int) focus {
	cursor = max(0, min(cursor, len(code)))
	for cursor > 0 && cursor < len(code) && !utf8.RuneStart(code[cursor]) {
		cursor--
	}
	f := focus{cursor: cursor, argument: takesGo}
	var text strings.Builder
	for line := range strings.Lines(code) {
		content := strings.TrimSuffix(line, "\n")
		column := cursor - text.Len()
		hasCursor := 0 <= column && column <= len(content)
		// A line such as !fo may be either; it is a command once it has an argument.
		isGo := func(_, _ string, negated bool) bool {
			return !negated || !strings.Contains(strings.TrimLeft(content, " \t!"), " ")
		}
		p := magicOn(strings.TrimSpace(line), "", isGo)
		m := findMagic(p.magic)
		name := ""
		if words := strings.Fields(line); p.magic != "" && strings.HasPrefix(words[0], "%") {
			name = words[0]
		}
		switch {
		case p.magic == "" || statusOfGo(text.String()) == Incomplete:
		case name == "" && m.takes == takesTopic:
			line = strings.ReplaceAll(line, "?", " ")
		case hasCursor && name != "" && column <= strings.Index(line, name)+len(name):
			f.onMagicName = true
		case m != nil && (m.takes == takesGo || m.takes == takesTopic && hasCursor):
			line = blankOut(line, name)
		case hasCursor && m != nil:
			f.argument = m.takes
		case hasCursor:
			f.argument = takesNothing
		default:
			line = strings.Repeat(" ", len(content)) + line[len(content):]
		}
		text.WriteString(line)
	}
	f.code = text.String()
	return f
}

// line returns the cursor's line, cut at the cursor and without its indentation.
func (f focus) line() (before, after string) {
	before = f.code[strings.LastIndexByte(f.code[:f.cursor], '\n')+1 : f.cursor]
	after, _, _ = strings.Cut(f.code[f.cursor:], "\n")
	return strings.TrimLeft(before, " \t"), after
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
func (s *Session) nameCandidates(view check.View) []candidate {
	var keywords []string
	for tok := token.BREAK; tok.IsKeyword(); tok++ {
		keywords = append(keywords, tok.String())
	}
	var prelude []candidate
	for _, name := range stdlib.PreludeNames() {
		obj := s.library.Prelude(name)
		prelude = append(prelude, candidate{name, string(kindOf(obj)), obj})
	}
	return slices.Concat(
		objectCandidates(view.Locals()), objectCandidates(s.names()), prelude,
		objectCandidates(objectsOf(types.Universe)),
		plainCandidates("package", stdlib.PackageNames()),
		plainCandidates("keyword", keywords))
}

func selectorCandidates(view check.View, operand string) []candidate {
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
	return objectCandidates(members)
}

func importPaths() (paths []string) {
	for _, name := range stdlib.PackageNames() {
		path, _ := stdlib.PathOf(name)
		paths = append(paths, path)
	}
	return paths
}

func pathCandidates(word string) (candidates []candidate) {
	dir, base := filepath.Split(word)
	entries, _ := os.ReadDir(cmp.Or(pathOf(dir), ".")) // nothing completes a bad path
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") && !strings.HasPrefix(base, ".") {
			continue
		} else if entry.IsDir() {
			name += string(filepath.Separator)
		}
		candidates = append(candidates, candidate{name: dir + name, kind: "path"})
	}
	return candidates
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// literalAtEnd returns the string, character or comment that code ends inside.
func literalAtEnd(code string) (literal string, inside bool) {
	// Only an unfinished one would take in a letter more.
	var last lexeme
	for last = range lexemes(code+"x", scanner.ScanComments) {
	}
	if last.token == token.STRING || last.token == token.CHAR || last.token == token.COMMENT {
		return code[last.start:], true
	}
	return "", false
}

func isImportPath(code string) bool {
	all := slices.Collect(lexemes(code, scanner.ScanComments))
	if all[len(all)-1].token != token.STRING {
		return false
	}
	for _, l := range slices.Backward(all) {
		switch l.token {
		case token.STRING, token.IDENT, token.PERIOD, token.LPAREN, token.SEMICOLON, token.COMMENT:
		default:
			return l.token == token.IMPORT
		}
	}
	return false
}

func isOpener(tok token.Token) bool {
	return tok == token.LPAREN || tok == token.LBRACK || tok == token.LBRACE
}

func isCloser(tok token.Token) bool {
	return tok == token.RPAREN || tok == token.RBRACK || tok == token.RBRACE
}

// operandBefore returns the expression that code ends with, as far as it is made
// of names, selectors and brackets: f(x).a[1] of 2*f(x).a[1].
func operandBefore(code string) string {
	start, depth := len(code), 0
	following := token.EOF
	for _, l := range slices.Backward(slices.Collect(lexemes(code, 0))) {
		joins := following == token.PERIOD || l.end == start && (following == token.EOF || isOpener(following))
		switch {
		case isCloser(l.token) && (depth > 0 || joins):
			depth++
		case depth > 0 && isOpener(l.token):
			depth--
		case depth > 0, l.token == token.IDENT && joins:
		case l.token == token.PERIOD && (following == token.IDENT || following == token.LPAREN):
		default:
			return code[start:]
		}
		start, following = l.start, l.token
	}
	return code[start:]
}

// calleeAround returns the function of the innermost call that code leaves open.
func calleeAround(code string) string {
	depth := 0
	for _, l := range slices.Backward(slices.Collect(lexemes(code, 0))) {
		switch {
		case isCloser(l.token):
			depth++
		case isOpener(l.token) && depth > 0:
			depth--
		case l.token == token.LPAREN:
			if callee := operandBefore(code[:l.start]); callee != "" {
				return callee
			}
		}
	}
	return ""
}
