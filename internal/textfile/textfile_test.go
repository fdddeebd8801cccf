package textfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func readSaved(t *testing.T, content string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.bez")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	text, err := ReadScript(path)
	return string(text), err
}

func TestEveryEncodingWithEveryLineEnd(t *testing.T) {
	const clean = "s := `φ\n😀`\n\nlen(s)\n"
	encodings := map[string]encoding.Encoding{
		"UTF-8":            unicode.UTF8,
		"UTF-8 with mark":  unicode.UTF8BOM,
		"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16LE, marked": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE, marked": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE":         utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
		"UTF-32BE":         utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
		"UTF-32LE, marked": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32BE, marked": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	}
	for name, e := range encodings {
		for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			text := strings.ReplaceAll(clean, "\n", end)
			saved, err := e.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := readSaved(t, saved); got != clean || err != nil {
				t.Errorf("%s, %q: got %q, %v", name, end, got, err)
			}
			got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
			if string(got) != text || err != nil {
				t.Errorf("%s, %q, a byte at a time: got %q, %v", name, end, got, err)
			}
		}
	}
}

func TestAnErrorAtTheStartIsNotLost(t *testing.T) {
	got, err := io.ReadAll(NewReader(iotest.TimeoutReader(iotest.OneByteReader(strings.NewReader("text")))))
	if string(got) != "t" || err != iotest.ErrTimeout {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestScript(t *testing.T) {
	for saved, want := range map[string]string{
		"":                             "",
		"1":                            "1",
		"#!/usr/bin/env repl\r\n1\r\n": "///usr/bin/env repl\n1\n",
		"\ufeff#!repl\n1\n":            "//repl\n1\n",
		"1\r\n\x1a":                    "1\n",
		"1 // a\rb\n":                  "1 // a\rb\n",
		"// B\xe9zout\n1 /* \xe9 */":   "// B\uFFFDzout\n1 /* \uFFFD */",
	} {
		if got, err := readSaved(t, saved); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", saved, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for saved, want := range map[string]string{
		"1\n\"B\xe9zout\"\n":  "a.bez:2: this line is not in UTF-8",
		"\n\nb\xe9 := 1\n":    "a.bez:3: this line is not in UTF-8",
		"\x7fELF\x02\x00\x00": "a.bez is not a text file",
	} {
		if _, err := readSaved(t, saved); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", saved, err, want)
		}
	}
	if _, err := Script("big", make([]byte, MaxScriptSize+1)); err == nil || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("too large a script: got %v", err)
	}
}
