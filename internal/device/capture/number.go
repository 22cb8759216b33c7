package capture

import (
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// decimalMark looks through the first rows for a time or a ratio that can be read in only one way.
func (t *table) decimalMark(rows *csv.Reader) byte {
	var points, commas bool
	for {
		row, err := rows.Read()
		if err != nil {
			break
		}
		for i, cell := range row[:min(len(row), len(t.headings))] {
			if !showsDecimalMark(t.headings[i], cell) {
				continue
			}
			cell = strings.TrimSpace(cell)
			at := strings.LastIndexAny(cell, ".,")
			if at < 0 || strings.Count(cell, cell[at:at+1]) > 1 {
				continue
			}
			if couldGroup := len(cell)-at == 4 && at <= 3 && cell[0] != '0'; !couldGroup {
				return cell[at]
			}
			points = points || cell[at] == '.'
			commas = commas || cell[at] == ','
		}
	}
	switch {
	case !commas:
		return '.'
	case !points && rows.Comma == ';':
		return ','
	}
	return 0
}

func showsDecimalMark(heading, cell string) bool {
	if strings.Contains(heading, "start") {
		// The tab after a start time can make a spreadsheet keep it as text. One with an exponent it has written itself.
		return startsNumber(cell) && strings.Contains(cell, "E+")
	}
	return startsNumber(cell) && (strings.HasSuffix(heading, "us") || strings.HasSuffix(heading, "ratio"))
}

// number returns a cell of the current row, and whether it holds a value.
func (t *table) number(column int) (float64, bool) {
	cell := t.text(column)
	if cell == "" {
		return 0, false
	}
	if cell[0] >= utf8.RuneSelf {
		cell = width.Narrow.String(cell)
	}
	if t.decimal == 0 && strings.Contains(cell, ",") {
		t.fail("the comma in %q under %q may mark decimals or thousands; save the file without thousands separators and with a decimal point", cell, t.names[column])
		return 0, false
	}
	digits, percent := strings.CutSuffix(cell, "%")
	value, err := strconv.ParseFloat(t.plain(strings.TrimSpace(digits)), 64)
	if err != nil || !(value >= 0) || value > math.MaxInt64 {
		t.fail("%q under %q is not a number of zero or more", cell, t.names[column])
		return 0, false
	}
	if percent {
		value /= 100
	}
	return value, true
}

// plain rewrites a number without thousands separators and with a decimal point. It returns "" for a misplaced separator.
func (t *table) plain(number string) string {
	const neverDecimal = " '’\u00a0\u202f"
	mark, separators := ".", ","+neverDecimal
	if t.decimal == ',' {
		mark, separators = ",", "."+neverDecimal
	}
	whole, fraction, _ := strings.Cut(number, mark)
	if !strings.ContainsAny(whole, separators) && mark == "." {
		return number
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(separators, r) })
	for i, group := range groups {
		if i > 0 && (len(group) != 3 || len(groups[0]) > 3 || groups[0] == "0") {
			return ""
		}
	}
	whole = strings.Join(groups, "")
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// nanoseconds reads a start time in microseconds, which has more digits than a float64 holds. It returns 0 for any other form.
func nanoseconds(cell string) int64 {
	whole, fraction, _ := strings.Cut(cell, ".")
	us, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || us < 0 || us > math.MaxInt64/1000-1 {
		return 0
	}
	ns := us * 1000
	for i, scale := 0, int64(100); i < len(fraction) && scale > 0; i, scale = i+1, scale/10 {
		if fraction[i] < '0' || fraction[i] > '9' {
			return 0
		}
		ns += int64(fraction[i]-'0') * scale
	}
	return ns
}
