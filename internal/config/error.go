package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Error is a mistake in the configuration.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return FileName + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", FileName, e.Line, e.Message)
}

func mistakeAt(node *yaml.Node, format string, args ...any) error {
	return &Error{Line: node.Line, Message: fmt.Sprintf(format, args...)}
}

// explained returns the error as an *Error. Where a line has a slip of typing, which is hard to see, it names that too.
func explained(err error, text string) *Error {
	mistake, isOurs := errors.AsType[*Error](err)
	if !isOurs {
		mistake = syntaxError(err)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		// The YAML library often names the line on which a block starts, or the one after the slip.
		if number == mistake.Line || !isOurs && number >= mistake.Line-1 {
			if slip := slipIn(line); slip != "" {
				mistake.Message += fmt.Sprintf("; line %d has %s", number, slip)
				break
			}
		}
	}
	return mistake
}

func syntaxError(err error) *Error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	place, rest, _ := strings.Cut(message, ": ")
	if line, err := strconv.Atoi(strings.TrimPrefix(place, "line ")); err == nil {
		return &Error{Line: line, Message: "not valid YAML: " + rest}
	}
	return &Error{Message: "not valid YAML: " + message}
}

func slipIn(line string) string {
	code, _, _ := strings.Cut(line, "#")
	indent := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	key, value, _ := strings.Cut(strings.TrimSpace(code), ":")
	switch {
	case strings.Contains(indent, "\t"):
		return "a tab, where YAML indents with spaces"
	case strings.HasPrefix(code, "```"):
		return "a Markdown fence; remove it"
	case lookAlike(code) != "":
		return lookAlike(code)
	case strings.Contains(code, `\`) && strings.Contains(code, `"`):
		return "a backslash in quotes; separate folders with /"
	case strings.Contains(code, "[*") || strings.Contains(code, "- *") || strings.Contains(code, ", *") || strings.Contains(code, ": *") || strings.HasPrefix(key, "*"):
		return "a value that starts with *, which needs quotes"
	case value != "" && value[0] != ' ' && !strings.ContainsAny(key, ` "'`):
		return "no space after its colon"
	}
	return ""
}

// lookAlike describes the first character that passes for ASCII punctuation, for a space or for nothing; or returns "".
func lookAlike(text string) string {
	for _, r := range text {
		switch {
		case strings.ContainsRune("：，、；【】［］｛｝＊／＃－．“”‘’", r):
			return fmt.Sprintf("the full-width or curly %q, where YAML needs ASCII punctuation", r)
		case isInvisible(r):
			return fmt.Sprintf("the invisible character %U; type it again", r)
		}
	}
	return ""
}

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}
