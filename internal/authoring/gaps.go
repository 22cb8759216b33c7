package authoring

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Mark starts a gap that a person has to fill. It keeps its phase open.
const Mark = markdown.Gap

// Gaps collects a note for each thing that a generator cannot derive.
type Gaps []message.Message

// maxNotes keeps the output short. Every gap is marked all the same, and status lists them.
const maxNotes = 50

// Add records a gap, and returns the text that marks it in a comment.
func (g *Gaps) Add(format string, args ...any) string {
	gap := message.New(format, args...)
	if len(*g) < maxNotes {
		*g = message.Add(*g, message.New("left for you, and marked %s: %s", Mark, gap))
	}
	return Mark + ": " + strings.Join(strings.Fields(gap.String()), " ")
}
