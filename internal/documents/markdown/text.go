package markdown

import (
	"iter"
	"strings"
	"unicode"
)

// Squeeze returns text in lower case without spaces, hyphens and underscores.
func Squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// Mentions reports whether the text holds one of the words, which are in lower case.
// A Latin word must start a word of the text, and one of up to three letters must end it too.
func Mentions(text string, words ...string) bool {
	text = strings.ToLower(text)
	for _, word := range words {
		for from := 0; ; {
			i := strings.Index(text[from:], word)
			if i < 0 {
				break
			}
			start, end := from+i, from+i+len(word)
			starts := !isLetter(word[0]) || start == 0 || !isLetter(text[start-1])
			ends := len(word) > 3 || !isLetter(word[len(word)-1]) || end == len(text) || !isLetter(text[end])
			if starts && ends {
				return true
			}
			from = start + 1
		}
	}
	return false
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' }

// Words yields the runs of ASCII letters, digits and underscores.
func Words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return !IsWordRune(r) })
}

// IsWordRune reports whether the character can be part of an identifier.
func IsWordRune(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// IsIdentifier reports whether the text is one name.
func IsIdentifier(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') && !strings.ContainsFunc(text, func(r rune) bool { return !IsWordRune(r) })
}

// Clauses yields the parts of a text between full stops, semicolons and cell borders.
func Clauses(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.ReplaceAll(text, ". ", "。"), func(r rune) bool { return r == '。' || r == ';' || r == '|' })
}

// CutLabel splits "label: statement", or a table's row after its first cell. A long start is a sentence, and no label.
func CutLabel(line string) (label, statement string, labelled bool) {
	const longest = 48
	label, statement, labelled = strings.Cut(strings.Replace(line, " | ", ":", 1), ":")
	return label, statement, labelled && len(label) < longest
}

var (
	denials = []string{
		"不", "未", "无", "非", "没有", "禁止", "避免", "后续", "将来", "计划", "取代", "替代", "代替", "✗", "❌", "✘",
		"no", "not", "never", "without", "n't", "cannot", "unsupported", "instead", "rather", "avoid", "future", "later", "planned", "n/a",
	}
	suppositions = []string{
		"如果", "若是", "若有", "若需", "假如", "一旦", "以后", "日后", "未来", "可能", "也许", "也可", "亦可", "可考虑", "可再", "可以再", "可改", "可迁移", "备选", "候选",
		"if", "unless", "may", "might", "could", "would", "perhaps", "maybe", "someday", "eventually", "alternative", "consider",
	}
)

// Denies reports whether the text has a word that negates it or puts it off, so that what it names cannot be taken as a fact.
func Denies(text string) bool {
	return Mentions(text, denials...)
}

// Supposes reports whether the text has a word that makes it a condition, a possibility or a plan.
func Supposes(text string) bool {
	return Mentions(text, suppositions...) ||
		strings.HasPrefix(strings.TrimSpace(text), "若") && !strings.Contains(text, "若干")
}
