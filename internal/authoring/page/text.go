package page

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Code returns inline code on one line, or "" for no text.
func Code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return ""
	}
	mark := backticks(text, 1)
	if len(mark) > 1 {
		text = " " + text + " "
	}
	return mark + text + mark
}

// Fence returns a block of code that nothing in it can close.
func Fence(language, code string) string {
	mark := backticks(code, 3)
	return mark + language + "\n" + strings.Trim(code, "\n") + "\n" + mark
}

func backticks(text string, least int) string {
	run := 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// Text returns Markdown that shows the text as it is, on one line.
func Text(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	inWord := func(i int) bool { return i >= 0 && i < len(runes) && runes[i] != '_' && markdown.IsWordRune(runes[i]) }
	var out strings.Builder
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<&~$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) || i == 0 && strings.ContainsRune("#>-+=", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
