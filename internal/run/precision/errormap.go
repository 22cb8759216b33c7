package precision

import (
	"math"

	"github.com/ascend-opdev/opdev/result"
)

// The size of a map, and how many of an operator's outputs keep theirs.
const mapRows, mapColumns, mostMaps = 24, 64, 30

// errorMap counts the wrong numbers of an output in each cell of a small picture.
type errorMap struct {
	rows, columns int
	height, width int
	wrong         []int
}

func newErrorMap(total, columns int) *errorMap {
	if columns >= total || columns == 1 {
		columns = min(total, max(mapColumns, (total+mapRows-1)/mapRows))
	}
	columns = max(1, columns)
	m := &errorMap{rows: (total + columns - 1) / columns, columns: columns}
	m.height, m.width = min(m.rows, mapRows), min(columns, mapColumns)
	m.wrong = make([]int, m.height*m.width)
	return m
}

func (m *errorMap) note(index int) {
	m.wrong[index/m.columns*m.height/m.rows*m.width+index%m.columns*m.width/m.columns]++
}

// extent counts the rows, or the columns, that fall into one of so many cells.
func extent(cell, cells, all int) int {
	return ((cell+1)*all+cells-1)/cells - (cell*all+cells-1)/cells
}

func (m *errorMap) picture() *result.ErrorMap {
	picture := &result.ErrorMap{Rows: int64(m.rows), Columns: int64(m.columns)}
	for y := range m.height {
		digits := make([]byte, m.width)
		for x := range digits {
			elements := extent(y, m.height, m.rows) * extent(x, m.width, m.columns)
			digits[x] = '0' + byte(math.Ceil(9*float64(m.wrong[y*m.width+x])/float64(elements)))
		}
		picture.Cells = append(picture.Cells, string(digits))
	}
	return picture
}
