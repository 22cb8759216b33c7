// Package explored adds the cases that a search has found to an operator's own.
package explored

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/documents/casedata"
	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/mdtext"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Addition is a file with further cases.
type Addition struct {
	authoring.File
	// Lines are those that are new.
	Lines string
}

// Additions puts entries at the end of the test-case document, and rows in files of their own beside the case data.
func Additions(op *project.Operator, entries []string, rows []casedata.Variant) (additions []Addition, err error) {
	add := func(name string, extend func(text string) (string, error)) error {
		var addition Addition
		addition.File, err = authoring.Edited(op.Project, name, func(text string) ([]textfile.Edit, error) {
			extended, err := extend(text)
			kept := len(strings.TrimRight(text, " \n"))
			for kept > 0 && !strings.HasPrefix(extended, text[:kept]) { // a list in JSON loses its end
				kept = len(strings.TrimRight(text[:kept-1], " \n"))
			}
			addition.Lines = strings.TrimRight(strings.TrimLeft(extended[kept:], ",\n"), "\n")
			return []textfile.Edit{{Start: kept, End: len(text), Text: extended[kept:]}}, err
		})
		additions = append(additions, addition)
		return err
	}
	if len(entries) > 0 {
		err = add(op.Cases().Path(), func(text string) (string, error) { return withEntries(text, entries), nil })
		return additions, err
	}
	fileOf := func(row casedata.Variant) string { return casedata.ExploredFile(op.CaseData().Row(row.Of).Path) }
	for _, alike := range xslices.GroupBy(rows, fileOf) {
		if err := add(fileOf(alike[0]), func(text string) (string, error) { return op.CaseData().WithVariants(text, alike) }); err != nil {
			return nil, err
		}
	}
	return additions, nil
}

func withEntries(text string, entries []string) string {
	list := testcases.TestShapes
	if strings.Contains(text, testcases.GeneralShapes) {
		list = testcases.GeneralShapes
	}
	fence := mdtext.Fence("python", list+" += [\n    "+strings.Join(entries, ",\n    ")+",\n]")
	return text + "\n\n"[len(text)-len(strings.TrimSuffix(text, "\n")):] + strings.TrimSpace(fence) + "\n"
}
