package judge

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// separators are tried in this order; a space stands for any run of blanks.
var separators = []rune{';', '|', '\t', ',', ' ', fixedSpace}

// padding is what empty cells leave at either end of a line.
const padding = ",;| \t"

// A row is a line cut at one separator.
type row struct {
	cells     []string
	separator rune
}

// cut splits text outside double quotes, and unwraps each cell.
func cut(text string, separator rune) row {
	r := row{separator: separator}
	start, inQuotes := 0, false
	for i, c := range text {
		if c == '"' {
			inQuotes = !inQuotes
		} else if !inQuotes && (c == separator || separator == ' ' && c == '\t' || separator == fixedSpace && unicode.IsSpace(c)) {
			r.cells = append(r.cells, unquote(text[start:i]))
			start = i + len(string(c))
		}
	}
	r.cells = append(r.cells, unquote(text[start:]))
	return r
}

// unquote also undoes '34 and ="34", by which spreadsheets keep digits as text.
func unquote(cell string) string {
	cell = strings.TrimSpace(cell)
	if strings.HasPrefix(cell, `="`) {
		cell = cell[1:]
	}
	for _, quotes := range []string{`""`, "''"} {
		cell = unwrap(cell, quotes)
	}
	return strings.TrimPrefix(cell, "'")
}

// unwrap removes one pair of brackets or quotes from around all of text.
func unwrap(text, pair string) string {
	if len(text) >= 2 && text[0] == pair[0] && text[len(text)-1] == pair[1] && !strings.Contains(text[1:len(text)-1], pair[1:]) {
		return strings.TrimSpace(text[1 : len(text)-1])
	}
	return text
}

// filled leaves out the empty cells.
func (r row) filled() []string {
	return slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" })
}

// A reading is the numbers of a line, as plain digits, and what stood between them.
type reading struct {
	numbers   []string
	separator rune
}

func read(cells []string, separator rune) (reading, error) {
	r := reading{make([]string, len(cells)), separator}
	for i, cell := range cells {
		var err error
		if r.numbers[i], err = wholeNumber(cell, separator); err != nil {
			return r, err
		}
	}
	return r, nil
}

// readLine finds the separator that cuts text into two numbers. Failing that
// it returns one number, or the most telling complaint.
func readLine(text string) (reading, error) {
	for _, brackets := range []string{"()", "[]", "{}"} {
		text = unwrap(strings.Trim(text, padding), brackets)
	}
	var single []string
	var complaint error
	for _, separator := range separators {
		if !strings.ContainsRune(text, separator) {
			continue
		}
		cells := cut(text, separator).filled()
		if len(cells) == 1 {
			if single == nil {
				single = cells
			}
			continue
		}
		r, err := read(cells, separator)
		// Among blanks, or before a comma, a plain space separates numbers and not thousands.
		if mixed := (separator == '\t' || separator == ',') && !strings.Contains(text, `"`) &&
			strings.Contains(strings.Join(cells, ""), " "); mixed {
			continue
		}
		if err == nil && len(cells) == 2 {
			return r, nil
		} else if err == nil {
			err = fmt.Errorf("expected two numbers, found %d", len(cells))
		}
		if complaint == nil || errors.As(complaint, new(notNumberError)) && !errors.As(err, new(notNumberError)) {
			complaint = err
		}
	}
	if complaint != nil {
		return reading{}, complaint
	}
	if single == nil {
		single = []string{unquote(text)}
	}
	if _, grouped := ungroup(single[0]); !grouped && single[0] != text && strings.ContainsAny(single[0], " \t;,") {
		return readLine(single[0]) // a whole line in one cell
	}
	return read(single, 0)
}

// plainPair reads the usual line quickly: two numbers below 2^64, perhaps
// quoted or padded with blanks. Anything else is left to readLine.
func plainPair(line []byte) (a, b uint64, separator byte, ok bool) {
	a, rest, ok := leadingNumber(skipBlanks(line))
	if !ok || len(rest) == 0 {
		return 0, 0, 0, false
	}
	separator = rest[0]
	if rest = skipBlanks(rest); len(rest) > 0 && (rest[0] == ',' || rest[0] == ';') {
		separator, rest = rest[0], skipBlanks(rest[1:])
	} else if separator != ' ' && separator != '\t' {
		return 0, 0, 0, false
	}
	b, rest, ok = leadingNumber(rest)
	mayBeOneNumber := separator == ',' && a < 1000 && b < 1000 && endsInGroup(line)
	return a, b, separator, ok && len(skipBlanks(rest)) == 0 && !mayBeOneNumber
}

// endsInGroup reports whether three characters follow the comma of line.
func endsInGroup(line []byte) bool {
	_, after, _ := bytes.Cut(line, []byte{','})
	return len(bytes.TrimRight(after, " \t")) == 3
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func leadingNumber(text []byte) (n uint64, rest []byte, ok bool) {
	text, isQuoted := bytes.CutPrefix(text, []byte{'"'})
	length := 0
	for ; length < len(text) && text[length]-'0' <= 9; length++ {
		if n >= math.MaxUint64/10 {
			return 0, nil, false
		}
		n = 10*n + uint64(text[length]-'0')
	}
	rest, isClosed := bytes.CutPrefix(text[length:], []byte{'"'})
	return n, rest, length > 0 && isQuoted == isClosed
}
