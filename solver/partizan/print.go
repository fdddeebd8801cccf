package partizan

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// maxText is the most bytes that a value prints as, and that Parse reads.
const maxText = 1 << 20

// String writes v in the notation of Winning Ways, in ASCII that [Parse] reads back:
//
//	-3/2  *  *2       numbers and nimbers
//	^  ^^  ^3  v      up, double up, triple up and down
//	^[2]  ^<2>        up plus up-second, and up-second
//	Tiny(2)  Miny(2)  {0||0|-2} and its negative
//	1^*               a sum of a number and any of the above
//	+-1  +-{*,^}      {1|-1} and {*,^|*,v}
//	{3|1||0}          {{3|1}|0}
//
// The text of a form can be exponentially long. Past 1 MiB it ends in "…".
func (v Value) String() string { return write(v.form(), &plain) }

// LaTeX is String for typesetting.
func (v Value) LaTeX() string { return write(v.form(), &latex) }

// A notation has the symbols, and formats for those with an argument. Each pair
// is for what favours Left, and Right.
type notation struct {
	fraction, star, starN             string
	up, doubleUp, ups, upSum, upPower [2]string
	tiny                              [2]string
	beforeUps                         string // after a number
	plusMinus, open, shut, comma      string
	bars                              [3]string // before a run, each bar, and after
	more                              string
}

var plain = notation{
	fraction: "%v/%v", star: "*", starN: "*%d",
	up: [2]string{"^", "v"}, doubleUp: [2]string{"^^", "vv"}, ups: [2]string{"^%d", "v%d"},
	upSum: [2]string{"^[%d]", "v[%d]"}, upPower: [2]string{"^<%d>", "v<%d>"}, tiny: [2]string{"Tiny(%s)", "Miny(%s)"},
	plusMinus: "+-", open: "{", shut: "}", comma: ",", bars: [3]string{"", "|", ""}, more: "…",
}

var latex = notation{
	fraction: `\tfrac{%v}{%v}`, star: `{\ast}`, starN: `{\ast}%d`,
	up: [2]string{`{\uparrow}`, `{\downarrow}`}, doubleUp: [2]string{`{\Uparrow}`, `{\Downarrow}`},
	ups: [2]string{`%d{\cdot}{\uparrow}`, `%d{\cdot}{\downarrow}`}, beforeUps: "+",
	upSum: [2]string{`{\uparrow}^{[%d]}`, `{\downarrow}_{[%d]}`}, upPower: [2]string{`{\uparrow}^{%d}`, `{\downarrow}_{%d}`},
	tiny:      [2]string{`{\boldsymbol{+}}_{%s}`, `{\boldsymbol{-}}_{%s}`},
	plusMinus: `{\pm}`, open: `\{`, shut: `\}`, comma: ", ", bars: [3]string{`\mathrel{`, "|", "}"}, more: `\dots`,
}

// maxBars is the longest run of bars that is easy to read. Braces take over from there.
const maxBars = 4

type printer struct {
	*notation
	text      strings.Builder
	negatives negatives
	layouts   map[*form]layout
}

// A layout is how a compound form is written: by a name, as a switch, or in braces.
type layout struct {
	name     string
	isSwitch bool
	bars     int
}

func write(f *form, n *notation) string {
	p := &printer{notation: n, negatives: negatives{}, layouts: map[*form]layout{}}
	if p.form(f); p.text.Len() > maxText {
		return p.text.String()[:maxText] + n.more
	}
	return p.text.String()
}

func (p *printer) put(parts ...string) {
	for _, part := range parts {
		p.text.WriteString(part)
	}
}

func (p *printer) form(f *form) {
	if p.text.Len() > maxText {
		return
	} else if f.isSimple() {
		p.put(p.simple(f))
		return
	}
	switch l, first := p.layout(f), f.options[left][0]; {
	case l.name != "":
		p.put(l.name)
	case !l.isSwitch:
		p.put(p.open)
		p.sides(f)
		p.put(p.shut)
	case len(f.options[left]) > 1:
		p.put(p.plusMinus, p.open)
		p.list(f.options[left])
		p.put(p.shut)
	case first.isNumber() || p.layout(first).bars > 0:
		p.put(p.plusMinus)
		p.form(first)
	default:
		p.put(p.plusMinus, "(")
		p.form(first)
		p.put(")")
	}
}

func (p *printer) list(options []*form) {
	for i, option := range options {
		if i > 0 {
			p.put(p.comma)
		}
		p.form(option)
	}
}

