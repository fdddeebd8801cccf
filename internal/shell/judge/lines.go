package judge

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/bezout-lab/bezout/internal/textfile"
)

// maxLineBytes holds two numbers of maxDigits, with separators of thousands.
const maxLineBytes = 4 << 20

// A lineReader splits text in any Unicode encoding at LF, CR LF or CR.
type lineReader struct {
	source  *stickyReader
	scanner *bufio.Scanner
	ending  string // the CRs that ended the last line, while an LF may still follow
	number  int    // of the line last returned
}

func newLineReader(in io.Reader) *lineReader {
	r := &lineReader{source: &stickyReader{in: in}}
	r.scanner = bufio.NewScanner(textfile.NewReader(r.source))
	r.scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	r.scanner.Split(r.split)
	return r
}

// A stickyReader reads no more after an error, which a terminal gives only once.
type stickyReader struct {
	in  io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.in.Read(p)
	}
	return n, r.err
}

// next returns a line that is valid until the next call, or io.EOF.
func (r *lineReader) next() ([]byte, error) {
	if r.scanner.Scan() {
		return r.scanner.Bytes(), nil
	}
	err := r.scanner.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		r.number++
		return nil, r.fault(fmt.Errorf("longer than the limit of %d MiB", maxLineBytes>>20))
	}
	if err == nil {
		err = io.EOF
	}
	return nil, err
}

// fault blames the line last returned.
func (r *lineReader) fault(cause error) error { return fmt.Errorf("line %d: %w", r.number, cause) }

// split ends a line at its CR without waiting to see whether an LF follows.
func (r *lineReader) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for ; advance < len(data) && r.ending != ""; advance++ {
		if c := data[advance]; c == '\n' { // also after CR CR, from text converted twice
			r.ending = ""
		} else if c == '\r' && r.ending == "\r" {
			r.ending = "\r\r"
		} else {
			r.number += len(r.ending) - 1
			r.ending = ""
			break
		}
	}
	data = data[advance:]
	for i, c := range data {
		if c <= '\r' && (c == '\n' || c == '\r') {
			if c == '\r' {
				r.ending = "\r"
			}
			r.number++
			return advance + i + 1, data[:i], nil
		}
	}
	// After a failed read the rest may be half a number, so it is no line.
	if atEOF && len(data) > 0 && errors.Is(r.source.err, io.EOF) {
		r.number++
		return advance + len(data), data, nil
	}
	return advance, nil, nil
}

// plainText folds the many spellings of digits, signs and quotes to ASCII. It
// is not NFKC, which would turn 10² into 102.
func plainText(line []byte) (string, error) {
	text := string(line)
	if !utf8.ValidString(text) {
		var err error
		if text, err = charmap.Windows1252.NewDecoder().String(text); err != nil {
			return "", err
		}
	}
	text = strings.Map(foldRune, text)
	if strings.ContainsFunc(text, func(c rune) bool { return c < ' ' && !unicode.IsSpace(c) }) {
		return "", errors.New("this is not text; save the pairs as plain text or CSV")
	}
	return strings.TrimFunc(text, func(c rune) bool { return c != '\t' && unicode.IsSpace(c) }), nil // a tab may end an empty cell
}

// fixedSpace stands for the spaces that typesetting puts between thousands.
const fixedSpace = '\u00A0'

func foldRune(c rune) rune {
	switch {
	case c == '\x1A': // DOS's end of file
		return -1
	case c < utf8.RuneSelf:
		return c
	case '！' <= c && c <= '～':
		return c - '！' + '!'
	case unicode.IsDigit(c):
		zero := c // Unicode keeps digits in runs from 0 to 9
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (c-zero)%10
	case unicode.Is(unicode.Cf, c): // byte order marks, zero-width spaces, marks of direction
		return -1
	case strings.ContainsRune("\u00A0\u2007\u2009\u202F", c):
		return fixedSpace
	case unicode.IsSpace(c):
		return ' '
	case strings.ContainsRune("“”„«»", c):
		return '"'
	case c == '‘' || c == '’':
		return '\''
	case c == '−' || c == '–':
		return '-'
	case c == '、' || c == '،':
		return ','
	}
	return c
}
