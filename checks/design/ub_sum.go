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
	doc, path := pass.Operator.Design(), pass.Operator.DesignPath()
	if doc == nil {
		return
	}
	reported := map[int]bool{}
	for _, table := range doc.UB {
		label, readings := strings.Join(table.Dtypes, "/"), readingsOf(doc, table)
		// Where the total is that of the sizes times the counts, a wrong row does no harm.
		products := sumOfProducts(table)
		harmless := products != nil && table.Total.Value != nil && len(readings[0](products.Minus(table.Total.Value))) == 0
		for _, row := range table.Rows {
			product := row.Size.Value.Times(row.Count.Value)
			slack := row.Size.Step * row.Count.Value[""] * roundedShare(row.Size)
			if !row.Optional && !row.Size.About && !row.Size.AtMost && !reported[row.Line] && readings.differ(product, row.Total, slack) {
				reported[row.Line] = true
				doubt := doubtOf(product, row.Total)
				if harmless {
					doubt = inspect.AtMostWarning
				}
				pass.Report(inspect.Issue{
					Path: path, Line: row.Line, Key: label + " " + row.Name, Doubt: doubt,
					Message: fmt.Sprintf("%s takes %s times %s, which is %s, but its total is given as %q", row.Name, row.Size.Text, row.Count.Text, product, row.Total.Text),
					Help:    "correct the size, the count or the total",
				})
			}
		}
		if table.TotalLine == 0 || len(table.Rows) == 0 {
			continue
		}
		sums, slack := possibleSums(table)
		if len(sums) == 0 || table.Total.Value == nil {
			pass.Unchecked(path, table.Line, "the UB table has a size that is no plain formula, so it was not added up")
		} else if !slices.ContainsFunc(sums, func(sum formula.Polynomial) bool { return !readings.differ(sum, table.Total, slack) }) {
			pass.Report(inspect.Issue{
				Path: path, Line: table.TotalLine, Key: label, Doubt: doubtOf(sums[0], table.Total),
				Message: fmt.Sprintf("the buffers add up to %s bytes, but the total is given as %q", sums[0], table.Total.Text),
				Help:    "correct the total or the rows, then the bufferCoefficient that follows from it",
			})
		}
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

func readingsOf(doc *design.Document, table design.UBTable) readings {
	names := table.Dtypes
	if len(names) == 0 {
		names = []string{"float32", "float16", "int8", "int64"}
	}
	depths := []float64{2, 1}
	if slices.ContainsFunc(table.Rows, func(row design.UBRow) bool { return strings.Contains(row.Count.Text+row.Total.Text, bufferCount) }) {
		if stated := doc.ValuesOf(bufferCount); len(stated) > 0 {
			depths = nil
			for _, depth := range stated {
				depths = append(depths, depth.Value[""])
			}
			slices.Sort(depths)
			depths = slices.Compact(depths)
		}
	}
	var all readings
	for _, name := range names {
		for _, depth := range depths {
			all = append(all, func(p formula.Polynomial) formula.Polynomial {
				return p.With(formula.ElementSize, float64(dtype.Size(name))).With(bufferCount, depth)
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
