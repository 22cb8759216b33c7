package ci

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// SummaryLimit is the size in bytes above which an Actions runner drops a step's summary.
const SummaryLimit = 1 << 20

// Step is the way from a step to the runner of GitHub Actions, or of GitCode, which copies it. Outside a runner it does nothing.
type Step struct {
	Getenv func(string) string
}

// SetOutputs sets outputs of the step.
func (s Step) SetOutputs(outputs map[string]string) error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		value := outputs[name]
		if strings.ContainsAny(value, "\r\n") {
			// With a delimiter that it could guess, a value could set another output.
			delimiter := rand.Text()
			fmt.Fprintf(&text, "%s<<%s\n%s\n%[2]s\n", name, delimiter, value)
		} else {
			fmt.Fprintf(&text, "%s=%s\n", name, value)
		}
	}
	return s.appendTo("_OUTPUT", text.String())
}

// AddSummary adds Markdown to the page of the run.
func (s Step) AddSummary(markdown string) error { return s.appendTo("_STEP_SUMMARY", markdown) }

func (s Step) appendTo(suffix, text string) error {
	variable := "GITHUB" + suffix
	if s.Getenv("ATOMGIT_ACTIONS") == "true" {
		variable = "ATOMGIT" + suffix
	}
	name := s.Getenv(variable)
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return message.Errorf("%s: %w", variable, err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
