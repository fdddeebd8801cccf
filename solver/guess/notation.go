package guess

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A notation is plain text or LaTeX.
type notation struct {
	latex                               bool
	minus, times, atLeast, dots, modulo string
	floor, ceiling                      [2]string
}

var (
	plain = notation{false, "−", "·", "≥", "…", " mod ", [2]string{"⌊", "⌋"}, [2]string{"⌈", "⌉"}}
	latex = notation{true, "-", ` \cdot `, `\ge`, `\ldots`, ` \bmod `,
		[2]string{`\left\lfloor `, ` \right\rfloor`}, [2]string{`\left\lceil `, ` \right\rceil`}}
)

func (n notation) words(text string) string {
	if n.latex {
		return `\text{` + text + `}`
	}
	return text
}

func (n notation) number(x *big.Int) string { return strings.Replace(x.String(), "-", n.minus, 1) }

func (n notation) list(xs []*big.Int) string {
	const most = 24
	var items []string
	for i, x := range xs {
		if len(xs) <= most || i < most/2 || i >= len(xs)-maxExceptions {
			items = append(items, n.number(x))
		} else if i == most/2 {
			items = append(items, n.dots)
		}
	}
	return strings.Join(items, ", ")
}

// raised writes an exponent, which may hold digits, n and a minus sign.
func (n notation) raised(exponent string) string {
	if n.latex {
		return "^{" + exponent + "}"
	}
	return strings.Map(func(c rune) rune {
		return []rune("⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ⁻")[strings.IndexRune("0123456789n-", c)]
	}, exponent)
}

func (n notation) power(base string, exponent int) string {
	switch exponent {
	case 0:
		return ""
	case 1:
		return base
	}
	return base + n.raised(strconv.Itoa(exponent))
}

// A term is a coefficient and what it multiplies, which is "" for a constant.
type term struct {
	coefficient *big.Int
	factor      string
}

// sum writes terms over a denominator, leaving out zeros.
func (n notation) sum(terms []term, denominator *big.Int) string {
	var b strings.Builder
	count := 0
	for _, t := range terms {
		switch sign := t.coefficient.Sign(); {
		case sign == 0:
			continue
		case sign < 0 && count == 0:
			b.WriteString(n.minus)
		case sign < 0:
			b.WriteString(" " + n.minus + " ")
		case count > 0:
			b.WriteString(" + ")
		}
		count++
		if size := new(big.Int).Abs(t.coefficient); t.factor == "" || !isOne(size) {
			b.WriteString(size.String())
			if t.factor != "" && strings.Contains("0123456789", t.factor[:1]) {
				b.WriteString(n.times)
			}
		}
		b.WriteString(t.factor)
	}
	switch {
	case count == 0:
		return "0"
	case isOne(denominator):
		return b.String()
	case n.latex:
		return fmt.Sprintf(`\frac{%s}{%v}`, &b, denominator)
	case count > 1:
		return fmt.Sprintf("(%s)/%v", &b, denominator)
	}
	return fmt.Sprintf("%s/%v", &b, denominator)
}

func isOne(x *big.Int) bool { return x.IsInt64() && x.Int64() == 1 }

// cases writes rows of a value and its condition.
func (n notation) cases(rows [][2]string) string {
	var lines []string
	width := 0
	for _, row := range rows {
		width = max(width, len([]rune(row[0])))
	}
	for _, row := range rows {
		if n.latex {
			lines = append(lines, row[0]+" & "+row[1])
		} else {
			lines = append(lines, fmt.Sprintf("%-*s  %s", width, row[0], row[1]))
		}
	}
	if n.latex {
		return `\begin{cases} ` + strings.Join(lines, ` \\ `) + ` \end{cases}`
	}
	return strings.Join(lines, "\n")
}
