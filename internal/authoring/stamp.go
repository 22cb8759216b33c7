package authoring

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

const stampLabel = "opdev may write this file again until it is edited: "

// Stamped returns a file whose last line holds a checksum, by which a later run knows that nobody has edited it.
func Stamped(name, text string) File {
	gap, comment := "\n\n", "// %s"
	switch path.Ext(name) {
	case ".md":
		comment = "<!-- %s -->"
	case ".py":
		gap, comment = "\n\n\n", "# %s"
	}
	stamp := func(text string) string { return fmt.Sprintf(comment, stampLabel+checksum(text)) }
	return File{Path: name, Text: strings.TrimRight(text, "\n") + gap + stamp(text) + "\n", Replaces: func(existing string) bool {
		existing, _ = textfile.Decode([]byte(existing)) // what is no text has no stamp
		existing = strings.TrimSpace(existing)
		last := LineStart(existing, len(existing))
		return existing[last:] == stamp(existing[:last])
	}}
}

// checksum leaves out empty lines and the ends of lines, which editors and git change by themselves. Indentation counts, as it does in Python.
func checksum(text string) string {
	sum := sha256.New()
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			fmt.Fprintln(sum, line)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:4])
}
