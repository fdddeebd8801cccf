package kernel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/kernel/internal/wire"
)

// historySession numbers the only session that has a history: the present one.
const historySession = 1

type historyEntry struct {
	line   int
	input  string
	output *string // nil if the cell had no value
}

func (k *Kernel) searchHistory(m *wire.Message) (object, error) {
	var query struct {
		Access               string `json:"hist_access_type"`
		Output, Unique       bool
		Session, Start, Stop int
		N                    *int
		Pattern              string
	}
	if err := decode(m, &query); err != nil {
		return nil, err
	}
	var keep func(historyEntry) bool
	switch query.Access {
	case "tail":
		keep = func(historyEntry) bool { return true }
	case "range":
		query.N = nil
		keep = func(e historyEntry) bool {
			return (query.Session == 0 || query.Session == historySession) &&
				e.line >= query.Start && (query.Stop == 0 || e.line < query.Stop)
		}
	case "search":
		pattern, err := compileGlob(query.Pattern)
		if err != nil {
			return nil, err
		}
		keep = func(e historyEntry) bool { return pattern.MatchString(e.input) }
	default:
		return nil, fmt.Errorf("hist_access_type is %q, not range, tail or search", query.Access)
	}

	rows, seen := [][3]any{}, map[string]bool{}
	for _, e := range slices.Backward(k.history) {
		if query.N != nil && len(rows) >= *query.N {
			break
		}
		if !keep(e) || query.Unique && seen[e.input] {
			continue
		}
		seen[e.input] = true
		row := [3]any{historySession, e.line, e.input}
		if query.Output {
			row[2] = [2]any{e.input, e.output}
		}
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return object{"history": rows}, nil
}

// compileGlob reads a pattern in which * and ? are wild, newlines and slashes included.
func compileGlob(glob string) (*regexp.Regexp, error) {
	if glob == "" {
		glob = "*"
	}
	wild := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	return regexp.Compile("(?s)^" + wild.Replace(regexp.QuoteMeta(glob)) + "$")
}
