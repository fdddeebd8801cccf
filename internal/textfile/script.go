package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"go/token"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// MaxScriptSize is the size in bytes of the largest script.
const MaxScriptSize = 16 << 20

// ReadScript returns the file at path as [Script] does.
func ReadScript(path string) ([]byte, error) {
	text, err := readText(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return Script(path, text)
}

func readText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(NewReader(f), MaxScriptSize+1))
}

// Script makes text from [NewReader] fit for Go's scanner, and keeps the number
// of each line. Lines end with a line feed, and a #! line becomes a comment.
// Comments may be in a legacy encoding; code may not, since which one it is
// would be a guess.
func Script(name string, text []byte) ([]byte, error) {
	if len(text) > MaxScriptSize {
		return nil, fmt.Errorf("%s is too large: a script may have %d MiB", name, MaxScriptSize>>20)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s is not a text file", name)
	}
	text = unixLines(bytes.TrimSuffix(text, []byte("\x1a"))) // DOS's end of file
	if rest, ok := bytes.CutPrefix(text, []byte("#!")); ok {
		text = append([]byte("//"), rest...)
	}
	return MendComments(name, 1, text)
}

// MendComments replaces what is not UTF-8 in the comments of code, which starts
// on the given line of name, and refuses it anywhere else.
func MendComments(name string, line int, code []byte) ([]byte, error) {
	if utf8.Valid(code) {
		return code, nil
	}
	for t := range syntax.Words(string(code)) {
		if !utf8.ValidString(t.Text) || t.Kind == token.ILLEGAL && t.Text == "\uFFFD" {
			return nil, fmt.Errorf("%s:%d: this line is not in UTF-8 or UTF-16; save the file as UTF-8",
				name, line+bytes.Count(code[:t.Start], []byte("\n")))
		}
	}
	return bytes.ToValidUTF8(code, []byte("\uFFFD")), nil
}
