package partizan

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Parse reads what [Value.String] writes, and any sum or difference of such values.
// They need not be canonical, and the outer braces may be left out. It also takes
// the printed symbols ↑ ↓ ⇑ ⇓ ± ∗ − ‖ ½ ¼ ¾, decimals such as 0.75, and a dot for
// a side with no options. The text may have 1 MiB, and be nested 2,000 deep.
func Parse(ctx context.Context, text string) (Value, error) {
	if len(text) > maxText {
		return Value{}, fmt.Errorf("the text of a game may have %d bytes, got %d", maxText, len(text))
	}
	return calculate(ctx, "Parse", func(c *calculator) Value {
		p := &parser{calculator: c, text: text, rest: text, negatives: negatives{}}
		lists, bars := p.body()
		if p.rest != "" {
			p.expected("the end")
		} else if bars != nil {
			return valueOf(p.nest(lists, bars))
		} else if len(lists[0]) != 1 {
			p.expected("one value, or options with a bar")
		}
		return valueOf(lists[0][0])
	})
}

// A parser reads this grammar. Spaces may stand around signs and punctuation.
//
//	body          = list {bars list}
//	list          = [sum {"," sum}]
//	sum           = term {("+" | "-") term | "+-" first {infinitesimal}}
//	term          = ["+" | "-" | "+-"] first {infinitesimal}
//	first         = number | "(" sum ")" | "{" body "}" | infinitesimal
//	infinitesimal = "*" [n] | ("^" | "v") [n | "[" n "]" | "<" n ">"] | ("Tiny" | "Miny") ["(" sum ")"]
//
// A number's own sign binds tightest: -1^ is −1 + ↑, but 3 - 1^ is 3 − (1 + ↑).
type parser struct {
	*calculator
	text, rest string
	depth      int
	negatives  negatives
}

func (p *parser) fail(format string, args ...any) {
	at := utf8.RuneCountInString(p.text[:len(p.text)-len(p.rest)]) + 1
	fail("cannot read %s: at character %d, %s", quote(p.text), at, fmt.Sprintf(format, args...))
}

