package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

// cell is a table cell before any format has escaped it.
type cell struct {
	text string
	// status gives the cell its mark or colour.
	status result.Status
	// A name is set as code, and a figure to the right.
	name, figure bool
}

// table is what the terminal and Markdown both draw.
type table struct {
	header []string
	rows   [][]cell
}

func plain(text string) cell { return cell{text: text} }

func named(text string) cell { return cell{text: text, name: true} }

func figure(text string) cell { return cell{text: text, figure: true} }

// measured formats a figure that is zero when it was not measured.
func measured(format string, value float64) cell {
	if value == 0 {
		return figure("")
	}
	return figure(fmt.Sprintf(format, value))
}

func metric(value float64) cell {
	if value == 0 {
		return figure("0")
	}
	return figure(fmt.Sprintf("%.2e", value))
}

func shape(dims []int64) cell {
	parts := xslices.Map(dims, func(dim int64) string { return strconv.FormatInt(dim, 10) })
	return plain(cmp.Or(strings.Join(parts, "×"), "()"))
}

// compact drops the columns in which no row has anything.
func (t table) compact() table {
	out := table{rows: make([][]cell, len(t.rows))}
	for column, title := range t.header {
		if !slices.ContainsFunc(t.rows, func(row []cell) bool { return row[column].text != "" }) {
			continue
		}
		out.header = append(out.header, title)
		for i, row := range t.rows {
			out.rows[i] = append(out.rows[i], row[column])
		}
	}
	return out
}

// figureColumns tells for each column whether it holds figures.
func (t table) figureColumns() []bool {
	figures := make([]bool, len(t.header))
	for i := range figures {
		figures[i] = len(t.rows) > 0 && t.rows[0][i].figure
	}
	return figures
}
