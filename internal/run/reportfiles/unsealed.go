package reportfiles

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// The first release put no checksum into its reports. Those that nobody has edited are known by their form.

//go:embed unsealed.txt
var unsealedForms string

var unsealedLine = sync.OnceValue(func() *regexp.Regexp {
	forms := slices.DeleteFunc(linesOf(unsealedForms), func(line string) bool { return strings.HasPrefix(line, ";") })
	pattern := strings.NewReplacer(
		"<n>", `[-+]?\d[-+.e\d]*`, "<word>", `[^\s|]+`, "<text>", `.+`, "<cell>", `(?:[^|\\]|\\.)*`,
		"<shape>", `\[[\d, ]*\]`, "<case>", `(?:[\dx]+|scalar)-\S+`,
	).Replace(strings.Join(forms, "|"))
	return regexp.MustCompile("^(?:" + pattern + ")$")
})

// unsealedData returns a JSON report that has no checksum, if it has opdev's keys and no others.
func unsealedData(text string) (data precisionData, ok bool) {
	if json.Unmarshal([]byte(text), &data) != nil || data.Digest == "" || data.Checksum != "" {
		return precisionData{}, false
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	return data, decoder.Decode(new(precisionData)) == nil && data.Version == 1 && data.Environment.Opdev != ""
}

// isUnsealedPage reports whether a Markdown report without a checksum is all opdev's. Where the JSON report of the
// same run is beside it, the page must be what that gives. Otherwise each line must have a form that opdev wrote.
func isUnsealedPage(text, beside string) bool {
	lines := linesOf(text)
	if len(lines) < 2 || !strings.HasPrefix(lines[1], "<!--") {
		return false
	}
	if data, ok := unsealedData(beside); ok && lines[1] == reports.DigestLine(data.Digest) {
		return slices.ContainsFunc([]message.Language{message.English, message.Chinese}, func(language message.Language) bool {
			return slices.Equal(lines, linesOf(data.report(language).precisionMarkdown()))
		})
	}
	return !slices.ContainsFunc(lines, func(line string) bool { return !unsealedLine().MatchString(line) })
}

func (d precisionData) report(language message.Language) report {
	return report{
		run:     &result.Result{Seed: d.Seed, Environment: d.Environment, Language: string(language)},
		outcome: &result.Operator{Name: d.Operator, Device: d.Device, Precision: d.Precision},
		digest:  d.Digest,
	}
}

// linesOf leaves out empty lines and the spaces at the ends of lines, which editors change by themselves.
func linesOf(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
