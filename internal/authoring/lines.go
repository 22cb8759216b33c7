package authoring

import "strings"

// LineStart returns the start of the line that holds an offset.
func LineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// IndentAt returns the white space that starts the line of an offset.
func IndentAt(text string, offset int) string {
	line := text[LineStart(text, offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// LineEnd returns the end of an offset's line if nothing but a comment with this opening follows on it. Otherwise it returns the offset.
func LineEnd(text string, offset int, comment string) (end int, isLast bool) {
	rest, _, _ := strings.Cut(text[offset:], "\n")
	if code, _, _ := strings.Cut(rest, comment); strings.TrimSpace(code) != "" {
		return offset, false
	}
	return offset + len(rest), true
}

// Indent puts a prefix before each line that has text.
func Indent(prefix, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
		if lines[i] != "" {
			lines[i] = prefix + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
