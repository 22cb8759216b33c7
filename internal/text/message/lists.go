package message

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Join puts a separator between the messages that say something.
func Join(separator string, parts ...Message) Message {
	parts = slices.DeleteFunc(slices.Clone(parts), Message.IsZero)
	return Message{strings.Join(slices.Repeat([]string{"%s"}, len(parts)), separator), anys(parts)}
}

// Before returns the first part of a message that was joined from it and last. Any other message stays as it is.
func (m Message) Before(last Message) Message {
	if len(m.args) == 2 {
		first, _ := m.args[0].(Message)
		if second, _ := m.args[1].(Message); second.Is(last) {
			return first
		}
	}
	return m
}

// First returns the first of the messages that says something.
func First(choices ...Message) Message {
	if i := slices.IndexFunc(choices, func(m Message) bool { return !m.IsZero() }); i >= 0 {
		return choices[i]
	}
	return None
}

// Add appends a message to a list that does not hold it yet.
func Add(list []Message, m Message) []Message {
	if slices.ContainsFunc(list, m.Equal) {
		return list
	}
	return append(list, m)
}

// Sorted returns each message once, in an order that is the same in every language.
func Sorted(list []Message) []Message {
	byWords := map[string]Message{}
	for _, m := range list {
		byWords[m.String()] = m
	}
	return xslices.Map(slices.Sorted(maps.Keys(byWords)), func(words string) Message { return byWords[words] })
}

// Count returns a number with its noun, such as "1 error" or "2 errors".
func Count(n int, noun string) Message {
	if n != 1 {
		noun += "s"
	}
	return Message{"%d " + noun, []any{n}}
}

// Some lists the first few of many names, and counts the rest.
func Some(names []string, shown int) Message {
	if len(names) > shown+1 {
		return New("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return Verbatim(strings.Join(names, ", "))
}

// Or lists names of which any will do.
func Or(names []string) Message {
	return pairwise(names, func(a, b any) Message { return New("%s or %s", a, b) })
}

// And lists names that all count.
func And(names []string) Message {
	return pairwise(names, func(a, b any) Message { return New("%s and %s", a, b) })
}

func pairwise(names []string, join func(a, b any) Message) Message {
	if len(names) < 2 {
		return Verbatim(strings.Join(names, ""))
	}
	return join(names[0], pairwise(names[1:], join))
}

// Shorten returns the first few of many messages, and then one that counts the rest.
func Shorten(list []Message, shown int, rest func(left int) Message) []Message {
	if len(list) <= shown+1 {
		return list
	}
	return append(list[:shown:shown], rest(len(list)-shown))
}

// Bytes writes a size in the largest unit of which it has at least one, such as "1.5 KiB".
func Bytes(n int64) string {
	size, unit := float64(n), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + unit
}

// Shape writes sizes as "[8, 4096]".
func Shape(sizes []int64) string { return strings.ReplaceAll(fmt.Sprint(sizes), " ", ", ") }

func anys(messages []Message) []any {
	return xslices.Map(messages, func(m Message) any { return m })
}
