package authoring

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/ascend-opdev/opdev/internal/textfile"
)

const stampLabel = "opdev may write this file again until it is edited: "

// Stamped returns a file whose last line holds a checksum, by which a later run knows that nobody has edited it.
func Stamped(name, text string) File {
	format := "// %s\n"
	switch path.Ext(name) {
	case ".md":
		format = "<!-- %s -->\n"
	case ".py":
		format = "# %s\n"
	}
	stamp := func(text string) string {
		sum := sha256.Sum256([]byte(strings.Join(strings.Fields(text), " "))) // editors and git change white space by themselves
		return fmt.Sprintf(format, fmt.Sprintf("%s%x", stampLabel, sum[:4]))
	}
	text = strings.TrimRight(text, "\n") + "\n\n"
	if path.Ext(name) == ".py" {
		text += "\n"
	}
	return File{Path: name, Text: text + stamp(text), Replaces: func(existing string) bool {
		existing, _ = textfile.Decode([]byte(existing))
		existing = strings.TrimSpace(existing)
		last := strings.LastIndexByte(existing, '\n') + 1
		return existing[last:]+"\n" == stamp(existing[:last])
	}}
}
