package design

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var ubSum = &checks.Rule{
	ID:       "design/ub-sum",
	Severity: checks.Error,
	Summary:  "A UB table does not add up",
	Why: "A row's total is its size times its count, and the table's total is the sum of its rows, for every tile length. A total that is too low " +
		"gives a tile that overflows UB. Rounded totals, buffers that share memory and buffers that only some dtypes need are allowed for.",
	Bad:   exampleTable + "| **Total** | | | tileLength * 12 |\n",
	Good:  exampleTable + "| **Total** | | | tileLength * 16 |\n",
	Check: inspect.ForDesigns(checkUBSum),
}

func checkUBSum(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	if len(doc.UB) == 0 {
		return
	}
	depths := queueDepths(doc)
	reported := map[int]bool{} // a row is in as many tables as it has columns for dtypes
	for _, table := range doc.UB {
		readings := readingsOf(table, depths)
		for _, issue := range wrongRows(table, readings) {
			if !reported[issue.Line] {
				reported[issue.Line] = true
				issue.Path = pass.Operator.DesignPath()
				pass.Report(issue)
			}
		}
		if table.TotalLine > 0 && len(table.Rows) > 0 {
			checkTotal(pass, table, readings)
		}
	}
}

// wrongRows returns an issue for each row whose total is not its size times its count.
func wrongRows(table design.UBTable, readings readings) []inspect.Issue {
	// Where the total is that of the sizes times the counts, a wrong row does no harm.
	excess := readings[0](sumOfProducts(table).Minus(table.Total.Value))
	harmless := excess != nil && len(excess) == 0
	var issues []inspect.Issue
	for _, row := range table.Rows {
		product := row.Size.Value.Times(row.Count.Value)
		slack := row.Size.Step * row.Count.Value[""] * roundedShare(row.Size)
		if row.Optional || row.Size.About || row.Size.AtMost || !readings.differ(product, row.Total, slack) {
			continue
		}
		issue := inspect.Issue{
			Line: row.Line, Key: strings.Join(table.Dtypes, "/") + " " + row.Name, Doubt: doubtOf(product, row.Total),
			Message: message.New("%s takes %s times %s, which is %s, but its total is given as %q", row.Name, row.Size.Text, row.Count.Text, product, row.Total.Text),
			Help:    message.New("correct the size, the count or the total"),
		}
		if harmless {
			issue.Doubt = inspect.AtMostWarning
		}
		issues = append(issues, issue)
	}
	return issues
}

func checkTotal(pass *inspect.Pass, table design.UBTable, readings readings) {
	path := pass.Operator.DesignPath()
	sums, slack := possibleSums(table)
	agrees := func(sum formula.Polynomial) bool { return !readings.differ(sum, table.Total, slack) }
	inSameSymbols := func(sum formula.Polynomial) bool {
		return sum != nil && slices.Equal(readings[0](sum).Symbols(), readings[0](table.Total.Value).Symbols())
	}
	switch {
	case len(sums) == 0 || table.Total.Value == nil:
		pass.Unchecked(path, table.Line, message.New("the UB table has a size that is no plain formula, or over %d rows that may be left out, so it was not added up", maxOptional))
	case !slices.ContainsFunc(sums, inSameSymbols):
		pass.Unchecked(path, table.TotalLine, message.New("the UB table's total is in other symbols than its rows, so they were not compared"))
	case !slices.ContainsFunc(sums, agrees):
		pass.Report(inspect.Issue{
			Path: path, Line: table.TotalLine, Key: strings.Join(table.Dtypes, "/"), Doubt: doubtOf(sums[0], table.Total),
			Message: message.New("the buffers add up to %s bytes, but the total is given as %q", sums[0], table.Total.Text),
			Help:    message.New("correct the total or the rows, then the bufferCoefficient that follows from it"),
		})
	}
}

// doubtOf is lenient with an estimate, and with a total that only leaves out small fixed buffers.
func doubtOf(sum formula.Polynomial, stated formula.Quantity) inspect.Doubt {
	if rest, constant := sum.Minus(stated.Value).Constant(); stated.About || constant && stated.Value[""] == 0 && rest <= 1024 {
		return inspect.AtMostWarning
	}
	return inspect.Certain
}
