// Package shell writes words for a shell.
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
