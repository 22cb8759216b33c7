// Package suppress reads the comments that silence findings.
package suppress

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// Marker starts a suppression.
const Marker = "opdev:ignore"

// The rules that report on suppressions.
const (
	InvalidRule = "workflow/invalid-suppression"
	UnusedRule  = "workflow/unused-suppression"
)

// Directive is one "opdev:ignore RULE reason" comment.
type Directive struct {
	Rule, Reason string
	Line         int
	// Target is the line that it is about: its own, or the next that holds code if it stands alone.
	Target int
}

// Silences reports whether it is a valid suppression of a rule on a line.
func (d Directive) Silences(rule string, line int) bool {
	return d.Rule == rule && d.Reason != "" && d.Covers(line)
}

// Covers reports whether a line is the one that it is about, or its own.
func (d Directive) Covers(line int) bool { return d.Target == line || d.Line == line }

var openers = []string{"<!--", "//", "/*", "#", "*"}

// Parse returns the directives of a file.
func Parse(text string) []Directive {
	if !strings.Contains(text, "opdev") {
		return nil
	}
	var directives []Directive
	number, waiting := 0, 0 // the last `waiting` directives have no target yet
	for line := range strings.Lines(text) {
		number++
		if strings.Contains(line, "opdev") {
			line = width.Fold.String(line)
		}
		before, after, found := strings.Cut(line, Marker)
		code, isComment := cutOpener(before)
		if found && isComment {
			directives, waiting = append(directives, parseDirective(after, number)), waiting+1
		} else {
			code = strings.TrimSpace(line)
		}
		if holdsCode(code) {
			for ; waiting > 0; waiting-- {
				directives[len(directives)-waiting].Target = number
			}
		}
	}
	return directives
}

// holdsCode is false for a blank line, a comment and the end of one. "#include" is code.
func holdsCode(line string) bool {
	isComment := naming.HasPrefix(line, "<!--", "//", "# ")
	return !isComment && !slices.Contains([]string{"", "#", "*", "*/", "-->"}, line)
}

// cutOpener returns the code before a comment that has only just opened.
func cutOpener(before string) (code string, ok bool) {
	before = strings.TrimSpace(before)
	for _, opener := range openers {
		// After a quote, the opener is text about a suppression.
		if code, ok := strings.CutSuffix(before, opener); ok && !strings.HasSuffix(code, "`") && !strings.HasSuffix(code, `"`) {
			return strings.TrimSpace(strings.TrimRight(code, "/#")), true
		}
	}
	return "", false
}

func parseDirective(rest string, line int) Directive {
	for _, closer := range []string{"-->", "*/"} {
		rest, _, _ = strings.Cut(rest, closer)
	}
	rest = strings.TrimSpace(rest)
	end := strings.IndexFunc(rest+" ", func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == ',' })
	reason := strings.TrimLeftFunc(rest[end:], func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":,-—", r) })
	return Directive{Rule: strings.ToLower(rest[:end]), Reason: reason, Line: line}
}
