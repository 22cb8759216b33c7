package config

import (
	"errors"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Error is a mistake in the configuration.
type Error struct {
	Line    int
	Mistake message.Message
}

// Said names the place and the mistake.
func (e *Error) Said() message.Message {
	if e.Line == 0 {
		return message.New("%s: %s", FileName, e.Mistake)
	}
	return message.New("%s:%d: %s", FileName, e.Line, e.Mistake)
}

func (e *Error) Error() string { return e.Said().String() }

func mistakeAt(node *yaml.Node, id string, args ...any) error {
	return &Error{Line: node.Line, Mistake: message.New(id, args...)}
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
			if slip := slipIn(line); !slip.IsZero() {
				mistake.Mistake = message.New("%s; line %d has %s", mistake.Mistake, number, slip)
				break
			}
		}
	}
	return mistake
}

func syntaxError(err error) *Error {
	said := strings.TrimPrefix(err.Error(), "yaml: ")
	place, rest, _ := strings.Cut(said, ": ")
	line, err := strconv.Atoi(strings.TrimPrefix(place, "line "))
	if err == nil {
		said = rest
	}
	return &Error{Line: line, Mistake: message.New("not valid YAML: %s", said)}
}

func slipIn(line string) message.Message {
	code, _, _ := strings.Cut(line, "#")
	indent := code[:len(code)-len(strings.TrimLeft(code, " \t"))]
	key, value, _ := strings.Cut(strings.TrimSpace(code), ":")
	switch {
	case strings.Contains(indent, "\t"):
		return message.New("a tab, where YAML indents with spaces")
	case strings.HasPrefix(code, "```"):
		return message.New("a Markdown fence; remove it")
	case !lookAlike(code).IsZero():
		return lookAlike(code)
	case strings.Contains(code, `\`) && strings.Contains(code, `"`):
		return message.New("a backslash in quotes; separate folders with /")
	case strings.Contains(code, "[*") || strings.Contains(code, "- *") || strings.Contains(code, ", *") || strings.Contains(code, ": *") || strings.HasPrefix(key, "*"):
		return message.New("a value that starts with *, which needs quotes")
	case value != "" && value[0] != ' ' && !strings.ContainsAny(key, ` "'`):
		return message.New("no space after its colon")
	}
	return message.None
}

// lookAlike describes the first character that passes for ASCII punctuation, for a space or for nothing, if there is one.
func lookAlike(text string) message.Message {
	for _, r := range text {
		switch {
		case strings.ContainsRune("：，、；【】［］｛｝＊／＃－．“”‘’", r):
			return message.New("the full-width or curly %q, where YAML needs ASCII punctuation", r)
		case isInvisible(r):
			return message.New("the invisible character %U; type it again", r)
		}
	}
	return message.None
}

func isInvisible(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}
