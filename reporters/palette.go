package reporters

import "github.com/ascend-opdev/opdev/result"

// palette colours text for a terminal; the zero value leaves it plain.
type palette bool

// Select Graphic Rendition codes.
const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

func (p palette) paint(code, text string) string {
	if !p || text == "" || code == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func shadeOf(status result.Status) string {
	switch status {
	case result.Pass:
		return green
	case result.Fail:
		return red
	case "", result.Skipped:
		return ""
	}
	return yellow
}
