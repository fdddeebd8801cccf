package kernel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/internal/show/display"
)

var (
	mimeType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w+.-]+/[\w+.-]+$`) })
	// jsonType is from nbformat's schema, in which all other content is a string.
	jsonType = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^application/(.*\+)?json$`) })
)

// bundle turns d into the content of a message. A form that a notebook could
// not store is left out, with a warning, and the others are still shown.
func (o *output) bundle(d display.Data) object {
	data := object{display.Plain: display.Text(d)}
	for _, mime := range slices.Sorted(maps.Keys(d.Data)) {
		form := d.Data[mime]
		if mime == display.Plain {
			form = data[mime]
		}
		encoded, err := guarded(func() (json.RawMessage, error) { return encodeForm(mime, form) })
		if err != nil {
			o.warn(fmt.Sprintf("cannot show %q: %v", mime, err))
			if mime == display.Plain {
				data[mime] = ""
			}
			continue
		}
		data[mime] = encoded
	}
	content := object{"data": data, "metadata": o.encodeMap("metadata", d.Metadata)}
	if len(d.Transient) > 0 {
		content["transient"] = o.encodeMap("transient data", d.Transient)
	}
	return content
}

// encodeForm gives text as a string, binary content in base 64, and JSON as itself.
func encodeForm(mime string, form any) (encoded json.RawMessage, err error) {
	if !mimeType().MatchString(mime) {
		return nil, errors.New("it is not a MIME type")
	}
	if form, err = force(form); err != nil {
		return nil, err
	}
	if text, ok := form.([]byte); ok && display.IsText(mime) {
		form = string(text)
	}
	isJSON := jsonType().MatchString(mime)
	if text, ok := form.(string); ok && isJSON && json.Valid([]byte(text)) {
		form = json.RawMessage(strings.ToValidUTF8(text, "\uFFFD"))
	}
	if encoded, err = json.Marshal(form); err != nil {
		return nil, err
	}
	if mime == display.JSON {
		encoded = quoteLongIntegers(encoded)
	}
	if !isJSON && encoded[0] != '"' {
		return nil, errors.New("its content must be a string or bytes")
	}
	if len(encoded) > display.MaxBytes {
		return nil, fmt.Errorf("it takes %d MiB, and the limit is %d MiB", len(encoded)>>20, display.MaxBytes>>20)
	}
	return encoded, nil
}

var jsonLiteral = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-\d][-+.\deE]*`) })

// quoteLongIntegers makes strings of the integers that a browser would round.
func quoteLongIntegers(encoded []byte) []byte {
	const mostExact = 1 << 53
	return jsonLiteral().ReplaceAllFunc(encoded, func(literal []byte) []byte {
		n, err := strconv.ParseInt(string(literal), 10, 64)
		if bytes.ContainsAny(literal, `".eE`) || err == nil && -mostExact <= n && n <= mostExact {
			return literal
		}
		return fmt.Appendf(nil, `"%s"`, literal)
	})
}

func (o *output) encodeMap(what string, m display.MIMEMap) object {
	all := object{}
	for key, value := range m {
		if encoded, err := guarded(func() (json.RawMessage, error) { return encodeValue(value) }); err != nil {
			o.warn(fmt.Sprintf("cannot send the %s %q: %v", what, key, err))
		} else {
			all[key] = encoded
		}
	}
	return all
}

func encodeValue(value any) (encoded json.RawMessage, err error) {
	if value, err = force(value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func force(content any) (any, error) {
	if lazy, ok := content.(display.Lazy); ok {
		return lazy()
	}
	return content, nil
}
