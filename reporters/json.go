package reporters

import (
	"encoding/json"
	"io"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/result"
)

// findingsVersion is the format version of the findings' document.
const findingsVersion = 1

// FindingsJSON writes findings as `opdev-hook check --format json` does.
func FindingsJSON(w io.Writer, findings []checks.Finding) error {
	return writeJSON(w, struct {
		Version  int              `json:"version"`
		Findings []checks.Finding `json:"findings"`
	}{findingsVersion, orEmpty(findings)})
}

func writeJSON(w io.Writer, document any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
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
	return writeJSON(w, document)
}
