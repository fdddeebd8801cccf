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
	if topic == "" {
		return Result{Page: overview()}, nil
	}
	page, found := s.Help(ctx, topic)
	if !found {
		page, found = describeMagic(topic)
	}
	if !found {
		return Result{}, fmt.Errorf("there is no help for %s; %s", topic, hintFor(topic, slices.Concat(s.Names(), magicNames())))
	}
	return Result{Page: page}, nil
}

// hintFor says what to try in place of a word that is not known.
func hintFor(word string, known []string) string {
	return cmp.Or(engine.Suggest(word, known), "%help lists what there is")
}

func overview() string {
	page := "A cell is Go, and its last expression is shown.\n" +
		"Standard packages need no import, names can be declared again, and ans is the\n" +
		"last value. NAME? gives a name's meaning, limits, cost and an example.\n" + engine.Overview() + "\nMagics\n"
	for _, m := range magics() {
		page += engine.HelpRow(m.synopsis(), m.summary)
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
