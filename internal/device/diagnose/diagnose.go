// Package diagnose turns the log of a failed build or run into its first real error, with the cause and the remedy.
package diagnose

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
	"github.com/ascend-opdev/opdev/result"
)

const (
	maxLineLength = 400
	excerptLines  = 8
)

// transcript is a log, cut into lines, from a tree on disk.
type transcript struct {
	lines []string
	tree  string
	// raised marks the lines that end a Python traceback.
	raised map[int]bool
}

// Log explains the output of a process that failed in the tree at treeDir. It never returns nil.
func Log(text, treeDir string) *outcome.Diagnosis { return read(text, treeDir).diagnose(nil) }

// Exception explains a Python exception. What the process printed before may speak of errors that it got over,
// so it is read only where the exception points to it.
func Exception(exception, printed, treeDir string) *outcome.Diagnosis {
	if _, below, found := strings.Cut(exception, queueFailure); found && !cannError().MatchString(below) {
		return Log(printed+"\n"+exception, treeDir)
	}
	return Log(exception, treeDir)
}

func read(text, treeDir string) transcript {
	log := transcript{lines: splitLines(text), tree: treeDir}
	log.raised = straightenTracebacks(log.lines)
	return log
}

// diagnose also knows the signatures that only this kind of process can mean.
func (log transcript) diagnose(special []signature) *outcome.Diagnosis {
	// A known error anywhere says more than a general one before it, which is often a wrapper's.
	for _, tier := range [][]signature{knownErrors(), special, generalErrors(), vagueErrors(), wrapperErrors()} {
		for at, line := range log.lines {
			if isAside(line) {
				continue
			}
			for _, s := range tier {
				if (s.matches(line) || s.anyException && log.raised[at]) && (s.unless == "" || !strings.Contains(line, s.unless)) {
					return log.explain(s, at)
				}
			}
		}
	}
	return log.unexplained()
}

var colour = pattern.Lazy(`\x1b\[[0-9;]*[A-Za-z]`)

func splitLines(text string) []string {
	text = colour().ReplaceAllString(strings.ToValidUTF8(text, "\uFFFD"), "")
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' || r == 0 })
	return slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
}

// isAside reports whether a line only talks about an error, as warnings and notes do.
func isAside(line string) bool {
	return strings.Contains(line, "Warning: ") || strings.Contains(line, ": warning: ") || strings.Contains(line, ": note: ")
}

func (log transcript) explain(s signature, at int) *outcome.Diagnosis {
	d := &outcome.Diagnosis{Message: quoted(log.lines[at]), Cause: s.cause, Remedy: s.remedy, Fault: s.fault, Excerpt: excerpt(log.lines[at:])}
	if match, i := s.pattern.FindStringSubmatch(log.lines[at]), s.pattern.SubexpIndex("message"); match != nil && i > 0 {
		d.Message = message.First(quoted(match[i]), d.Message)
	}
	log.locate(d, at)
	if s.refine != nil {
		s.refine(d, log, at)
	}
	return d
}

func (log transcript) unexplained() *outcome.Diagnosis {
	d := &outcome.Diagnosis{Message: message.New("the process printed nothing"), Remedy: message.New("read the full log"), Fault: result.FaultUnknown}
	if n := len(log.lines); n > 0 {
		d.Message, d.Excerpt = quoted(log.lines[n-1]), excerpt(log.lines[max(0, n-excerptLines):])
	}
	return d
}

func excerpt(lines []string) string {
	kept := xslices.Map(lines[:min(len(lines), excerptLines)], func(line string) string { return shorten(strings.TrimRight(line, " \t")) })
	return strings.Join(xslices.Distinct(kept), "\n")
}

// quoted keeps a line of a log as the tool wrote it.
func quoted(line string) message.Message { return message.Verbatim(clip(line)) }

func clip(line string) string { return shorten(strings.TrimSpace(line)) }

func shorten(line string) string {
	if len(line) <= maxLineLength {
		return line
	}
	return strings.ToValidUTF8(line[:maxLineLength], "") + "…"
}
