package syntax

import (
	"go/format"
	"go/token"
	"strings"
)

// Format lays a script out as gofmt would. Since gofmt takes no mix of declarations
// and statements, each run of either is formatted by itself.
func Format(source *Source) (string, Problems) {
	if First(source.Text) == token.PACKAGE {
		if text, err := format.Source([]byte(source.Text)); err == nil {
			return string(text), nil
		}
	}
	parts, problems := new(Parser).Parts(source)
	if problems != nil {
		return "", problems
	}
	var out strings.Builder
	for _, run := range runsOf(source, parts) {
		code := strings.TrimSpace(run.Text())
		// gofmt guesses what a fragment is from its start, and would take func() {}() for a declaration.
		prefix := map[Kind]string{Statements: "_ = 0\n\n", Declaration: "package p\n\n"}[run.Kind]
		text, err := format.Source([]byte(prefix + code))
		if err != nil {
			return "", source.problem(run.Start, "cannot be formatted: %v", err)
		}
		if before := source.Text[:run.Start]; out.Len() > 0 && strings.Count(before[len(strings.TrimRight(before, " \t\n")):], "\n") > 1 {
			out.WriteString("\n")
		}
		if code = strings.TrimSpace(strings.TrimPrefix(string(text), strings.TrimSpace(prefix))); code != "" {
			out.WriteString(code + "\n")
		}
	}
	return out.String(), nil
}

// runsOf covers all of a text with runs of statements and of declarations, and with programs.
func runsOf(source *Source, parts []Part) []Chunk {
	runs := []Chunk{{Span{source, 0, len(source.Text)}, Statements}}
	end := 0 // of the last chunk
	start := func(kind Kind) {
		// Comments go with what follows them, but for one on the line of what they follow.
		at := end
		if line, _, ok := strings.Cut(source.Text[end:], "\n"); end > 0 && ok && StatusOf(line) == Complete && First(line) == token.EOF {
			at += len(line)
		}
		at = len(source.Text) - len(strings.TrimLeft(source.Text[at:], " \t\n"))
		runs[len(runs)-1].End = at
		runs = append(runs, Chunk{Span{source, at, len(source.Text)}, kind})
	}
	for _, part := range parts {
		for i, chunk := range part.Chunks {
			switch {
			case part.Program && i == 0:
				start(packageClause)
			case !part.Program && chunk.Kind != runs[len(runs)-1].Kind:
				start(chunk.Kind)
			}
			end = chunk.End
		}
	}
	return runs
}
