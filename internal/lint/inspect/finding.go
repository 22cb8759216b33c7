package inspect

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Finding is a checks.Finding before it is put into words.
type Finding struct {
	Rule          string
	Severity      checks.Severity
	Path          string
	Line, Column  int
	Operator      string
	Message, Help message.Message
	Source        string
	Fingerprint   string
}

// Advice says where the finding is, what it is, and what to do.
func (f Finding) Advice() message.Message {
	return message.New("%s:%d: %s; %s", f.Path, f.Line, f.Message, f.Help)
}

// Worded puts findings into words.
func Worded(findings []Finding, l message.Language) []checks.Finding {
	return message.Convert[[]checks.Finding](findings, l)
}
