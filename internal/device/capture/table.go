package capture

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/sheet"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// maxColumns is many times what any profiler writes.
const maxColumns = 1000

var errCutOff = message.Errorf("the last row is cut off; export or copy the file again")

// table streams the rows of a profiler's CSV file, as the profiler or a spreadsheet wrote it.
type table struct {
	kind kind
	// headings are the columns' names as sheet.Key spells them, and names as the file does.
	headings, names []string
	// decimal is the decimal mark, or 0 where the file does not show which it uses.
	decimal byte
	source  *rationed
	reader  *csv.Reader
	// skipped counts the lines above the header.
	skipped int
	row     []string
	err     error
}

// rationed fails when one row takes too much, and reads a lone CR as the end of a line.
type rationed struct {
	*bufio.Reader
	left   int
	total  int64
	crOnly bool
	last   byte
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, sheet.ErrLongRow
	}
	n, err := r.Reader.Read(p)
	for i := 0; r.crOnly && i < n; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	r.left -= n
	if n > 0 {
		r.last, r.total = p[n-1], r.total+int64(n)
	}
	return n, err
}

func openTable(r io.Reader) (*table, error) {
	source := &rationed{Reader: bufio.NewReaderSize(textfile.NewReader(r), sheet.HeadSize), left: sheet.MaxRowSize}
	head, err := source.Peek(sheet.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	text := string(head)
	if sheet.IsWorkbook(text) {
		return nil, sheet.ErrWorkbook
	}
	source.crOnly = strings.Count(text, "\r") > 2*strings.Count(text, "\n")
	if source.crOnly {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	t := &table{source: source}
	header, found := sheet.FindHeader(text, func(keys []string) bool {
		t.headings = keys
		t.kind = t.recognise()
		return t.kind != noKind
	})
	if found {
		t.names, t.skipped = header.Names, header.Above
		if len(t.names) > maxColumns {
			return nil, message.Errorf("line %d: more than the limit of %d columns; delete those that the profiler did not write", t.skipped+1, maxColumns)
		}
		rows := text[header.End:]
		if len(head) == sheet.HeadSize { // half a number would mislead
			rows = rows[:strings.LastIndexByte(rows, '\n')+1]
		}
		t.decimal = t.decimalMark(sheet.NewReader(strings.NewReader(rows), header.Comma))
		_, err = source.Discard(header.Start)
		t.reader = sheet.NewReader(source, header.Comma)
		return t, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, message.Errorf("the file is empty")
	}
	if strings.Contains(text, "\x00") {
		return nil, textfile.ErrEncoding
	}
	return nil, message.Errorf(`its first %d KiB have no header with "Op Name" and "Task Duration(us)", "Name" and "Duration(us)", `+
		`or "OP Type", "Count" and "Total Time(us)"; give an op_summary, kernel_details, op_statistic or OpBasicInfo file`, sheet.HeadSize>>10)
}

// column returns the position of the first of the headings that the table has, or -1.
func (t *table) column(headings ...string) int {
	for _, heading := range headings {
		if i := slices.Index(t.headings, heading); i >= 0 {
			return i
		}
	}
	return -1
}

// next moves to the next row of data. It passes over empty rows, notes, totals and repeated headers.
func (t *table) next() bool {
	for t.err == nil {
		t.source.left = sheet.MaxRowSize
		row, err := t.reader.Read()
		if errors.Is(err, io.EOF) {
			return false
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			err = message.Errorf("line %d: %w; the file is cut off, or a spreadsheet opened it with another separator than %q", bad.StartLine+t.skipped, bad.Err, t.reader.Comma)
		}
		t.row, t.err = row, err
		if err != nil {
			return false
		}
		if t.isData() {
			return true
		}
	}
	return false
}

// isData sorts the current row, and fails the table on one that is damaged.
func (t *table) isData() bool {
	first, last := slices.IndexFunc(t.row, sheet.IsFilled), len(t.row)-1
	if first < 0 {
		return false
	}
	for !sheet.IsFilled(t.row[last]) {
		last--
	}
	short := len(t.row) < len(t.names)
	isNote := first == last && (first == 0 || short) && !startsNumber(t.row[first])
	switch {
	case short && strings.Count(t.row[0], string(t.reader.Comma)) >= max(2, len(t.names)/2):
		t.fail("the whole row is in one cell; give the profiler's own file, or import it into the spreadsheet with %q as the separator", t.reader.Comma)
	case short && t.atCutEnd():
		t.fail("%v", errCutOff)
	case isNote, t.isHeader(last), isTotal(t.row[first]):
	case last >= len(t.names):
		t.fail("the row has %d values under %d headings; put quotes around values that hold the separator", last+1, len(t.names))
	default:
		return true
	}
	return false
}

func (t *table) atCutEnd() bool {
	if len(t.row) == 1 && !startsNumber(t.row[0]) || t.source.last == '\n' {
		return false
	}
	_, err := t.source.Peek(1)
	return err != nil && t.reader.InputOffset() == t.source.total
}

func startsNumber(cell string) bool {
	cell = strings.TrimSpace(cell)
	return cell != "" && '0' <= cell[0] && cell[0] <= '9'
}

func (t *table) isHeader(last int) bool {
	return last < len(t.names) && t.row[last] == t.names[last]
}

// isTotal leaves out "Sum", which is an operator.
func isTotal(cell string) bool {
	cell = strings.TrimRight(strings.TrimSpace(cell), ":：")
	return strings.EqualFold(cell, "total") || strings.EqualFold(cell, "grand total") || cell == "合计" || cell == "总计"
}

func (t *table) fail(format string, args ...any) {
	if line, _ := t.reader.FieldPos(0); t.err == nil {
		t.err = message.Errorf("line %d: %s", line+t.skipped, message.New(format, args...))
	}
}

// text returns a cell of the current row, or "" for one that holds nothing.
func (t *table) text(column int) string {
	if column < 0 || column >= len(t.row) {
		return ""
	}
	cell := strings.TrimSpace(t.row[column])
	if len(cell) <= len("#N/A") && slices.Contains([]string{"N/A", "NA", "#N/A", "-", "NAN", "NULL"}, strings.ToUpper(cell)) {
		return ""
	}
	return cell
}
