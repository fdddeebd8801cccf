// Package terminal connects a session to the process's standard streams: as a
// prompt, as a reader of piped input, or for one script or cell.
//
// The prompt and the cells share standard input, so this package alone reads
// it (input.go) and lends it to each cell in turn. On Unix even liner, the line
// editor, gets its keys from here through a pipe. That is how a pasted tab is
// told from the Tab key, and why no line goes to the wrong reader.
package terminal
