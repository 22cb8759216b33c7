// Package message holds what opdev says as an ID and its arguments, until the edge of the program puts it into words.
// No logic may read the words.
package message

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Message is something to say. Its ID is its English wording as a format, and an argument may be another Message.
type Message struct {
	id   string
	args []any
}

// None says nothing.
var None Message

// New returns a message. The ID must be a constant, and a whole phrase, so that it can be translated.
func New(id string, args ...any) Message {
	if false {
		_ = fmt.Sprintf(id, args...) // go vet then checks each call
	}
	return Message{id, args}
}

// Verbatim wraps words that are not opdev's, such as a compiler's or a user's.
func Verbatim(text string) Message {
	if text == "" {
		return None
	}
	return New("%s", text)
}

// Fixed returns the message for a phrase that a public table holds as a string, such as a rule's summary.
func Fixed(phrase string) Message { return Message{id: strings.ReplaceAll(phrase, "%", "%%")} }

// IsZero reports whether there is nothing to say.
func (m Message) IsZero() bool { return m.id == "" }

// Is reports whether two messages have one ID, whatever their arguments.
func (m Message) Is(other Message) bool { return m.id == other.id }

// Equal reports whether two messages say the same.
func (m Message) Equal(other Message) bool { return m.String() == other.String() }

// Without returns the message with each part that has the ID of another left out.
func (m Message) Without(part Message) Message {
	if m.Is(part) {
		return None
	}
	args := slices.Clone(m.args)
	for i, arg := range args {
		if nested, isMessage := arg.(Message); isMessage {
			args[i] = nested.Without(part)
		}
	}
	return Message{m.id, args}
}

// Compare orders messages, in the same way for every language.
func (m Message) Compare(other Message) int { return strings.Compare(m.String(), other.String()) }

// String puts the message into English.
func (m Message) String() string { return m.In(English) }

// In puts the message into words. One without a translation stays English.
func (m Message) In(l Language) string {
	args := slices.Clone(m.args)
	for i, arg := range args {
		switch nested := arg.(type) {
		case Message:
			args[i] = nested.In(l)
		case error:
			args[i] = Of(nested).In(l)
		}
	}
	return fmt.Sprintf(strings.ReplaceAll(l.translate(m.id), "%w", "%v"), args...)
}

// MarshalJSON writes what UnmarshalJSON reads. Only its words in English are kept.
func (m Message) MarshalJSON() ([]byte, error) { return json.Marshal(m.String()) }

// UnmarshalJSON reads {"id": ..., "args": [...]}, as Python and the emulator send it; each argument fills a %s. A string is verbatim.
func (m *Message) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*m = Verbatim(text)
		return nil
	}
	var sent struct {
		ID   string    `json:"id"`
		Args []Message `json:"args"`
	}
	err := json.Unmarshal(data, &sent)
	*m = Message{sent.ID, anys(sent.Args)}
	return err
}

type failure struct {
	said Message
	// cause wraps what %w does.
	cause error
}

func (f *failure) Error() string { return f.said.String() }

func (f *failure) Said() Message { return f.said }

func (f *failure) Unwrap() error { return f.cause }

// Errorf is fmt.Errorf for an error that stays a Message.
func Errorf(id string, args ...any) error {
	return &failure{Message{id, args}, fmt.Errorf(id, args...)}
}

// Of returns what an error says.
func Of(err error) Message {
	if own, ok := err.(interface{ Said() Message }); ok { // not one that it wraps: a wrapper has words of its own
		return own.Said()
	}
	return Verbatim(err.Error())
}
