package reporters

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// visible returns text on one line, with nothing in it that a terminal would obey.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, text)
}

// lines splits text at any kind of line ending, and expands its tabs.
func lines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", tab).Replace(text)
	return strings.Split(strings.TrimRight(text, "\n"), "\n")
}

const tab = "    "

// logged returns text for one line of a log. An Actions runner obeys "##[" anywhere in a line, and "::" at its start.
func logged(text string) string {
	text = strings.ReplaceAll(visible(text), "##[", "## [")
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		return strings.Replace(text, "::", ": :", 1)
	}
	return text
}

// columns returns how many terminal columns text takes.
func columns(text string) int {
	total := 0
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
			total++
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case isWide(r):
			total += 2
		default:
			total++
		}
	}
	return total
}

func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

// clip shortens text to at most limit characters.
func clip(text string, limit int) string {
	count, cut := 0, 0
	for offset := range text {
		count++
		if count == limit {
			cut = offset
		} else if count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// place returns path:line:column, without the parts that are unknown.
func place(path string, line, column int) string {
	switch {
	case line < 1:
		return path
	case column < 1:
		return fmt.Sprintf("%s:%d", path, line)
	}
	return fmt.Sprintf("%s:%d:%d", path, line, column)
}
