// Package mdtext sets any text in Markdown so that it shows as it is.
package mdtext

import (
	"strings"
	"unicode"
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

// Text returns Markdown that shows the text on one line. In a table it must still go through Cell.
func Text(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	endsWord := func(i int) bool { return i == len(runes)-1 || runes[i+1] == ' ' }
	var out strings.Builder
	onlyDigits := true // so far
	for i, r := range runes {
		switch {
		case strings.ContainsRune("\\`*[]<&~$", r),
			r == '_' && (!inWord(i-1) || !inWord(i+1)),
			// At the start of a line these begin a heading, a quotation, a rule or a list.
			i == 0 && strings.ContainsRune("#>-+=", r),
			i > 0 && onlyDigits && (r == '.' || r == ')') && endsWord(i):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
	return out.String()
}

// Cell returns one line of Markdown as a cell of a table.
func Cell(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }
