package translations

import (
	"go/token"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/testing/testrig"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// phrase is a text in a source.
type phrase struct {
	text  string
	place token.Position
}

var (
	verbs   = regexp.MustCompile(`%[^%a-zA-Z]*[a-zA-Z%]`)
	word    = regexp.MustCompile(`[a-zA-Z]{2}|; |: |, `)
	english = regexp.MustCompile(`\b(the|an?|of|its?|is|are|in|for|to|no|not|and|or|that|with) [a-zA-Z]|[a-z] (the|an?|of|its?|is|are|in|for|to|not|and|or|that|with)\b`)
)

func TestEveryMessageHasItsChinese(t *testing.T) {
	unused := message.Translations()
	all := maps.Clone(unused)
	reported := map[string]bool{}
	for _, find := range []func(*testing.T) ([]phrase, []phrase){inGo, inPython, inCpp} {
		ids, arguments := find(t)
		for _, id := range ids {
			delete(unused, id.text)
			if _, isTranslated := all[id.text]; !isTranslated && !reported[id.text] && word.MatchString(verbs.ReplaceAllString(id.text, "")) {
				reported[id.text] = true
				t.Errorf("%s: add this to internal/text/message/zh: %q", id.place, id.text)
			}
		}
		for _, argument := range arguments {
			if _, isID := all[argument.text]; !isID && english.MatchString(argument.text) && !strings.ContainsAny(argument.text, "$\n") { // those are code
				t.Errorf("%s: this reaches a message as plain text, so it stays English; make it a message: %q", argument.place, argument.text)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(unused)) {
		t.Errorf("no source says this any more: %q", id)
	}
}

var verb = regexp.MustCompile(`%[-+# 0-9]*(\.\d+)?(?:\[(\d+)\])?([a-zA-Z%])`)

// argumentsOf returns how a format writes each of its arguments, by their numbers.
func argumentsOf(format string) map[int]string {
	arguments, number := map[int]string{}, 0
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[3] == "%" {
			continue
		}
		if number++; match[2] != "" {
			number, _ = strconv.Atoi(match[2])
		}
		// A name may be quoted in one place and not in another.
		arguments[number] = match[1] + strings.NewReplacer("w", "s", "v", "s", "q", "s").Replace(match[3])
	}
	return arguments
}

func TestATranslationTakesEveryArgument(t *testing.T) {
	for id, chinese := range message.Translations() {
		if !maps.Equal(argumentsOf(id), argumentsOf(chinese)) || strings.Count(id, "%%") != strings.Count(chinese, "%%") {
			t.Errorf("%q became %q", id, chinese)
		}
	}
}

// The glossary is for writers of both languages, so the catalogue must keep to it.
func TestTheCatalogueUsesTheGlossarysTerms(t *testing.T) {
	page, err := os.ReadFile(testrig.Source("docs", "glossary.md"))
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\| ([a-zA-Z][^|]*) \| ([^|]+) \|`).FindAllStringSubmatch(string(page), -1)[1:]
	catalogue := message.Translations()
	for _, row := range rows {
		term, uses, kept := regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(row[1])+`s?\b`), 0, 0
		for id, chinese := range catalogue {
			if term.MatchString(id) {
				uses++
				if strings.Contains(strings.ToLower(chinese), strings.ToLower(row[2])) {
					kept++
				}
			}
		}
		// An English word may also have its everyday meaning.
		if 2*kept <= uses {
			t.Errorf("%q is %s in only %d of %d messages", row[1], row[2], kept, uses)
		}
	}
}
