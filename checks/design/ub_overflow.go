package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

var ubOverflow = &checks.Rule{
	ID:       "design/ub-overflow",
	Severity: checks.Error,
	Summary:  "A UB table does not fit the chip",
	Why: "A kernel that asks for more UB than a core has fails on the chip, or overwrites its own buffers. The size is that of the first of `chips`, " +
		"by default an Atlas A2's 192 KB. A table in terms of a tile length is judged at the value that the design gives it.",
	Bad:   exampleTable + "\ntileLength = 16384\n",
	Good:  exampleTable + "\ntileLength = 8192\n",
	Check: inspect.ForOperators(checkUBFits),
}

func checkUBFits(pass *inspect.Pass) {
	doc, path := pass.Operator.Design(), pass.Operator.DesignPath()
	if doc == nil {
		return
	}
	for _, table := range doc.UB {
		need, line, with := leastNeed(doc, table)
		if need <= float64(pass.Chip.UB) {
			continue
		}
		issue := inspect.Issue{
			Path: path, Line: line, Key: strings.Join(table.Dtypes, "/"),
			Message: fmt.Sprintf("the buffers take %.0f bytes%s, and %s has %d bytes of UB", need, with, pass.Chip.SoC, pass.Chip.UB),
			Help:    "use smaller tiles or fewer buffers; if it is for another chip, set chips in .opdev.yml",
		}
		if text, _ := pass.Project.Text(path); len(pass.Settings.Chips) == 0 && namesChipWith(text, need) {
			issue.Doubt = inspect.AtMostNote
		}
		pass.Report(issue)
	}
}

// leastNeed returns the bytes that a table takes on the kindest reading, or zero where that is not known.
func leastNeed(doc *design.Document, table design.UBTable) (need float64, line int, with string) {
	total := formula.Number(0)
	for _, row := range table.Rows {
		if bytes := row.Bytes(); !row.Optional && bytes != nil && !row.Total.AtMost && !row.Size.AtMost {
			total = total.Plus(bytes)
		}
	}
	// Without a total, the rows may be stages that never hold their memory at once.
	if table.TotalLine == 0 && len(total.Symbols()) == 0 && doc.Markdown.Find("生存期", "生命周期", "lifetime") != nil {
		return 0, 0, ""
	}
	if table.Total.Value != nil && !table.Total.AtMost && !slices.ContainsFunc(table.Rows, func(row design.UBRow) bool { return row.Elsewhere }) {
		total = table.Total.Value
	}
	names := table.Dtypes
	if len(names) == 0 {
		names = doc.Dtypes.Names()
	}
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		value, at, using := total.With(formula.ElementSize, float64(dtype.Size(name))).With(bufferCount, 1), cmp.Or(table.TotalLine, table.Line), ""
		if _, symbol, ok := value.Slope(); ok {
			if stated := design.For(doc.ValuesOf(symbol), name); len(stated) > 0 {
				least := slices.MinFunc(stated, func(a, b design.Stated) int { return cmp.Compare(a.At(name), b.At(name)) })
				// A value that names no dtype may be for another table's.
				if len(least.Dtypes) > 0 || len(doc.UB) == 1 && !slices.Contains(total.Symbols(), formula.ElementSize) {
					value, at, using = value.With(symbol, least.At(name)), least.Line, fmt.Sprintf(" with %s = %.0f", symbol, least.At(name))
				}
			}
		}
		if value[""] > need {
			need, line, with = value[""], at, using
		}
	}
	return need, line, with
}

// namesChipWith reports whether the design names a chip that has so much UB.
func namesChipWith(text string, need float64) bool {
	return slices.ContainsFunc(chip.Names(), func(name string) bool {
		c, _ := chip.Lookup(name)
		return float64(c.UB) >= need && markdown.Mentions(text, "ascend"+strings.ToLower(string(c.Family)), " "+strings.ToLower(string(c.Family)))
	})
}