func (p *parser) expected(what string) {
	if p.rest == "" {
		p.fail("want %s, but the text ends", what)
	}
	next, _ := utf8.DecodeRuneInString(p.rest)
	p.fail("want %s, got %q", what, next)
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

// take passes one of the spellings of a symbol, if it comes next.
func (p *parser) take(spellings ...string) (found bool) {
	for _, spelling := range spellings {
		if p.rest, found = strings.CutPrefix(p.rest, spelling); found {
			break
		}
	}
	return found
}

func (p *parser) need(symbol string) {
	if p.skipSpace(); !p.take(symbol) {
		p.expected(strconv.Quote(symbol))
	}
}

// body returns the lists of options, and the number of bars after each but the last.
func (p *parser) body() (lists [][]*form, bars []int) {
	for {
		lists = append(lists, p.list())
		count := 0
		for more := true; more; {
			if p.take("|") {
				count++
			} else if more = p.take("‖"); more {
				count += 2
			}
		}
		if count == 0 {
			return lists, bars
		}
		bars = append(bars, count)
	}
}

// nest divides at the longest run of bars.
func (p *parser) nest(lists [][]*form, bars []int) *form {
	longest := slices.Max(bars)
	i := slices.Index(bars, longest)
	if slices.Contains(bars[i+1:], longest) {
		p.fail("it is not clear which bar divides Left's options from Right's; use braces, or more bars, as in {2|1||0}")
	}
	options := [2][]*form{lists[0], lists[len(lists)-1]}
	if i > 0 {
		options[left] = []*form{p.nest(lists[:i+1], bars[:i])}
	}
	if i+1 < len(bars) {
		options[right] = []*form{p.nest(lists[i+1:], bars[i+1:])}
	}
	return p.canonical(options)
}

func (p *parser) list() (options []*form) {
	p.skipSpace()
	if next, _ := utf8.DecodeRuneInString(p.rest); p.rest == "" || strings.ContainsRune("|‖}", next) || p.take(".", "·") {
		p.skipSpace()
		return nil
	}
	for options = append(options, p.sum()); p.take(","); {
		options = append(options, p.sum())
	}
	return options
}

func (p *parser) sum() *form {
	total := p.term()
	for {
		if p.skipSpace(); strings.HasPrefix(p.rest, "+-") || strings.HasPrefix(p.rest, "±") || p.take("+") {
			total = p.add(total, p.term())
		} else if p.take("-", "−") {
			total = p.add(total, p.negatives.of(p.term()))
		} else {
			return total
		}
	}
}

func (p *parser) term() *form {
	p.skipSpace()
	switch {
	case p.take("+-", "±"):
		return p.suffixes(p.plusMinus())
	case p.take("-", "−"):
		p.skipSpace()
		if x := p.numeral(); x != nil {
			return p.suffixes(p.negatives.of(x))
		}
		return p.negatives.of(p.suffixes(p.first()))
	}
	p.take("+")
	return p.suffixes(p.first())
}

// suffixes adds the infinitesimals that follow f.
func (p *parser) suffixes(f *form) *form {
	for next := p.infinitesimal(); next != nil; next = p.infinitesimal() {
		f = p.add(f, next)
	}
	return f
}

// first reads the first part of a term.
func (p *parser) first() *form {
	p.skipSpace()
	if x := p.numeral(); x != nil {
		return x
	} else if p.take("(") {
		return p.parentheses()
	} else if p.take("{") {
		lists, bars := p.braces()
		if bars == nil {
			p.fail("the braces need a bar between Left's options and Right's")
		}
		return p.nest(lists, bars)
	}
	f := p.infinitesimal()
	if f == nil {
		p.expected("a value")
	}
	return f
}

func (p *parser) plusMinus() *form {
	var options [2][]*form
	if p.skipSpace(); !p.take("{") {
		options[left] = []*form{p.first()}
	} else if lists, bars := p.braces(); bars != nil {
		options[left] = []*form{p.nest(lists, bars)}
	} else {
		options[left] = lists[0]
	}
	for _, option := range options[left] {
		options[right] = append(options[right], p.negatives.of(option))
	}
	return p.canonical(options)
}

// braces reads on from an opening brace.
func (p *parser) braces() (lists [][]*form, bars []int) {
	p.enter()
	lists, bars = p.body()
	p.need("}")
	p.depth--
	return lists, bars
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxDepth+1 { // a form's last level may end in parentheses
		p.fail("the text may be nested %d deep", maxDepth)
	}
}

// infinitesimal returns nil if none comes next.
func (p *parser) infinitesimal() *form {
	switch {
	case p.take("*", "∗"):
		return p.simple(zero, 0, p.count(maxStar))
	case p.take("^", "↑"):
		return p.ups()
	case p.take("v", "↓"):
		return p.negatives.of(p.ups())
	case p.take("⇑"):
		return p.simple(zero, 2, 0)
	case p.take("⇓"):
		return p.simple(zero, -2, 0)
	case p.take("Tiny", "tiny"):
		return p.tiny()
	case p.take("Miny", "miny"):
		return p.negatives.of(p.tiny())
	}
	return nil
}

func (p *parser) parentheses() *form {
	p.enter()
	f := p.sum()
	p.need(")")
	p.depth--
	return f
}

func (p *parser) between(leftOption, rightOption *form) *form {
	return p.canonical([2][]*form{{leftOption}, {rightOption}})
}

func (p *parser) tiny() *form {
	size := integerForm(1)
	if p.take("(") {
		size = p.parentheses()
	} else if strings.HasPrefix(p.rest, "-") || strings.HasPrefix(p.rest, "_") {
		p.expected(`"(", as in Tiny(2)`) // books write tiny-2, which is no difference
	}
	return p.between(zero, p.between(zero, p.negatives.of(size)))
}

// ups reads on from an up arrow.
func (p *parser) ups() *form {
	switch {
	case p.take("["):
		f := zero
		for range p.index("]") {
			f = p.between(f, star)
		}
		return f
	case p.take("<"):
		f := star
		for range p.index(">") - 1 {
			f = p.canonical([2][]*form{{zero}, {zero, f}})
		}
		return p.between(zero, f)
	}
	return p.simple(zero, p.count(maxUps), 0)
}

func (p *parser) index(end string) int {
	if digits(p.rest) == "" || p.rest[0] == '0' {
		p.expected("a number from 1 up")
	}
	n := p.count(maxDepth + 1)
	p.need(end)
	return n
}

func digits(text string) string { return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))] }

// count reads a number that is 1 if it is left out.
func (p *parser) count(most int) int {
	text := digits(p.rest)
	if text == "" {
		return 1
	}
	n, err := strconv.Atoi(text)
	if err != nil || n > most {
		p.fail("%s is above the limit of %d", abridge(text), most)
	}
	p.rest = p.rest[len(text):]
	return n
}

// numeral returns nil if no number comes next.
func (p *parser) numeral() *form {
	const maxDigits = maxNumberBits // so that the text of any number that is allowed fits
	text := digits(p.rest)
	if after := p.rest[len(text):]; text != "" && len(after) > 1 && strings.Contains("/.", after[:1]) && digits(after[1:]) != "" {
		text += after[:1] + digits(after[1:])
	}
	if len(text) > maxDigits {
		p.fail("a number may have %d bits on each side of the point", maxNumberBits)
	}
	x := new(big.Rat)
	if text != "" {
		top, bottom, isFraction := strings.Cut(text, "/")
		x.SetString(top) // alone, since a fraction's leading 0 would mean octal
		if divisor, _ := new(big.Rat).SetString(bottom); isFraction && divisor.Sign() == 0 {
			p.fail("%s divides by zero", abridge(text))
		} else if isFraction {
			x.Quo(x, divisor)
		}
	}
	if !isDyadic(x) {
		p.fail("%s is not the value of a finite game: its denominator is not a power of 2", abridge(text))
	}
	p.rest = p.rest[len(text):]
	for i, quarters := range []string{"¼", "½", "¾"} {
		if digits(text) == text && p.take(quarters) {
			return p.number(x.Add(x, big.NewRat(int64(i+1), 4)))
		}
	}
	if text == "" {
		return nil
	}
	return p.number(x)
}
