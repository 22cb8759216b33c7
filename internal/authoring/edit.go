package authoring

import (
	"cmp"
	"unicode/utf8"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Edited returns a person's file, which may be absent, with the edits that are made to its decoded text.
func Edited(p *project.Project, name string, editsOf func(text string) ([]textfile.Edit, error)) (File, error) {
	var data []byte
	var err error
	if p.Files.Has(name) {
		data, err = p.Files.ReadFile(name)
	}
	text, undecoded := textfile.Decode(data)
	if err = cmp.Or(err, undecoded); err == nil && !utf8.Valid(data) {
		err = message.Errorf("only UTF-8 text can be edited; save it as UTF-8")
	}
	if err != nil {
		return File{}, message.Errorf("%s: %w", name, err)
	}
	edits, err := editsOf(text)
	if err != nil {
		return File{}, err
	}
	raw := string(data)
	return File{Path: name, Text: textfile.ApplyToFile(raw, edits), Replaces: func(existing string) bool { return existing == raw }}, nil
}
