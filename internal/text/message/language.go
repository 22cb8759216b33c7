package message

import (
	"cmp"
	"fmt"
	"strings"
)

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

// LanguageOf reads a language or a locale, such as zh or zh_CN.UTF-8. It returns "" for any other language.
func LanguageOf(locale string) Language {
	name, _, _ := strings.Cut(strings.NewReplacer("-", "_", ".", "_").Replace(strings.TrimSpace(locale)), "_")
	if l := Language(strings.ToLower(name)); l == English || l == Chinese {
		return l
	}
	return ""
}

func (l Language) translate(id string) string {
	if l != Chinese {
		return id
	}
	if strings.ReplaceAll(id, "%s; ", "") == "%s" { // from Join, with any number of parts
		return strings.ReplaceAll(id, "; ", "；")
	}
	return cmp.Or(chinese()[id], id)
}
