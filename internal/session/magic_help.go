package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/engine"
)

func (s *Session) magicHelp(ctx context.Context, topic string, _ Cell) (Result, error) {
	groups, known := helpGroups(), slices.Concat(s.Names(), magicNames())
	if topic == "" {
		return Result{Page: overview(groups)}, nil
	}
	page, found := s.Help(ctx, topic)
	if !found {
		page, _ = describeMagic(topic)
	}
	for _, group := range groups {
		// A group may share its name with a package, a built-in or a variable.
		if known = append(known, group.Name); strings.EqualFold(topic, group.Name) || strings.EqualFold(topic, group.Title) {
			page = strings.TrimSuffix(group.Page()+"\n"+page, "\n\n")
		}
	}
	if page == "" {
		return Result{}, fmt.Errorf("there is no help for %s; %s", topic, hintFor(topic, known))
	}
	return Result{Page: strings.TrimSuffix(page, "\n") + "\n"}, nil
}

func helpGroups() []engine.Group {
	own := engine.Group{Name: "magics", Title: "Magics"}
	for _, m := range magics() {
		own.Rows = append(own.Rows, engine.Row{Name: m.name, Usage: m.synopsis(), Summary: m.summary})
	}
	return append(engine.Groups(), own)
}

// hintFor says what to try in place of a word that is not known.
func hintFor(word string, known []string) string {
	return cmp.Or(engine.Suggest(word, known), "%help lists what there is")
}

func overview(groups []engine.Group) string {
	page := "A cell is Go, and its last expression is shown.\n" +
		"Standard packages need no import, names can be declared again, and ans is the\n" +
		"last value. NAME? gives a name's meaning, limits, cost and an example.\n"
	for _, group := range groups {
		page += "\n" + group.Brief()
	}
	return page
}

func describeMagic(name string) (page string, found bool) {
	switch name {
	case "$":
		name = "!"
	case "quit":
		name = "exit"
	}
	m := cmp.Or(findMagic(name), findMagic("%"+name))
	if m == nil {
		return "", false
	}
	return strings.TrimSpace(m.synopsis()+"\n\n"+m.summary+"\n\n"+m.details) + "\n", true
}
