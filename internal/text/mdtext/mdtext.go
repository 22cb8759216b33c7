// Package mdtext builds Markdown, and sets any text in it so that it shows as it is.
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
		run++
		if r != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// dialect is what has to be escaped in one place where Markdown is shown.
type dialect struct {
	// anywhere and atStart are the characters that take a backslash, anywhere in a line and at its start.
	anywhere, atStart string
	entities          map[rune]string
}

var (
	// A report without a checksum is recognised by writing it again, so this dialect may not change.
	inFile = dialect{anywhere: "\\`*[]<&~$", atStart: "#>-+="}
	// A slash starts a GitLab quick action. Renderers disagree on whether a doubled backslash leaves the next pipe escaped.
	inComment = dialect{anywhere: "`*[]&~$|#{}", atStart: ">-+=/:", entities: map[rune]string{'<': "&lt;", '\\': "&#92;"}}
)

// Text returns Markdown for a file that shows the text on one line.
func Text(text string) string { return inFile.escape(strings.Join(strings.Fields(text), " ")) }

// CommentText returns Markdown for a comment on a request that shows one line of text, in a table's cell too.
func CommentText(line string) string { return inComment.escape(line) }

func (d dialect) escape(line string) string {
	runes := []rune(line)
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	endsWord := func(i int) bool { return i == len(runes)-1 || unicode.IsSpace(runes[i+1]) }
	var out strings.Builder
	onlyDigits := true // so far
	for i, r := range runes {
		switch {
		case d.entities[r] != "":
			out.WriteString(d.entities[r])
		case strings.ContainsRune(d.anywhere, r),
			r == '_' && (!inWord(i-1) || !inWord(i+1)),
			i == 0 && strings.ContainsRune(d.atStart, r),
			i > 0 && onlyDigits && (r == '.' || r == ')') && endsWord(i): // it would number a list
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
	return out.String()
}
