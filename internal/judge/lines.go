package judge

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// maxLineBytes holds two numbers of maxDigits, with separators of thousands.
const maxLineBytes = 4 << 20

// A lineReader splits text in any Unicode encoding at LF, CR LF or CR.
type lineReader struct {
	source  *bufio.Reader
	decoded io.Reader // source as UTF-8; nil before the first read
	readErr error
	scanner *bufio.Scanner
	ending  string // the CRs that ended the last line, while an LF may still follow
	number  int    // of the line last returned
}

func newLineReader(in io.Reader) *lineReader {
	r := &lineReader{source: bufio.NewReader(in)}
	r.scanner = bufio.NewScanner(r)
	r.scanner.Buffer(make([]byte, 64<<10), maxLineBytes)
	r.scanner.Split(r.split)
	return r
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

// Read feeds the scanner.
func (r *lineReader) Read(p []byte) (n int, err error) {
	if r.decoded == nil {
		if r.decoded, r.readErr = decode(r.source); r.readErr != nil {
			return 0, r.readErr
		}
	}
	n, r.readErr = r.decoded.Read(p)
	return n, r.readErr
}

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
	if atEOF && len(data) > 0 && errors.Is(r.readErr, io.EOF) {
		r.number++
		return advance + len(data), data, nil
	}
	return advance, nil, nil
}

// decode tells the encoding from a byte order mark, or from where the zero
// bytes of an ASCII character fall.
func decode(in *bufio.Reader) (io.Reader, error) {
	head, err := in.Peek(2)
	if err == nil && (bytes.IndexByte(head, 0) >= 0 || head[0] >= 0xFE) {
		head, err = in.Peek(4)
	}
	if errors.Is(err, io.EOF) {
		return bytes.NewReader(head), nil
	} else if err != nil {
		return nil, err
	}
	var e encoding.Encoding
	switch start := string(head); {
	case len(head) < 4:
		return in, nil
	case start[2:] == "\x00\x00":
		e = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case start[:2] == "\x00\x00":
		e = utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case start[:2] == "\xFF\xFE" || start[1] == 0:
		e = utf16.UTF16(utf16.LittleEndian, utf16.UseBOM)
	case start[:2] == "\xFE\xFF" || start[0] == 0:
		e = utf16.UTF16(utf16.BigEndian, utf16.UseBOM)
	default:
		return in, nil
	}
	return e.NewDecoder().Reader(in), nil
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
