package reporters

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// annotationLimit is the number of characters after which the Actions runner cuts a message.
const annotationLimit = 4096

// Annotations writes findings as GitHub workflow commands. GitHub marks the first ten of each severity
// in the diff; all of them stay in the log.
func Annotations(w io.Writer, findings []checks.Finding) error {
	out := bufio.NewWriter(w)
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, f := range findings {
		level := "notice"
		if f.Severity == checks.Error || f.Severity == checks.Warning {
			level = string(f.Severity)
		}
		fmt.Fprintf(out, "::%s ", level)
		if f.Path != "" {
			fmt.Fprintf(out, "file=%s,", property.Replace(logged(f.Path)))
			if f.Line > 0 {
				fmt.Fprintf(out, "line=%d,", f.Line)
			}
			if f.Line > 0 && f.Column > 0 {
				fmt.Fprintf(out, "col=%d,", f.Column)
			}
		}
		// The log shows the message alone, so the message names the place too.
		text := withHelp(f, "\n")
		if f.Path != "" {
			text = place(f.Path, f.Line, f.Column) + ": " + text
		}
		message := xslices.Map(lines(text), logged)
		fmt.Fprintf(out, "title=%s::%s\n", property.Replace(logged(f.Rule)), data.Replace(clip(strings.Join(message, "\n"), annotationLimit)))
	}
	return out.Flush()
}
