package partizan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// stones is a position of Clobber.
type stones struct{ x, o uint64 }

// Clobber returns the value of a board of up to 64 squares, such as "xox|ox.".
// Left has the stones x and Right the stones o; a dot is an empty square, and a
// bar or a new line ends a row. A move takes an opposing stone with one next to it.
func Clobber(ctx context.Context, board string) (Value, error) {
	g, start, err := readClobber(board)
	if err != nil {
		return Value{}, err
	}
	groups := func(p stones) (parts []stones) {
		for rest := p.x | p.o; rest != 0; {
			region := g.region(rest, rest&-rest)
			if rest &^= region; region&p.x == 0 || region&p.o == 0 {
				continue
			}
			least, xs, os := stones{p.x & region, p.o & region}, g.reflections(p.x&region), g.reflections(p.o&region)
			for i := range xs {
				shift := g.margin(xs[i] | os[i])
				if x, o := xs[i]>>shift, os[i]>>shift; x < least.x || x == least.x && o < least.o {
					least = stones{x, o}
				}
			}
			parts = append(parts, least)
		}
		return parts
	}
	return New(func(p stones, left, right func(...stones)) {
		for xs := p.x; xs != 0; xs &= xs - 1 {
			x := xs & -xs
			for os := g.neighbours(x) & p.o; os != 0; os &= os - 1 {
				o := os & -os
				left(groups(stones{p.x&^x | o, p.o &^ o})...)
				right(groups(stones{p.x &^ x, p.o&^o | x})...)
			}
		}
	}).Value(ctx, groups(start)...)
}

func readClobber(board string) (g *grid, p stones, err error) {
	rows := strings.FieldsFunc(board, func(c rune) bool { return c == '|' || c == '\n' })
	for i := range rows {
		if rows[i], err = letters(rows[i], "xo.", "x for Left, o for Right, a dot for an empty square and | between rows"); err != nil {
			return nil, p, err
		}
	}
	if strings.Contains(strings.Join(strings.Fields(board), ""), "||") {
		return nil, p, fmt.Errorf("%s has a row with no squares; write dots for empty ones", quote(board))
	}
	rows = slices.DeleteFunc(rows, func(row string) bool { return row == "" })
	columns := 0
	for i, row := range rows {
		if columns = len(rows[0]); len(row) != columns {
			return nil, p, fmt.Errorf("row %d is %d long, but row 1 is %d; write dots for empty ones", i+1, len(row), columns)
		}
	}
	if g, err = newGrid(len(rows), columns); err != nil {
		return nil, p, err
	}
	for i, c := range strings.Join(rows, "") {
		switch c {
		case 'x':
			p.x |= 1 << i
		case 'o':
			p.o |= 1 << i
		}
	}
	return g, p, nil
}

const maxLetters = 10_000

// letters returns text in lower case, without the space around it, if it is all of the alphabet.
func letters(text, alphabet, meaning string) (string, error) {
	text = strings.TrimSpace(text)
	for _, c := range text {
		if !strings.ContainsRune(alphabet, unicode.ToLower(c)) {
			return "", fmt.Errorf("%s has %q; write %s", quote(text), c, meaning)
		}
	}
	if len(text) > maxLetters {
		return "", fmt.Errorf("a position may have %d letters, got %d", maxLetters, len(text))
	}
	return strings.ToLower(text), nil
}

// ToadsAndFrogs returns the value of a strip such as "t.tff", where a dot is an
// empty square. Left moves a toad to the right and Right a frog to the left: by
// one square, or over one animal of the other kind.
func ToadsAndFrogs(ctx context.Context, strip string) (Value, error) {
	strip, err := letters(strip, "tf.", "t for a toad, f for a frog and a dot for an empty square")
	if err != nil {
		return Value{}, err
	}
	// Nothing in "ttff" moves again, and neither does an animal that has reached its end.
	live := func(strip string) []string {
		parts := strings.Split(strip, "ttff")
		for i, part := range parts {
			parts[i] = strings.TrimRight(strings.TrimLeft(part, "f"), "t")
		}
		return parts
	}
	return New(func(p string, left, right func(...string)) {
		try := func(i int, from, to string, move func(...string)) {
			if strings.HasPrefix(p[i:], from) {
				move(live(p[:i] + to + p[i+len(from):])...)
			}
		}
		for i := range p {
			try(i, "t.", ".t", left)
			try(i, "tf.", ".ft", left)
			try(i, ".f", "f.", right)
			try(i, ".tf", "ft.", right)
		}
	}).Value(ctx, live(strip)...)
}

// Hackenbush returns the value of a string of up to 10,000 edges, such as
// "llrlr", written from the ground up. Left may cut an l, Right an r, and either
// an e; all above the cut falls. The colours b, r and g mean the same.
func Hackenbush(ctx context.Context, edges string) (Value, error) {
	edges, err := letters(edges, "lrebg", "l for Left's edges, r for Right's and e for either's")
	if err != nil {
		return Value{}, err
	}
	return calculate(ctx, "Hackenbush", func(c *calculator) Value {
		value := zero
		var options [2][]*form // each edge adds the move to the string below it
		for _, edge := range edges {
			if edge != 'r' {
				options[left] = c.offer(options[left], left, value)
			}
			if edge != 'l' && edge != 'b' {
				options[right] = c.offer(options[right], right, value)
			}
			value = c.canonical([2][]*form{slices.Clone(options[left]), slices.Clone(options[right])})
		}
		return valueOf(value)
	})
}
