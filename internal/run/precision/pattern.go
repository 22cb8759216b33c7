package precision

import (
	"math"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// damage says which numbers of an output are wrong.
type damage struct {
	shape        []int64
	total, wrong int
	first, last  int
	// firstColumn and lastColumn are the extremes of the last index.
	firstColumn, lastColumn int
	zeros, nans             int
	worst                   int
	golden, actual          float64
	cells                   *errorMap
}

// survey finds the wrong numbers of an output that did not pass: those past the limit for one element,
// or, where only the mean is too high, those past the limit for the mean.
func survey(p pair, l limits, t tally, shape []int64) damage {
	bound := l.mare
	if p.floating() && !t.beyond(p.format, l) {
		bound = l.mere
	}
	d := damage{shape: shape, total: p.count(), firstColumn: math.MaxInt}
	width, worst := d.width(), -1.0
	d.cells = newErrorMap(d.total, width)
	p.scan(func(start int, golden, actual []float64) bool {
		for i, g := range golden {
			a, index := actual[i], start+i
			badness := p.distance(index, g, a)
			switch {
			case !(badness <= math.MaxFloat64):
				badness = math.Inf(1)
				if sameNonFinite(g, a) {
					continue
				}
			case badness <= l.slack:
				continue
			case p.floating():
				if badness = l.relative(badness, g); badness < bound {
					continue
				}
			}
			d.note(index, index%width, a)
			if badness > worst {
				worst, d.worst, d.golden, d.actual = badness, index, g, a
			}
		}
		return true
	})
	return d
}

func (d *damage) width() int {
	if len(d.shape) == 0 {
		return 1
	}
	return max(int(d.shape[len(d.shape)-1]), 1)
}

func (d *damage) note(index, column int, actual float64) {
	d.wrong++
	d.cells.note(index)
	if d.wrong == 1 {
		d.first = index
	}
	d.last, d.firstColumn, d.lastColumn = index, min(d.firstColumn, column), max(d.lastColumn, column)
	switch {
	case actual == 0:
		d.zeros++
	case math.IsNaN(actual):
		d.nans++
	}
}

// where names the part of the output that holds the wrong numbers, or returns "" if there is no pattern.
func (d *damage) where() message.Message {
	span, width := d.last-d.first+1, d.width()
	columns, rows := d.lastColumn-d.firstColumn+1, d.total/width
	// A few numbers of a block are right by chance, such as a zero where zero is due.
	dense, near := 3*d.wrong >= span, max(span/8, 2)
	switch {
	case d.wrong == d.total || d.wrong < 2 && d.last != d.total-1:
		return message.None
	case dense && d.total-1-d.last < near && 2*span <= d.total:
		return message.New("only the tail, the last %d", d.total-d.first)
	case rows > 1 && d.lastColumn == width-1 && 2*columns <= width && 3*d.wrong >= columns*rows:
		return message.New("only the tail of each row, its last %d", columns)
	case dense && span >= 8 && 2*span <= d.total+rows%2*min(width, d.total-width): // the larger half of an odd number of rows
		if rows > 1 && span >= width-2*near && width > 1 {
			return message.New("one block, as of one core: rows %d to %d of %d", d.first/width, d.last/width, rows)
		}
		return message.New("one block, as of one core: elements %d to %d", d.first, d.last)
	case 2*span > d.total && d.wrong >= 8:
		return message.New("all over the output")
	}
	return message.None
}

func (d *damage) describe() message.Message {
	var values message.Message
	switch d.wrong {
	case d.nans:
		values = message.New("all NaN, as is memory that was never written")
	case d.zeros:
		values = message.New("all zero")
	}
	text := message.New("%d of %d elements are wrong", d.wrong, d.total)
	if notes := message.Join("; ", d.where(), values); !notes.IsZero() {
		text = message.New("%s (%s)", text, notes)
	}
	return message.New("%s; the worst is %s: %s where %s is due", text, position(d.worst, d.shape), spell(d.actual), spell(d.golden))
}

// position turns an index in row-major order into one for each dimension.
func position(index int, shape []int64) string {
	parts := make([]string, len(shape))
	for i := len(shape) - 1; i >= 0; i-- {
		size := max(int(shape[i]), 1)
		parts[i] = strconv.Itoa(index % size)
		index /= size
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func spell(v float64) string {
	if v == math.Trunc(v) && math.Abs(v) < 1e15 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 7, 64)
}
