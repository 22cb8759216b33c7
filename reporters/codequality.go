package reporters

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

type qualityIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// CodeQuality writes findings as a GitLab Code Quality report.
func CodeQuality(w io.Writer, findings []checks.Finding) error {
	issues := make([]qualityIssue, len(findings))
	prints := fingerprints(findings)
	for i, f := range findings {
		issue := qualityIssue{Description: withHelp(f, "; "), CheckName: f.Rule, Fingerprint: prints[i], Severity: "info"}
		switch f.Severity {
		case checks.Error:
			issue.Severity = "major"
		case checks.Warning:
			issue.Severity = "minor"
		}
		issue.Location.Path, issue.Location.Lines.Begin = path.Clean(f.Path), max(f.Line, 1)
		issues[i] = issue
	}
	return textfile.WriteJSON(w, issues)
}

// fingerprints returns a different value for each finding, none of which depends on a line number.
// Both forges show findings with equal fingerprints as one.
func fingerprints(findings []checks.Finding) []string {
	prints := make([]string, len(findings))
	seen := map[string]int{}
	for i, f := range findings {
		identity := f.Fingerprint
		if identity == "" {
			identity = f.Rule + "\x00" + f.Path
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, seen[identity]))
		seen[identity]++
		prints[i] = hex.EncodeToString(sum[:16])
	}
	return prints
}
