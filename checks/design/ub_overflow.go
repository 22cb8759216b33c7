package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var ubOverflow = &checks.Rule{
	ID:       "design/ub-overflow",
	Severity: checks.Error,
	Summary:  "A UB table does not fit the chip",
	Why: "A kernel that asks for more UB than a core has fails on the chip, or overwrites its own buffers. The size is that of the first of `chips`, " +
		"by default an Atlas A2's 192 KB. A table in terms of a tile length is judged at the value that the design gives it.",
	Bad:   exampleTable + "\ntileLength = 16384\n",
	Good:  exampleTable + "\ntileLength = 8192\n",
	Check: inspect.ForDesigns(checkUBFits),
}

func checkUBFits(pass *inspect.Pass) {
	doc, path := pass.Operator.Design(), pass.Operator.DesignPath()
	valuesOf := func(symbol string) []design.Stated {
		return project.Cached(pass.Project, path, "values of "+symbol, func() []design.Stated { return doc.ValuesOf(symbol) })
	}
	for _, table := range doc.UB {
		need := leastNeed(doc, table, valuesOf)
		if need.bytes <= float64(pass.Chip.UB) {
			continue
		}
		issue := inspect.Issue{
			Path: path, Line: need.line, Key: strings.Join(table.Dtypes, "/"),
			Message: message.New("the buffers take %.0f bytes%s, and %s has %d bytes of UB", need.bytes, need.assumption, pass.Chip.SoC, pass.Chip.UB),
			Help:    message.New("use smaller tiles or fewer buffers; if it is for another chip, set chips in .opdev.yml"),
		}
		if text, _ := pass.Project.Text(path); len(pass.Settings.Chips) == 0 && namesChipWith(text, need.bytes) {
			issue.Doubt = inspect.AtMostNote
		}
		pass.Report(issue)
	}
}

// ubNeed is the memory that a table takes, with the line that shows it and the value that it assumes for a symbol.
type ubNeed struct {
	bytes      float64
	line       int
	assumption string
}

// leastNeed returns what a table takes for its most demanding dtype, on the kindest reading. What is not known counts as nothing.
func leastNeed(doc *design.Document, table design.UBTable, valuesOf func(symbol string) []design.Stated) ubNeed {
	total := certainTotal(doc, table)
	names := table.Dtypes
	if len(names) == 0 {
		names = doc.Dtypes.Names()
	}
	if len(names) == 0 {
		names = []string{""}
	}
	var most ubNeed
	for _, name := range names {
		value := evaluated(total, name, 1)
		need := ubNeed{bytes: value[""], line: cmp.Or(table.TotalLine, table.Line)}
		if _, symbol, linear := value.Slope(); linear {
			least, isStated := leastFor(valuesOf(symbol), name)
			// A value that names no dtype may be for another table's.
			if isStated && (len(least.Dtypes) > 0 || len(doc.UB) == 1 && !slices.Contains(total.Symbols(), formula.ElementSize)) {
				need = ubNeed{value.With(symbol, least.At(name))[""], least.Line, fmt.Sprintf(" with %s = %.0f", symbol, least.At(name))}
			}
		}
		if need.bytes > most.bytes {
			most = need
		}
	}
	return most
}

func leastFor(values []design.Stated, dtypeName string) (design.Stated, bool) {
	if values = design.For(values, dtypeName); len(values) == 0 {
		return design.Stated{}, false
	}
	return slices.MinFunc(values, func(a, b design.Stated) int { return cmp.Compare(a.At(dtypeName), b.At(dtypeName)) }), true
}

// certainTotal returns the stated total where that is exact and of UB alone, else the sum of the rows that are surely there.
func certainTotal(doc *design.Document, table design.UBTable) formula.Polynomial {
	if table.Total.Value != nil && !table.Total.AtMost && !slices.ContainsFunc(table.Rows, func(row design.UBRow) bool { return row.Elsewhere }) {
		return table.Total.Value
	}
	sum := formula.Number(0)
	for _, row := range table.Rows {
		if bytes := row.Bytes(); !row.Optional && bytes != nil && !row.Total.AtMost && !row.Size.AtMost {
			sum = sum.Plus(bytes)
		}
	}
	// Without a total, the rows may be stages that never hold their memory at once.
	if table.TotalLine == 0 && len(sum.Symbols()) == 0 && doc.Markdown.Find("生存期", "生命周期", "lifetime") != nil {
		return nil
	}
	return sum
}

// namesChipWith reports whether the design names a chip that has so much UB.
func namesChipWith(text string, need float64) bool {
	return slices.ContainsFunc(chip.Names(), func(name string) bool {
		c, _ := chip.Lookup(name)
		return float64(c.UB) >= need && markdown.Mentions(text, "ascend"+strings.ToLower(string(c.Family)), " "+strings.ToLower(string(c.Family)))
	})
}
