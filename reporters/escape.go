package reporters

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/text/mdtext"
)

// joiner has no width. It parts the characters that a forge would read as a mention, a reference, an emoji or a link.
// A backslash cannot do that, since the forges look for those after rendering the Markdown.
const joiner = '\u2060'

// inert returns text on one line, in which a forge finds no mention, reference, emoji or link.
func inert(text string) string {
	text = logged(text)
	var out strings.Builder
	for i, r := range text {
		out.WriteRune(r)
		next, size := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
		if size == 0 || next == ' ' {
			continue
		}
		digit := unicode.IsDigit(next)
		if r == '@' || r == '~' || r == '%' && next != ',' ||
			digit && strings.ContainsRune("#!&$", r) ||
			digit && r == '-' && endsWithFold(text[:i], "gh") ||
			r == '.' && endsWithFold(text[:i], "www") ||
			r == ':' && (next == '/' || isShortcode(text[i+1:])) {
			out.WriteRune(joiner)
		}
	}
	return out.String()
}

func endsWithFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// isShortcode reports whether text is the rest of an emoji such as ":white_check_mark:".
func isShortcode(text string) bool {
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz0123456789_+-")
	return len(rest) < len(text) && strings.HasPrefix(rest, ":")
}

// escape returns Markdown that shows text as it is, anywhere in a line or a table cell.
func escape(text string) string { return mdtext.CommentText(inert(text)) }

// The most characters that Markdown shows of one text. result.json has the rest.
const (
	longestName     = 200
	longestSentence = 1000
	longestExcerpt  = 4000
)

// fitsSpan reports whether text can be a code span that every renderer reads alike, in a table too.
func fitsSpan(text string) bool {
	return text != "" && text == strings.TrimSpace(text) && !strings.ContainsAny(text, "`|\\")
}

// code sets a name or a path as code.
func code(text string) string {
	text = strings.TrimSpace(logged(clip(text, longestName)))
	if fitsSpan(text) {
		return "`" + text + "`"
	}
	return escape(text)
}

// prose escapes a sentence, but lets `this` be code, as messages write commands and symbols that way.
func prose(text string) string {
	text = strings.TrimSpace(logged(clip(text, longestSentence)))
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return escape(text)
	}
	for i, part := range parts {
		switch {
		case i%2 == 1 && !fitsSpan(part), part == "" && i > 0 && i < len(parts)-1:
			return escape(text)
		case i%2 == 1:
			parts[i] = "`" + part + "`"
		default:
			parts[i] = escape(part)
		}
	}
	return strings.Join(parts, "")
}

// inHTML escapes text for a line of HTML, where Markdown's escapes mean nothing.
func inHTML(text string) string { return html.EscapeString(inert(clip(text, longestSentence))) }

// fenced sets log text or code as a block that nothing in it can close.
func fenced(text string) string {
	body := lines(clip(text, longestExcerpt))
	for i, line := range body {
		// GitLab runs a line that starts with a slash, and tells code from text by rules of its own.
		body[i] = logged(line)
		if strings.HasPrefix(line, "/") {
			body[i] = " " + body[i]
		}
	}
	return mdtext.Fence("", strings.Join(body, "\n")) + "\n"
}

// link returns a link to a page of the forge, or the bare label where there is none.
func link(label, url string) string {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") || len(url) > longestName*2 || strings.ContainsAny(url, " <>()\\`\r\n") {
		return label
	}
	return "[" + label + "](" + url + ")"
}
