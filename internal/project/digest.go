package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/reports"
)

// Digest identifies all that a measurement of the operator depends on: its sources, the repository's files that they
// use, the code of its cases and what that imports, and its own entries in shared files.
// Moving the operator does not change it.
func (o *Operator) Digest() string {
	return cached(o, "digest", func() string {
		var parts []string
		add := func(name, content string) {
			parts = append(parts, fmt.Sprintf("%s %x\n", name, sha256.Sum256([]byte(content))))
		}
		code := slices.Concat(o.Sources(), o.Dependencies())
		for _, name := range code {
			text, ok := o.Project.Text(name)
			if !ok {
				data, _ := o.Project.Files.ReadFile(name) // the file is reported as unreadable
				text = string(data)
			}
			add(path.Base(name), text)
		}
		for i, content := range o.Cases().Content() {
			add(fmt.Sprint("cases ", i), content)
		}
		for _, name := range o.CaseImports() {
			if !slices.Contains(code, name) {
				add(path.Base(name), o.Project.Content(name))
			}
		}
		for _, entry := range o.Entries() {
			if entry = entry.Content(); entry.Kind == Source {
				entry.Text = path.Base(entry.Text)
			}
			add("entry", fmt.Sprintln(int(entry.Kind), entry.Namespace, entry.Text, entry.Function, entry.Dispatch, entry.Conditional))
		}
		slices.Sort(parts)
		sum := sha256.Sum256([]byte(strings.Join(parts, "")))
		return hex.EncodeToString(sum[:16])
	})
}

// IsStale reports whether a report that opdev wrote is about an earlier state of the operator. The report may be nil.
func (o *Operator) IsStale(report *reports.Report) bool {
	return report != nil && report.Digest.Line > 0 && report.Digest.Text != o.Digest()
}
