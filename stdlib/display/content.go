package display

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	bundle "github.com/bezout-lab/bezout/internal/show/display"
)

// limited refuses more than a notebook could show, as from a reader with no end.
type limited struct{ buffer *bytes.Buffer }

func (l limited) Write(p []byte) (int, error) {
	if l.buffer.Len()+len(p) > bundle.MaxBytes {
		return 0, fmt.Errorf("the content passes the limit of %d MiB", bundle.MaxBytes>>20)
	}
	return l.buffer.Write(p)
}

var signatures = []struct{ prefix, mimeType string }{
	{"\x89PNG\r\n\x1a\n", MIMETypePNG},
	{"\xff\xd8\xff", MIMETypeJPEG},
	{"GIF87a", "image/gif"},
	{"GIF89a", "image/gif"},
	{"%PDF-", MIMETypePDF},
}

// sniff knows the types that notebooks show. Unlike net/http's, it knows SVG.
func sniff(content []byte) string {
	for _, s := range signatures {
		if bytes.HasPrefix(content, []byte(s.prefix)) {
			return s.mimeType
		}
	}
	if !utf8.Valid(content) {
		return "application/octet-stream"
	}
	head := bytes.ToLower(bytes.TrimLeft(content[:min(len(content), 1024)], "\ufeff \t\r\n"))
	begins := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	switch {
	case begins("<svg"), begins("<?xml") && bytes.Contains(head, []byte("<svg")):
		return MIMETypeSVG
	case begins("<"):
		return MIMETypeHTML
	}
	return MIMETypeText
}
