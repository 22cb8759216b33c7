package authoring

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/markdown"
)

// Mark starts a gap that a person has to fill. It keeps its phase open.
const Mark = markdown.Gap

// Gaps collects a note for each thing that a generator cannot derive.
type Gaps []string

// maxNotes keeps the output short. Every gap is marked all the same, and status lists them.
const maxNotes = 50

// Add records a gap, and returns the text that marks it in a comment.
func (g *Gaps) Add(format string, args ...any) string {
	gap := strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " ")
	if note := "left for you, and marked " + Mark + ": " + gap; len(*g) < maxNotes && !slices.Contains(*g, note) {
		*g = append(*g, note)
	}
	return Mark + ": " + gap
}
