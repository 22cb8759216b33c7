// Package shell quotes words for a shell, and reads scripts.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Quote returns text as one word of any POSIX shell.
func Quote(text string) string {
	word, err := syntax.Quote(text, syntax.LangPOSIX)
	if err != nil { // it refuses what does not print, yet a path may hold a full-width space or GBK
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return word
}

// Parse reads a bash script. One that bash would refuse is empty.
func Parse(script string) *syntax.File {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(script), "")
	if err != nil {
		return &syntax.File{}
	}
	return file
}

// Code returns a script without its comments. Its lines keep their numbers.
func Code(script string) string {
	lines := strings.Split(script, "\n")
	for node := range syntax.Preorder(Parse(script)) {
		if comment, ok := node.(*syntax.Comment); ok {
			i := comment.Hash.Line() - 1
			lines[i] = strings.TrimSuffix(lines[i], "#"+strings.TrimSuffix(comment.Text, "\n"))
		}
	}
	return strings.Join(lines, "\n")
}
