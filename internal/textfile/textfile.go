// Package textfile reads text as people's editors and shells save it.
package textfile

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// NewReader returns r's text in UTF-8, with no byte-order mark. It knows UTF-16
// and UTF-32 by their marks, or by the zero bytes of a first character that is
// ASCII. Anything else is passed on as it is.
//
// It reads nothing before its own first Read, and never waits for more of a
// UTF-8 stream than the first line.
func NewReader(r io.Reader) io.Reader { return &reader{source: r} }

type reader struct{ source, decoded io.Reader }

func (r *reader) Read(p []byte) (int, error) {
	if r.decoded == nil {
		r.decoded = decoder(bufio.NewReader(&ending{source: r.source}))
	}
	return r.decoded.Read(p)
}

// An ending repeats its source's first error. Peek would use that error up, and
// a terminal gives its end of file only once.
type ending struct {
	source io.Reader
	err    error
}

func (e *ending) Read(p []byte) (n int, err error) {
	if e.err == nil {
		n, e.err = e.source.Read(p)
	}
	return n, e.err
}

// signatures are tried in order. A dot stands for any byte.
var signatures = []struct {
	start    string
	isMark   bool
	encoding encoding.Encoding
}{
	{"\xef\xbb\xbf", true, encoding.Nop},
	{"\xff\xfe\x00\x00", true, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", true, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", true, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", true, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{".\x00\x00\x00", false, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\x00.", false, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{".\x00", false, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\x00.", false, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

func decoder(r *bufio.Reader) io.Reader {
	for _, s := range signatures {
		if !startsWith(r, s.start) {
			continue
		}
		if s.isMark {
			_, _ = r.Discard(len(s.start)) // just peeked
		}
		return s.encoding.NewDecoder().Reader(r)
	}
	return r
}

// startsWith peeks a byte at a time, since the writer may be waiting for an answer.
func startsWith(r *bufio.Reader, pattern string) bool {
	for i := range len(pattern) {
		head, err := r.Peek(i + 1)
		if err != nil || pattern[i] != '.' && head[i] != pattern[i] {
			return false
		}
	}
	return true
}

// unixLines ends each line with a line feed alone. Go gives a lone carriage
// return no meaning, so it ends a line only in a file without line feeds.
func unixLines(text []byte) []byte {
	if !bytes.Contains(text, []byte("\n")) {
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	for bytes.Contains(text, []byte("\r\n")) { // a file converted twice has \r\r\n
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text
}
