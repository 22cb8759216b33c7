package markdown

import (
	"html"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// Fold replaces full-width punctuation, letters and digits, and every kind of space, with ASCII, one character for one.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < '\u00a0':
			return r
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case r == '、':
			return ','
		case r == '【':
			return '['
		case r == '】':
			return ']'
		case r == '−':
			return '-'
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text)
}

// StraightenQuotes replaces curly quotes with ASCII ones, one character for one.
func StraightenQuotes(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '“', '”':
			return '"'
		case '‘', '’':
			return '\''
		}
		return r
	}, text)
}

var colourCode = pattern.Lazy(`\x1b\[[\d;]*m`)

// withoutInvisibles drops what has no width: the marks that editors and web pages leave behind, and a pasted log's colours.
func withoutInvisibles(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\u00ad', '\u200b', '\u200c', '\u200e', '\u200f', '\u202a', '\u202c', '\u2060', '\ufeff':
			return -1
		}
		return r
	}, text)
}

// Plain returns what a piece of text shows, without the marks for code and emphasis.
func Plain(text string) string {
	text = strings.ReplaceAll(respell(text), "`", "")
	if strings.Count(text, "**") > 1 { // a lone pair is a power
		text = strings.ReplaceAll(text, "**", "")
	}
	text = strings.TrimSpace(text)
	if inner := strings.Trim(text, "*"); len(inner) == len(text)-2 && text[0] == '*' && text[1] != '*' && inner == strings.TrimSpace(inner) {
		return inner
	}
	return text
}

var (
	// Other words in angle brackets, as in vector<int>, are text.
	styleTag       = pattern.Lazy(`(?i)</?(b|strong|i|em|u|code|span|font|mark|br)(?:\s[^<>]*)?/?>`)
	escapeOrEntity = pattern.Lazy(`\\[-_*\[\]<>=+.#~!:$&{}]|&#?\w{1,8};`)
)

// respell gives one spelling to what Markdown has several for, outside inline code: emphasis is marked with asterisks,
// and escapes and entities become the characters that they stand for.
func respell(text string) string {
	if !strings.ContainsAny(text, `_\<&`) {
		return text
	}
	pieces := strings.Split(emphasisByAsterisks(text), "`")
	for i := 0; i < len(pieces); i += 2 {
		if strings.Contains(pieces[i], "<") {
			pieces[i] = styleTag().ReplaceAllStringFunc(pieces[i], markForTag)
		}
		if strings.ContainsAny(pieces[i], `\&`) {
			pieces[i] = escapeOrEntity().ReplaceAllStringFunc(pieces[i], unescape)
		}
	}
	return strings.Join(pieces, "`")
}

func markForTag(tag string) string {
	switch strings.ToLower(styleTag().FindStringSubmatch(tag)[1]) {
	case "b", "strong":
		return "**"
	case "code":
		return "`"
	case "br":
		return " "
	}
	return ""
}

func unescape(written string) string {
	if character, ok := strings.CutPrefix(written, `\`); ok {
		return character
	}
	// In "Tensor &timestep;" only the start is an entity's name.
	if character := html.UnescapeString(written); !strings.HasSuffix(character, ";") {
		return strings.ReplaceAll(Fold(character), "\n", " ")
	}
	return written
}

// emphasisByAsterisks rewrites _this_ and __that__, outside inline code.
func emphasisByAsterisks(text string) string {
	out := []byte(text)
	borders := func(i int) bool { return i < 0 || i >= len(text) || !IsWordRune(rune(text[i])) && text[i] != '\\' }
	spaced := func(i int) bool { return i < 0 || i >= len(text) || text[i] == ' ' }
	opener, width, inCode := 0, 0, false
	for start := 0; start < len(text); start++ {
		if text[start] == '`' {
			inCode = !inCode
		}
		if text[start] != '_' || inCode {
			continue
		}
		end := len(text) - len(strings.TrimLeft(text[start:], "_"))
		switch {
		case end-start == width && borders(end) && !spaced(start-1) && text[start-1] != '\\':
			stars := strings.Repeat("*", width)
			copy(out[opener:], stars)
			copy(out[start:], stars)
			width = 0
		case width == 0 && borders(start-1) && !spaced(end):
			opener, width = start, end-start
		}
		start = end - 1
	}
	return string(out)
}
