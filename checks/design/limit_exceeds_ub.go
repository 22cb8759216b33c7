package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtypetext"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

const exampleRowTable = `
## UB allocation

| Buffer | Size | Count |
|---|---|---|
| inQueueX | N * 4 | 2 |
| outQueueY | N * 4 | 2 |
`

var limitExceedsUB = &checks.Rule{
	ID:       "design/limit-exceeds-ub",
	Severity: checks.Error,
	Summary:  "The design allows a row that its UB table cannot hold",
	Why: "The README then promises a size that the host refuses, or that overruns UB. It is judged where the table is in terms of the last dimension, " +
		"or the design says that a tile is one row.",
	Bad:   exampleParameters + "| x | Tensor | input | float32 | [M, N] | N <= 16384 |\n" + exampleRowTable,
	Good:  exampleParameters + "| x | Tensor | input | float32 | [M, N] | N <= 8192 |\n" + exampleRowTable,
	Check: inspect.ForDesigns(checkLongestRow),
}

func checkLongestRow(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	limit, length := doc.LongestRow()
	if length == 0 {
		return
	}
	for _, name := range doc.Dtypes.Names() {
		// Several tables for one dtype are ways of working, of which one is enough.
		tables := slices.DeleteFunc(slices.Clone(doc.UB), func(t design.UBTable) bool { return len(t.Dtypes) > 0 && !slices.Contains(t.Dtypes, name) })
		if len(tables) != 1 {
			continue
		}
		total := evaluated(totalFor(doc, tables[0], name), name, slices.Min(queueDepths(doc)))
		slope, symbol, linear := total.Slope()
		size := length
		switch {
		case linear && symbol == limit.Dimension:
			size = slices.Max(limit.Values)
		case !linear || !doc.HoldsWholeRows() || len(doc.ValuesOf(symbol)) > 0 && doc.ValuesOf(symbol)[0].Value.Symbols() == nil:
			continue
		}
		if need := total.With(symbol, float64(size))[""]; need > float64(pass.Chip.UB) {
			pass.Report(inspect.Issue{
				Path: pass.Operator.DesignPath(), Line: limit.Line, Key: limit.Dimension,
				Message: message.New("%s, but in %s such a row takes %.0f bytes by the UB table, and %s has %d", limit.Said(), name, need, pass.Chip.SoC, pass.Chip.UB),
				Help:    message.New("lower the limit to %d or less, use fewer buffers, or split long rows", int64((float64(pass.Chip.ReportedUB())-total[""])/slope)/32*32),
			})
			return
		}
	}
}

// totalFor is certainTotal, and the rows that are marked as being for a dtype.
func totalFor(doc *design.Document, table design.UBTable, name string) formula.Polynomial {
	table.Rows = slices.Clone(table.Rows)
	for i, row := range table.Rows {
		if _, remark, _ := strings.Cut(row.Name, "("); slices.Contains(dtypetext.In(remark), name) && !row.Elsewhere {
			table.Rows[i].Optional = false
		}
	}
	return certainTotal(doc, table)
}
