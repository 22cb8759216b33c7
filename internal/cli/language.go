package cli

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

const languageVariable = "OPDEV_LANG"

// Configure sets the languages from the configured one, which may be empty. OPDEV_LANG outranks it.
// A locale counts only at the terminal: a report must not depend on the machine that wrote it.
func (a *App) Configure(configured string) {
	chosen := message.LanguageOf(a.Getenv(languageVariable))
	a.Stored = cmp.Or(chosen, message.Language(configured), message.English)
	a.Language = a.Stored
	if locale := cmp.Or(a.Getenv("LC_ALL"), a.Getenv("LC_MESSAGES"), a.Getenv("LANG")); chosen == "" && message.LanguageOf(locale) == message.Chinese {
		a.Language = message.Chinese
	}
}

// LanguageFor returns the language of an output format.
func (a *App) LanguageFor(format string) message.Language {
	if format == "text" {
		return a.Language
	}
	return a.Stored
}

func (a *App) checkLanguage() error {
	if value := strings.TrimSpace(a.Getenv(languageVariable)); value != "" && message.LanguageOf(value) == "" {
		return Usagef("%s is %q; set it to en or zh", languageVariable, value)
	}
	return nil
}