// sides writes what stands between f's braces.
func (p *printer) sides(f *form) {
	for s := left; s <= right && p.text.Len() <= maxText; s++ {
		if s == right {
			p.put(p.bars[0], strings.Repeat(p.bars[1], p.layout(f).bars), p.bars[2])
		}
		if p.bareBars(f.options[s]) > 0 {
			p.sides(f.options[s][0])
		} else {
			p.list(f.options[s])
		}
	}
}

// bareBars is the number of bars of a lone option that can go without its braces, or 0.
func (p *printer) bareBars(options []*form) int {
	if len(options) > 1 {
		return 0
	}
	return p.layout(options[0]).bars % maxBars
}

func (p *printer) layout(f *form) layout {
	l, known := p.layouts[f]
	if known || f.isSimple() {
		return l
	}
	if l.name = p.name(f, left) + p.name(f, right); l.name == "" {
		if l.isSwitch = f.nearStops[left] == -f.nearStops[right] && p.negatives.of(f) == f; !l.isSwitch {
			l.bars = 1 + max(p.bareBars(f.options[left]), p.bareBars(f.options[right]))
		}
	}
	p.layouts[f] = l
	return l
}

func (p *printer) simple(f *form) string {
	if f.isNumber() {
		return p.number(f.rat)
	}
	text, s := p.prefix(f.number), left
	if f.ups < 0 {
		s = right
	}
	switch n := f.ups * s.sign(); {
	case n == 1:
		text += p.up[s]
	case n == 2:
		text += p.doubleUp[s]
	case n > 2 && text != "":
		text += p.beforeUps
		fallthrough
	case n > 2:
		text += fmt.Sprintf(p.ups[s], n)
	}
	if f.star == 1 {
		text += p.star
	} else if f.star > 1 {
		text += fmt.Sprintf(p.starN, f.star)
	}
	return text
}

func (p *printer) number(x *big.Rat) string {
	if x.IsInt() {
		return x.RatString()
	} else if x.Sign() < 0 {
		return "-" + p.number(new(big.Rat).Neg(x))
	}
	return fmt.Sprintf(p.fraction, x.Num(), x.Denom())
}

// prefix is the number that an infinitesimal follows.
func (p *printer) prefix(x *form) string {
	if x == zero {
		return ""
	}
	return p.number(x.rat)
}

// name returns that of a number x plus a named infinitesimal that favours the
// player, or "". For Left these are
//
//	↑^[n] = {↑^[n−1] | *}    ↑^[n]* = {0, ↑^[n−1]* | 0}    ↑ⁿ = {0 | ↓_[n−1]*}    tiny G = {0 || 0 | −G}
func (p *printer) name(f *form, s side) string {
	x := f.stops[left]
	if x != f.stops[right] || len(f.options[s.other()]) != 1 {
		return ""
	}
	if n := upSum(f, x, s, 0); n > 0 {
		return p.prefix(x) + fmt.Sprintf(p.upSum[s], n)
	} else if n := upSum(f, x, s, 1); n > 0 {
		return p.prefix(x) + fmt.Sprintf(p.upSum[s], n) + p.star
	}
	threat := f.options[s.other()][0]
	if !only(f.options[s], x) {
		return ""
	} else if n := upSum(threat, x, s.other(), 1); n > 0 {
		return p.prefix(x) + fmt.Sprintf(p.upPower[s], n+1)
	} else if !only(threat.options[s], x) || len(threat.options[s.other()]) != 1 {
		return ""
	}
	end := threat.options[s.other()][0]
	if !end.isSimple() || compareNumbers(x, end.number) != s.sign() {
		return ""
	}
	size := plus(zero.rat, s.sign(), plus(x.rat, -1, end.number.rat))
	return p.prefix(x) + fmt.Sprintf(p.tiny[s], p.simple(simpleForm(numberForm(size), -s.sign()*end.ups, end.star)))
}

func only(options []*form, f *form) bool { return len(options) == 1 && options[0] == f }

// upSum returns n if f is x + ↑^[n] + *star, or the like for Right, and else 0. star is 0 or 1.
func upSum(f, x *form, s side, star int) int {
	for n := 1; ; n++ {
		if f.isSimple() {
			if f.number == x && f.ups == s.sign() && f.star == star {
				return n
			}
			return 0
		}
		own := f.options[s]
		if len(own) != 1+star || star == 1 && own[0] != x || !only(f.options[s.other()], simpleForm(x, 0, 1-star)) {
			return 0
		}
		f = own[star]
	}
}

// quote writes text for a message.
func quote(text string) string { return strconv.Quote(abridge(text)) }
