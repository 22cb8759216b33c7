package page

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
)

const sealStart = "<!-- opdev-hook gen "

// File returns the page with a last line by which a later run knows that nobody has edited it.
// The command is the word after "gen".
func (p *Page) File(command string) authoring.File {
	text := p.String()
	return authoring.File{Path: p.Path, Text: text + "\n" + seal(command, text) + "\n", Replaces: func(existing string) bool {
		existing = strings.TrimPrefix(existing, "\ufeff")
		at := strings.LastIndex(existing, sealStart)
		return at >= 0 && strings.TrimSpace(existing[at:]) == seal(command, existing[:at])
	}}
}

// seal leaves white space out, which editors and git change by themselves.
func seal(command, text string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), " ")))
	return fmt.Sprintf("%s%s %x -->", sealStart, command, sum[:6])
}
