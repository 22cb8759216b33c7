package design

import (
	"math"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/design"
	"github.com/ascend-opdev/opdev/internal/documents/formula"
	"github.com/ascend-opdev/opdev/internal/dtype"
)

// bufferCount is the usual name for the depth of the queues.
const bufferCount = "BUFFER_NUM"

// roundedShare is 1 for a size such as "2.3 KB", which may be rounded, and 0 for one such as "2 KB".
func roundedShare(q formula.Quantity) float64 {
	if strings.Contains(q.Text, ".") {
		return 1
	}
	return 0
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
