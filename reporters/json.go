package reporters

import (
	"io"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/result"
)

// findingsVersion is the format version of the findings' document.
const findingsVersion = 1

// FindingsJSON writes findings as `opdev-hook check --format json` does.
func FindingsJSON(w io.Writer, findings []checks.Finding) error {
	return textfile.WriteJSON(w, struct {
		Version  int              `json:"version"`
		Findings []checks.Finding `json:"findings"`
	}{findingsVersion, orEmpty(findings)})
}

// orEmpty makes a nil slice encode as [], not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// JSON writes a result as result.json holds it.
func JSON(w io.Writer, res *result.Result) error {
	document := *res
	document.Version, document.Operators = result.Version, orEmpty(res.Operators)
	return textfile.WriteJSON(w, document)
}
