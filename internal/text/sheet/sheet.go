// Package sheet finds the table in a CSV file, as a tool or a spreadsheet has saved it.
package sheet

import (
	"encoding/csv"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

const (
	// HeadSize is how much of a file may come before the end of its header.
	HeadSize = 256 << 10
	// MaxRowSize bounds a row, whose cells take far more memory than their text.
	MaxRowSize = 1 << 20
)

// ErrLongRow is the error for a row past MaxRowSize.
var ErrLongRow = message.Errorf("a row is longer than the limit of %d MiB; is a quote left open?", MaxRowSize>>20)

// ErrWorkbook is the error for a file that IsWorkbook holds for.
var ErrWorkbook = message.Errorf("this is a workbook or an archive; save the sheet as CSV, or unpack the archive")

// IsWorkbook reports whether a file starts as Excel's own formats do.
func IsWorkbook(head string) bool { return naming.HasPrefix(head, "PK\x03\x04", "\xd0\xcf\x11\xe0") }

// Header is the row that names the columns.
type Header struct {
	// Names are as the file spells them, and Keys as Key does.
	Names, Keys []string
	Comma       rune
	// Above counts the lines before it. Start and End are its offsets in the text.
	Above, Start, End int
}

// FindHeader returns the first line that, under some separator, has keys that are recognised.
func FindHeader(text string, recognise func(keys []string) bool) (header Header, found bool) {
	for line := range strings.Lines(text) {
		header.Start, header.End = header.End, header.End+len(line)
		for _, comma := range ",;\t|" {
			if !strings.ContainsRune(line, comma) {
				continue
			}
			header.Names, _ = NewReader(strings.NewReader(line), comma).Read() // a line that is not CSV is no header
			header.Keys, header.Comma = xslices.Map(header.Names, Key), comma
			if recognise(header.Keys) {
				return header, true
			}
		}
		header.Above++
	}
	return Header{}, false
}

// NewReader returns a reader that takes rows of any length. Each row is valid until the next is read.
func NewReader(r io.Reader, comma rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.TrimLeadingSpace = comma, -1, true, comma != '\t'
	return reader
}

// Key reduces a heading to its lower-case letters and digits.
func Key(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == 'µ' || r == 'μ':
			return 'u'
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, width.Narrow.String(heading))
}

// IsFilled reports whether a cell holds anything.
func IsFilled(cell string) bool { return strings.TrimSpace(cell) != "" }
