package design

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/inspect"
)

var ubSum = &checks.Rule{
	ID:       "design/ub-sum",
	Severity: checks.Error,
	Summary:  "A UB table does not add up",
	Why: "A row's total is its size times its count, and the table's total is the sum of its rows, for every tile length. A total that is too low " +
		"gives a tile that overflows UB. Rounded totals, buffers that share memory and buffers that only some dtypes need are allowed for.",
	Bad:   exampleTable + "| **Total** | | | tileLength * 12 |\n",
	Good:  exampleTable + "| **Total** | | | tileLength * 16 |\n",
	Check: inspect.ForOperators(checkUBSum),
}

// bufferCount is the usual name for the depth of the queues.
const bufferCount = "BUFFER_NUM"

func checkUBSum(pass *inspect.Pass) {
	doc := pass.Operator.Design()
	if doc == nil || len(doc.UB) == 0 {
		return
	}
	depths := queueDepths(doc)
	reported := map[int]bool{} // a row is in as many tables as it has columns for dtypes
	for _, table := range doc.UB {
		readings := readingsOf(table, depths)
		for _, issue := range wrongRows(table, readings) {
			if !reported[issue.Line] {
				reported[issue.Line], issue.Path = true, pass.Operator.DesignPath()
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
			Message: fmt.Sprintf("%s takes %s times %s, which is %s, but its total is given as %q", row.Name, row.Size.Text, row.Count.Text, product, row.Total.Text),
			Help:    "correct the size, the count or the total",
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
		pass.Unchecked(path, table.Line, fmt.Sprintf("the UB table has a size that is no plain formula, or over %d rows that may be left out, so it was not added up", maxOptional))
	case !slices.ContainsFunc(sums, inSameSymbols):
		pass.Unchecked(path, table.TotalLine, "the UB table's total is in other symbols than its rows, so they were not compared")
	case !slices.ContainsFunc(sums, agrees):
		pass.Report(inspect.Issue{
			Path: path, Line: table.TotalLine, Key: strings.Join(table.Dtypes, "/"), Doubt: doubtOf(sums[0], table.Total),
			Message: fmt.Sprintf("the buffers add up to %s bytes, but the total is given as %q", sums[0], table.Total.Text),
			Help:    "correct the total or the rows, then the bufferCoefficient that follows from it",
		})
	}
}

// roundedShare is 1 for a size such as "2.3 KB", which may be rounded, and 0 for one such as "2 KB".
func roundedShare(q formula.Quantity) float64 {
	if strings.Contains(q.Text, ".") {
		return 1
	}
	return 0
}

// doubtOf is lenient with an estimate, and with a total that only leaves out small fixed buffers.
func doubtOf(sum formula.Polynomial, stated formula.Quantity) inspect.Doubt {
	if rest, constant := sum.Minus(stated.Value).Constant(); stated.About || constant && stated.Value[""] == 0 && rest <= 1024 {
		return inspect.AtMostWarning
	}
	return inspect.Certain
}

// maxOptional bounds the rows whose every combination is tried.
const maxOptional = 6

// possibleSums returns each sum that the author may have meant, the plainest first, and by how much rounding may move it.
func possibleSums(table design.UBTable) (sums []formula.Polynomial, slack float64) {
	sums = []formula.Polynomial{formula.Number(0)}
	uncounted := formula.Number(0)
	for _, row := range table.Rows {
		bytes, size := row.Bytes(), row.Total
		if size.Text == "" {
			size = row.Size
		}
		if bytes == nil || row.Optional && len(sums) >= 1<<maxOptional {
			return nil, 0
		}
		for i := range sums {
			if row.Optional {
				sums = append(sums, sums[i])
			}
			sums[i] = sums[i].Plus(bytes)
		}
		// Beside a count, a lone column of bytes may be for one copy or for all.
		uncounted = uncounted.Plus(size.Value)
		switch {
		case size.AtMost:
			slack += bytes[""]
		case size.About:
			slack += bytes[""] / 10
		default:
			slack += size.Step * roundedShare(size)
		}
	}
	sums = append(sums, uncounted)
	if products := sumOfProducts(table); products != nil {
		sums = append(sums, products)
	}
	return sums, slack
}

func sumOfProducts(table design.UBTable) formula.Polynomial {
	sum := formula.Number(0)
	for _, row := range table.Rows {
		sum = sum.Plus(row.Size.Value.Times(row.Count.Value))
	}
	return sum
}

// readings are the values that a table's element size and queue depth may have.
type readings []func(formula.Polynomial) formula.Polynomial

// evaluated puts in a dtype's element size, and a depth of the queues.
func evaluated(p formula.Polynomial, dtypeName string, depth float64) formula.Polynomial {
	return p.With(formula.ElementSize, float64(dtype.Size(dtypeName))).With(bufferCount, depth)
}

// maxQueueDepth is far more than a queue can have.
const maxQueueDepth = 16

// queueDepths returns the values that the design gives to BUFFER_NUM, else the usual ones.
func queueDepths(doc *design.Document) []float64 {
	var depths []float64
	for _, stated := range doc.ValuesOf(bufferCount) {
		if depth := math.Round(stated.Value[""]); depth >= 1 && depth <= maxQueueDepth && !slices.Contains(depths, depth) {
			depths = append(depths, depth)
		}
	}
	if depths == nil {
		return []float64{2, 1}
	}
	return depths
}

func readingsOf(table design.UBTable, depths []float64) readings {
	names := table.Dtypes
	if len(names) == 0 {
		names = []string{"float32", "float16", "int8", "int64"}
	}
	var all readings
	for _, name := range names {
		for _, depth := range depths {
			all = append(all, func(p formula.Polynomial) formula.Polynomial {
				return evaluated(p, name, depth)
			})
		}
	}
	return all
}

// differ reports whether a value certainly is not what is stated. With other symbols on each side, that cannot be told.
func (r readings) differ(value formula.Polynomial, stated formula.Quantity, slack float64) bool {
	for _, read := range r {
		have, want := read(value), read(stated.Value)
		if have == nil || want == nil || !slices.Equal(have.Symbols(), want.Symbols()) {
			return false
		}
		excess, constant := have.Minus(want).Constant()
		allowed := slack + max(0, stated.Step-1)
		if stated.About {
			allowed += want[""] / 10
		}
		if constant && (math.Abs(excess) <= allowed || stated.AtMost && excess < 0) || !constant && (stated.About || stated.AtMost) {
			return false
		}
	}
	return true
}
