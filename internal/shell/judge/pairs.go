package judge

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/exact"
)

// A pairReader follows the shape of a whole input: headings, perhaps a count,
// and then pairs until 0 0 or the end.
type pairReader struct {
	lines *lineReader
	typed bool    // a person is typing, and should not have to end a counted input
	a, b  big.Int // the pair last read
	pairs int64   // read so far

	heading   string // the last one, which joined files repeat
	spoilt    error  // if that heading may be a pair with a word in one cell
	columns   *columns
	count     int64
	countLine int // 0 if there is no count

	// 1,234 is a pair only in a file whose other pairs are written the same way.
	separators   map[rune]bool
	lastSeen     rune
	doubtful     string
	doubtfulLine int
}

// next reads a pair into a and b, or returns io.EOF.
func (p *pairReader) next() error {
	if p.typed && p.countReached() {
		return io.EOF
	}
	for {
		line, err := p.lines.next()
		if errors.Is(err, io.EOF) {
			if p.heading != "" && p.pairs == 0 && p.countLine == 0 {
				return p.lines.fault(errors.New("the input ends with no pair of numbers, only text"))
			}
			return p.end()
		} else if err != nil {
			return err
		}
		switch isPair, err := p.parse(line); {
		case err != nil:
			return p.lines.fault(err)
		case !isPair:
			continue
		case p.spoilt != nil:
			return p.spoilt
		case p.a.Sign() == 0 && p.b.Sign() == 0:
			return p.end()
		case p.countReached():
			return p.lines.fault(fmt.Errorf("more pairs than the count of %d on line %d", p.count, p.countLine))
		}
		p.pairs++
		return nil
	}
}

func (p *pairReader) countReached() bool { return p.countLine > 0 && p.pairs == p.count }

func (p *pairReader) end() error {
	if p.pairs < p.count {
		return fmt.Errorf("line %d: a single number is the count of pairs, here %d, but the input has %d", p.countLine, p.count, p.pairs)
	}
	return io.EOF
}

func (p *pairReader) parse(line []byte) (isPair bool, err error) {
	if a, b, separator, ok := plainPair(line); ok && p.columns == nil {
		p.a.SetUint64(a)
		p.b.SetUint64(b)
		return true, p.noteSeparator(rune(separator))
	}
	text, err := plainText(line)
	if err != nil {
		return false, err
	}
	atTop := p.pairs == 0
	if atTop && strings.HasPrefix(text, "#") && findColumns(text) != nil && !strings.HasPrefix(text, "# ") {
		p.setHeading(text)
	}
	if p.columns == nil || withoutComment(text) == "" { // other columns may hold any text
		text = withoutComment(text)
	}
	if isBlank(text) || text == p.heading {
		return false, nil
	}
	if atTop && p.columns == nil && isHeading(text) {
		p.setHeading(text)
		return false, nil
	}
	r, err := p.read(text)
	switch {
	case err != nil && atTop && errors.As(err, new(notNumberError)):
		return false, mayBeTitle(err)
	case err != nil:
		return false, err
	case len(r.numbers) == 1:
		if !p.lacksCell(text) && p.setCount(r.numbers[0]) {
			return false, nil
		}
		return false, fmt.Errorf("expected two numbers, found only %s", quoted(r.numbers[0]))
	}
	if err := errors.Join(setNumber(&p.a, r.numbers[0]), setNumber(&p.b, r.numbers[1])); err != nil {
		return false, err
	}
	if _, grouped := ungroup(strings.Trim(text, padding)); grouped && p.doubtful == "" && (r.separator != ' ' || strings.ContainsAny(text, ",;|")) {
		p.doubtful, p.doubtfulLine, p.lastSeen = text, p.lines.number, 0
	}
	return true, p.noteSeparator(r.separator)
}

func (p *pairReader) setHeading(text string) {
	p.heading, p.columns, p.spoilt = text, findColumns(text), nil
	if word := wordBesideNumber(text); word != "" {
		p.spoilt = p.lines.fault(mayBeTitle(notNumberError(word)))
	}
}

func mayBeTitle(err error) error {
	return fmt.Errorf("%w; if this line is a title, start it with #", err)
}

// lacksCell reports whether a line with one number is a pair with an empty cell, and so no count.
func (p *pairReader) lacksCell(text string) bool {
	names, separator := twoCells(p.heading)
	return strings.IndexAny(strings.TrimLeft(text, `"`), ",;") == 0 || names != nil && strings.ContainsRune(text, separator)
}

// setNumber goes through package exact, whose parser is quicker for huge numbers.
func setNumber(z *big.Int, digits string) error {
	n, err := exact.Parse(digits)
	z.Set(n.Big())
	return err
}

func (p *pairReader) read(text string) (reading, error) {
	if p.columns != nil {
		return p.columns.read(text)
	}
	return readLine(text)
}

// setCount reports whether a number that stands alone can be the count.
func (p *pairReader) setCount(number string) bool {
	count, err := strconv.ParseInt(number, 10, 64)
	if err != nil || count < 0 || p.pairs > 0 || p.countLine > 0 {
		return false
	}
	p.count, p.countLine = count, p.lines.number
	return true
}

func (p *pairReader) noteSeparator(separator rune) error {
	if separator == p.lastSeen || p.a.Sign() == 0 {
		return nil
	}
	if p.separators == nil {
		p.separators = map[rune]bool{}
	}
	p.separators[separator], p.lastSeen = true, separator
	if p.doubtful != "" && len(p.separators) > 1 {
		return fmt.Errorf("the separator changes, so %s on line %d may be one number or two; write every pair the same way",
			quoted(p.doubtful), p.doubtfulLine)
	}
	return nil
}

// withoutComment keeps a spreadsheet's error cells, such as #N/A and #REF!, and its ####.
func withoutComment(text string) string {
	for _, mark := range []string{"#", "//"} {
		before, after, found := strings.Cut(text, mark)
		if found && (mark != "#" || !isErrorCell(after)) {
			text = strings.TrimSpace(before)
		}
	}
	return text
}

func isErrorCell(afterHash string) bool {
	cell, rest := afterHash, ""
	if i := strings.IndexAny(afterHash, ",;\t \""); i >= 0 {
		cell, rest = afterHash[:i], afterHash[i:]
	}
	if cell != "" && strings.Trim(cell, "#") == "" {
		return strings.ContainsAny(rest, ",;\t")
	}
	return cell == "N/A" || cell == "NV" || cell == strings.ToUpper(cell) && strings.ContainsAny(cell, "!?")
}
