package terminal

import (
	"strings"
	"testing"
)

func TestTranslateKeys(t *testing.T) {
	// Each ^ at the start of a word is an escape.
	for want, spellings := range map[string]string{
		"^[A":   "^[A ^OA ^[1;2A ^[a",
		"^[D":   "^[D ^OD ^[1;2D ^[d ^[1;1D",
		"^b":    "^b ^B ^[1;3D ^[1;5D ^[1;6D ^[1;9D ^O5D ^Od ^\x1b[D ^\x1bOD",
		"^f":    "^f ^[1;3C ^[1;5C ^Oc",
		"^d":    "^d ^[3;5~ ^[3;3~ ^[3^",
		"^[3~":  "^[3~ ^[3;2~ ^[3$",
		"^[H":   "^[H ^OH ^[1~ ^[7~ ^[1;5H",
		"^[F":   "^OF ^[4~ ^[8^ ^[1;2F",
		"^\x7f": "^\x7f ^\b",
		"\r":    "^OM",
		"7":     "^Ow",
		"":      "^[1;5A ^[1;3B ^OP ^[15;2~ ^[[A ^[[D ^[I ^[97;5u ^[<0;3;4M ^[?1;2c ^[12;1R ^x ^é ^]11;rgb:0/0/0\a ^P1$r0m\x1b\\",
	} {
		escape := func(s string) string {
			if rest, ok := strings.CutPrefix(s, "^"); ok {
				return keyEscape + rest
			}
			return s
		}
		for spelling := range strings.SplitSeq(spellings, " ") {
			if got := string(translateKeys([]byte("x" + escape(spelling) + "y"))); got != "x"+escape(want)+"y" {
				t.Errorf("%q gave %q, want %q between x and y", spelling, got, want)
			}
		}
	}
	for typed, want := range map[string]string{"\x1b": "\x1b", "\x1b[1;\x03": "\x03", "\x1b\r": "\x1b\r", "\x1b[": ""} {
		if got := string(translateKeys([]byte(typed))); got != want {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}
