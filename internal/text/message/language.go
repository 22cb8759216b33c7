package message

import "fmt"

// Language is a value of the configuration's language key. Any but Chinese is English.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh"
)

// Pick chooses between two wordings. It is for code that writes a page, and so is at the edge already.
func (l Language) Pick(english, chinese string) string {
	if l == Chinese {
		return chinese
	}
	return english
}

// Say is Pick for a format.
func (l Language) Say(english, chinese string, args ...any) string {
	return fmt.Sprintf(l.Pick(english, chinese), args...)
}

func (l Language) translate(id string) string {
	if translated, ok := chinese[id]; ok {
		return l.Pick(id, translated)
	}
	return id
}
