package reporters

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// FindingsText writes each finding with its source line and its remedy, for a terminal or a log.
func FindingsText(w io.Writer, findings []checks.Finding, colour bool) error {
	return FindingsTextIn(w, findings, colour, "en")
}

// FindingsTextIn is FindingsText with its labels in a language, "en" or "zh".
func FindingsTextIn(w io.Writer, findings []checks.Finding, colour bool, lang string) error {
	out := bufio.NewWriter(w)
	for i, finding := range findings {
		if i > 0 {
			fmt.Fprintln(out)
		}
		language{message.Language(lang)}.writeFinding(out, finding, palette(colour))
	}
	return out.Flush()
}

func (l language) writeFinding(out io.Writer, f checks.Finding, p palette) {
	shade := cyan
	switch f.Severity {
	case checks.Error:
		shade = red
	case checks.Warning:
		shade = yellow
	}
	if f.Path != "" {
		fmt.Fprint(out, p.paint(bold, logged(place(f.Path, f.Line, f.Column)+":")), " ")
	}
	fmt.Fprintln(out, p.paint(shade, logged(l.severity(f.Severity)+":")), logged(f.Message), p.paint(dim, logged("["+f.Rule+"]")))
	if strings.TrimSpace(f.Source) != "" && f.Line > 0 {
		number := strconv.Itoa(f.Line)
		before, after := aroundColumn(f.Source, f.Column)
		fmt.Fprintln(out, p.paint(dim, "  "+number+" |"), strings.TrimRight(logged(before+after), " "))
		if f.Column > 0 {
			gutter := "  " + strings.Repeat(" ", len(number)) + " |"
			fmt.Fprintln(out, p.paint(dim, gutter), strings.Repeat(" ", columns(logged(before)))+p.paint(shade, "^"))
		}
	}
	if f.Help != "" {
		label := p.paint(green, l.Pick("help:", "建议:"))
		for _, line := range lines(f.Help) {
			fmt.Fprintln(out, strings.TrimRight("  "+label+" "+logged(line), " "))
			label = "     "
		}
	}
}

// sourceContext is how many characters of a long line are shown on each side of the column.
const sourceContext = 100

// aroundColumn splits a source line at a column, with tabs expanded.
func aroundColumn(source string, column int) (before, after string) {
	runes := []rune(strings.TrimRight(source, "\r\n"))
	at := min(max(column-1, 0), len(runes))
	before, after = string(runes[:at]), clip(string(runes[at:]), sourceContext)
	if at > sourceContext {
		before = "…" + string(runes[at-sourceContext:at])
	}
	return strings.ReplaceAll(before, "\t", tab), strings.ReplaceAll(after, "\t", tab)
}

// withHelp is a finding's text for the formats that have no place for a remedy.
func withHelp(f checks.Finding, separator string) string {
	if f.Help == "" {
		return f.Message
	}
	return f.Message + separator + f.Help
}
