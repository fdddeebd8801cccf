package judge

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// isBlank reports whether text is an empty row of a sheet, or a rule drawn across the page.
func isBlank(text string) bool {
	const empty = ",;|\"' \t\u00A0"
	return strings.Trim(text, empty) == "" ||
		strings.Trim(text, empty+"-=_*+:`~") == "" && slices.ContainsFunc(
			[]string{"---", "===", "___", "***", "```", "~~~"}, func(rule string) bool { return strings.Contains(text, rule) })
}

// isHeading tells a title or a row of column names from a spoilt pair, such as
// "34 l2", "NaN,12" or "Case 1: 34 12", which must not be passed over.
func isHeading(text string) bool {
	words := strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;|"()[]{}=`, c) })
	var isNumber []bool
	for i, word := range words {
		numeric := strings.ContainsAny(word, "0123456789") && numberParts().MatchString(strings.TrimLeft(word, "+-'"))
		// Two numbers in a row are a pair, unless they end a date: "March 5, 2024".
		if numeric && i > 0 && isNumber[i-1] && (i < 2 || !isMonth(words[i-2])) {
			return false
		}
		isNumber = append(isNumber, numeric)
	}
	switch {
	case len(words) == 0 || isNumber[0] || !strings.ContainsFunc(text, unicode.IsLetter):
		return false
	case len(words) == 4 && isNumber[1] && isNumber[3] && len(words[0])+len(words[2]) == 2: // a 34 b 12
		return false
	case labelledPair().MatchString(text):
		return false
	case len(words) != 2:
		return true
	case isMissingValue(words[0]):
		return false
	case isNumber[1]: // "Table 1", but not "l5 24" or "abc 12"
		return len(words[0]) > 2 && !unicode.IsLower([]rune(words[0])[0]) && !strings.ContainsAny(words[0], "0123456789")
	}
	return !unicode.IsDigit(rune(words[0][0])) || strings.HasPrefix(words[0], "1st")
}

// labelledPair matches x1=34 x2=12 and {"a": 34, "b": 12}.
var labelledPair = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\W*(\pL\w*"? *[:=] *\d+\W*){2}$`)
})

// twoCells returns the cells of a sheet's row that has two, and their separator.
func twoCells(text string) (cells []string, separator rune) {
	for _, separator := range separators[:4] {
		if cells := cut(text, separator).filled(); len(cells) == 2 {
			return cells, separator
		}
	}
	return nil, 0
}

// wordBesideNumber returns the word of a row such as "TBD,12", which is a spoilt
// pair unless a header follows it. For any other row it returns "".
func wordBesideNumber(text string) string {
	cells, _ := twoCells(text)
	for i, cell := range cells {
		if word := cells[1-i]; allDigits(cell) && !strings.ContainsAny(word, " :") {
			return word
		}
	}
	return ""
}

func isMonth(word string) bool {
	return len(word) >= 3 && slices.Contains(strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"), strings.ToLower(word[:3]))
}

func isMissingValue(word string) bool {
	word = strings.ToLower(word)
	return word[0] == '#' || slices.Contains(strings.Fields("na n/a nan inf infinity null none nil true false"), word)
}

// columns says where the piles are in a table that has other columns too.
type columns struct {
	separator rune
	a, b      int
	count     int
	numbered  bool // the last row began with its number
}

// findColumns reads a row of names. The piles are the columns a and b, or the
// two that follow a column of row numbers. It returns nil for any other row.
func findColumns(header string) *columns {
	for _, separator := range separators[:4] {
		names := cut(strings.ToLower(header), separator).cells
		filled := row{cells: names}.filled()
		a, b := slices.Index(names, "a"), slices.Index(names, "b")
		switch {
		case len(names) < 3 || len(filled) < 2:
		case a >= 0 && b >= 0 && len(filled) > 2:
			return &columns{separator: separator, a: a, b: b, count: len(names)}
		case len(names) == 3 && names[1] != "" && names[2] != "" &&
			slices.Contains([]string{"", "#", "id", "index", "no", "no.", "row", "case", "test"}, names[0]):
			return &columns{separator: separator, a: 1, b: 2, count: len(names)}
		}
	}
	return nil
}

func (c *columns) read(text string) (reading, error) {
	cells := cut(text, c.separator).cells
	if len(cells) <= max(c.a, c.b) || len(row{cells: cells[min(c.count, len(cells)):]}.filled()) > 0 {
		if r, err := readLine(text); err == nil && slices.Equal(r.numbers, []string{"0", "0"}) {
			return r, nil
		}
		return reading{}, fmt.Errorf("expected %d columns, as in the header, found %d", c.count, len(cells))
	}
	r, err := read([]string{cells[c.a], cells[c.b]}, c.separator)
	lostNumber := c.numbered && strings.IndexAny(cells[0], "0123456789") != 0
	c.numbered = allDigits(cells[0])
	if err == nil && !slices.Equal(r.numbers, []string{"0", "0"}) && (lostNumber || slices.ContainsFunc(cells, summaryLabel().MatchString)) {
		err = errors.New("this looks like a row of totals, not a pair; delete it, or start it with #")
	}
	return r, err
}

var summaryLabel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*((grand|sub)\W?)?(totals?|sum|average|mean)\W*$`)
})
