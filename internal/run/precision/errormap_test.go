package precision

import (
	"slices"
	"strings"
	"testing"
)

func TestTheMapShowsATailAndASingleElement(t *testing.T) {
	const rows, columns = 48, 6400
	m := newErrorMap(rows*columns, columns)
	for row := range rows {
		for column := columns - 100; column < columns; column++ {
			m.note(row*columns + column)
		}
	}
	m.note(0)
	want := slices.Repeat([]string{strings.Repeat("0", 63) + "9"}, mapRows)
	want[0] = "1" + want[0][1:]
	if got := m.picture().Cells; !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	flat := newErrorMap(130, 130)
	flat.note(129)
	if got := flat.picture(); got.Rows != 3 || got.Cells[2][:3] != "090" {
		t.Errorf("a single row is not folded: %+v", got)
	}
}
