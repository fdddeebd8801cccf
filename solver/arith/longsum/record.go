package longsum

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
)

// version is that of all three formats. The jobs of version 1, which no release wrote, had other values.
const version = 2

var errDamaged = errors.New("it is damaged")

// seal writes a record: a line with its kind and version, a line of JSON, and the SHA-256 of both.
func seal(kind string, content any) []byte {
	body, _ := json.Marshal(content) // it has only strings and integers
	text := fmt.Appendf(nil, "bezout sum %s %d\n%s\n", kind, version, body)
	return append(text, checksum(text)...)
}

func checksum(text []byte) string { return fmt.Sprintf("sha256 %x\n", sha256.Sum256(text)) }

// unseal reads what seal wrote, also after a transfer that changed its line ends.
func unseal(kind string, text []byte, content any) error {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	end := len(text) - len(checksum(nil))
	if end < 0 || string(text[end:]) != checksum(text[:end]) {
		return errDamaged
	}
	header, body, _ := bytes.Cut(text[:end], []byte("\n"))
	found, isKind := bytes.CutPrefix(header, []byte("bezout sum "+kind+" "))
	switch {
	case !isKind:
		return fmt.Errorf("it is not a %s", kind)
	case string(found) != fmt.Sprint(version):
		return fmt.Errorf("its format has version %s, and this release reads version %d", found, version)
	case json.Unmarshal(body, content) != nil:
		return errDamaged
	}
	return nil
}
