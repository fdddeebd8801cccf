package terminal

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Terminals send most keys as escape sequences, in several dialects. liner knows
// one spelling of a few, and types the rest as text. These are its spellings.
const (
	keyEscape     = "\x1b"
	keyWordLeft   = "\x1bb"
	keyWordRight  = "\x1bf"
	keyDeleteWord = "\x1bd"
	keyEraseWord  = "\x1b\x7f"
	keyDelete     = "\x1b[3~"
	// keyRedraw is Insert, for which liner only draws the line again.
	keyRedraw = "\x1b[2~"
)

// escapeSequence matches a key, or a report from the terminal, or what came of
// one. The forms are those of ECMA-48 and of "XTerm Control Sequences".
var escapeSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\x1b?(?:` +
		`\[\[[A-E]|\[\d+\$|` + // the Linux console's function keys, and rxvt's Shift
		`\[[0-?]*[ -/]*[@-~]?|O[\d;]*[@-~]?|` +
		`[\]P^_][^\x00-\x1f]*(?:\a|\x1b\\)|` + // a string
		`[^\x00-\x07\x09-\x1f])?`) // Alt with a character
})

// unfinishedEscape matches keys that end within a sequence.
var unfinishedEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b(?:[\[O][0-?]*)?$`) })

// translateKeys gives each escape sequence liner's spelling, and drops those that have none.
func translateKeys(typed []byte) []byte {
	return escapeSequence().ReplaceAllFunc(typed, func(sequence []byte) []byte { return []byte(translateKey(string(sequence[1:]))) })
}

// translateKey takes a sequence without its first escape.
func translateKey(key string) string {
	key, alt := strings.CutPrefix(key, keyEscape) // as rxvt and macOS send Alt with an arrow
	switch strings.ToLower(key) {
	case "":
		return keyEscape
	case "b", "f", "d", "y":
		return keyEscape + strings.ToLower(key)
	case "\x7f", "\b":
		return keyEraseWord
	}
	if len(key) < 2 || key[0] != '[' && key[0] != 'O' {
		return ""
	}
	final, application := key[len(key)-1], key[0] == 'O'
	number, modifiers, hasBoth := strings.Cut(key[1:len(key)-1], ";")
	if application && !hasBoth {
		modifiers = number
	}
	bits, _ := strconv.Atoi(modifiers) // 1, and 1 more for Shift, 2 for Alt, 4 for Ctrl, 8 for Meta
	byWord := alt || max(0, bits-1)&0b1110 != 0
	switch final {
	case 'a', 'b', 'c', 'd': // rxvt's arrows, with Ctrl or else Shift
		if len(key) == 2 {
			final, byWord = final-'a'+'A', application
		}
	case '^', '$': // rxvt's Ctrl and Shift
		final, byWord = '~', final == '^'
	}
	switch {
	case final == 'D' && byWord:
		return keyWordLeft
	case final == 'C' && byWord:
		return keyWordRight
	case final == '~' && number == "3" && byWord:
		return keyDeleteWord
	case final == '~' && number == "3":
		return keyDelete
	case number == "[":
	case strings.IndexByte("CDHFZ", final) >= 0, (final == 'A' || final == 'B') && !byWord:
		return keyEscape + "[" + string(final)
	case final == '~' && (number == "1" || number == "7"):
		return keyEscape + "[H"
	case final == '~' && (number == "4" || number == "8"):
		return keyEscape + "[F"
	case application && (final == 'M' || 'j' <= final && final <= 'y'): // the keypad's Enter, signs and digits
		return string(final - 0x40)
	}
	return ""
}
