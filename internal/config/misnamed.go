package config

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// isMisnamed reports whether a file is the configuration under a name that an editor, an input method or habit has given it.
func isMisnamed(files fs.FS, name string, ruleIDs []string) bool {
	folded := strings.ToLower(width.Fold.String(name))
	words := strings.FieldsFunc(folded, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	isExtension := func(word string) bool { return word == "yml" || word == "yaml" }
	if len(words) < 2 || words[0] != "opdev" || !isExtension(words[1]) ||
		slices.ContainsFunc(words[2:], func(word string) bool { return !isExtension(word) && word != "txt" }) {
		return false
	}
	if strings.HasPrefix(folded, ".opdev.") {
		return true
	}
	// Without its dot it may be another tool's file about opdev, such as a pipeline.
	data, _ := fs.ReadFile(files, name) // what cannot be read has no keys
	parsed, err := Parse(data, ruleIDs)
	return err == nil && parsed.source != nil
}
